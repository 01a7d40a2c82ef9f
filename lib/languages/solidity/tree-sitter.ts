import type { Declaration } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

export const solidity: Declaration = {
  name: 'solidity',
  extensions: ['.sol'],
  separator: '.',
  query: `
    (import_directive source: (_) @import)
    (source_file (_ name: (identifier) @define))
    (inheritance_specifier ancestor: (_) @inherits)
    (call_expression function: (_) @calls)
    (user_defined_type) @references`,
  locate:
    ({ files }) =>
    (from, { specifier }) =>
      specifier.startsWith('.')
        ? (files.beside(from, specifier) ?? unresolved(specifier))
        : (files.search(from, specifier) ?? external(/^(@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? specifier)),
  link: (workspace) => linkNames(workspace, { imported: true }),
};
