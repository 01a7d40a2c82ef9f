import type { Declaration } from '../declaration.ts';
import { linkNames } from '../names.ts';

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

const SCALA_TYPES = ['class', 'object', 'trait', 'enum'];

export const scala: Declaration = {
  name: 'scala',
  extensions: ['.scala', '.sc'],
  family: 'jvm',
  separator: '.',
  query: `
    (package_clause name: (_) @package !body)
    (package_clause name: (_) @name body: (_)) @scope
    (package_object name: (_) @define) @scope
    (import_declaration) @bind
    ${SCALA_TYPES.map((type) => `(${type}_definition name: (_) @define) @scope`).join('\n')}
    (type_definition name: (_) @define)
    (compilation_unit [(function_definition name: (_) @define) (val_definition pattern: (identifier) @define)])
    (package_object body: (_ [(function_definition name: (_) @define) (val_definition pattern: (identifier) @define)]))
    (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @inherits)
    (call_expression function: (_) @calls)
    [(type_identifier) (stable_type_identifier)] @references
    [(_ name: (identifier) @local) (val_definition pattern: (identifier) @local)]
    (identifier) @mention`,
  link: (workspace) => linkNames(workspace, { scopes: 'all', spread: true }),
};

/** Its imports are the built-in backend's. */
export const java: Declaration = {
  name: 'java',
  extensions: ['.java'],
  family: 'jvm',
  separator: '.',
  query: `
    (package_declaration [(identifier) (scoped_identifier)] @package)
    (import_declaration) @bind
    (program (_ name: (identifier) @define))
    [(superclass (_) @inherits) (super_interfaces (type_list (_) @inherits)) (extends_interfaces (type_list (_) @inherits))]
    (method_invocation object: (_) @calls)
    (object_creation_expression type: (_) @calls)
    [(type_identifier) (field_access)] @references`,
  link: linkNames,
};
