import type { Declaration } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

export const julia: Declaration = {
  name: 'julia',
  extensions: ['.jl'],
  separator: '.',
  query: `
    (call_expression (identifier) @_f (argument_list (string_literal . (content) @import .)) (#eq? @_f "include"))
    (using_statement [(identifier) @import.package (selected_import . (identifier) @import.package)])
    (import_statement [(identifier) @import.package (selected_import . (identifier) @import.package)])
    (type_head) @define
    (signature) @define
    (source_file (assignment . (call_expression) @define))
    (type_head (binary_expression (_) @inherits .))
    (call_expression . (identifier) @calls)
    (typed_expression (_) @references .)`,
  locate:
    ({ files }) =>
    (from, { specifier, form }) =>
      form === 'package'
        ? (files.search(from, `src/${specifier}.jl`) ?? external(specifier))
        : (files.beside(from, specifier) ?? unresolved(specifier)),
  link: linkNames,
};
