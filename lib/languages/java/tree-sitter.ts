import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkNames } from '../tree-sitter/names.ts';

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
