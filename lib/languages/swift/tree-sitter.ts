import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkNames } from '../tree-sitter/names.ts';

/** A Swift package has a module for each folder of Sources and Tests. Any other file is in one nameless module. */
const moduleOf = (path: string): string =>
  /(?:^|\/)(?:Sources|Tests)\/([^/]+)\//.exec(path)?.[1]?.replace(/\W/g, '_') ?? '';

export const swift: Declaration = {
  name: 'swift',
  extensions: ['.swift'],
  separator: '.',
  query: `
    (import_declaration (identifier) @open)
    (source_file [
      (class_declaration name: (type_identifier) @define) (protocol_declaration name: (_) @define)
      (typealias_declaration name: (type_identifier) @define) (function_declaration name: (simple_identifier) @define)
      (property_declaration name: (pattern (simple_identifier) @define))
    ] @_whole (#not-match? @_whole "^(file)?private "))
    (class_declaration name: (user_type) body: (_ [
      (function_declaration name: (simple_identifier) @extension)
      (property_declaration name: (pattern (simple_identifier) @extension))]))
    (inheritance_specifier) @inherits
    (call_expression . (simple_identifier) @calls @member)
    (navigation_suffix suffix: (simple_identifier) @member)
    (user_type) @references
    [(pattern (simple_identifier) @local) (parameter (simple_identifier) @local) (value_argument_label) @local]
    (function_declaration name: (simple_identifier) @local)
    (simple_identifier) @mention`,
  link: (workspace) => linkNames(workspace, { spread: true, scopeOf: moduleOf }),
};
