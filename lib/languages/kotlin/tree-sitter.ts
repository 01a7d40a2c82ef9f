import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkNames } from '../tree-sitter/names.ts';

const KOTLIN_NAMES = `[
  (class_declaration name: (_) @define) (object_declaration name: (_) @define) (function_declaration name: (_) @define)
  (type_alias type: (identifier) @define) (property_declaration (variable_declaration (identifier) @define))]`;

export const kotlin: Declaration = {
  name: 'kotlin',
  extensions: ['.kt', '.kts'],
  family: 'jvm',
  separator: '.',
  query: `
    (package_header (qualified_identifier) @package)
    (import (qualified_identifier)) @bind
    (source_file ${KOTLIN_NAMES} @_whole (#not-match? @_whole "^private "))
    (source_file (function_declaration (user_type) . name: (_) @extension))
    (delegation_specifier) @inherits
    (call_expression . (_) @calls)
    (call_expression . (navigation_expression (identifier) @member .))
    (user_type) @references
    [(variable_declaration (identifier) @local) (parameter (identifier) @local) (class_parameter (identifier) @local)]
    (function_declaration name: (_) @local)
    (identifier) @mention`,
  link: (workspace) => linkNames(workspace, { spread: true }),
};
