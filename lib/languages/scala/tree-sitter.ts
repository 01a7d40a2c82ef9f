import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkNames } from '../tree-sitter/names.ts';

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
