import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkImportedNames } from '../tree-sitter/imported-names.ts';

export const go: Declaration = {
  name: 'go',
  extensions: ['.go'],
  separator: '.',
  query: `
    (import_spec !name path: (_) @bind)
    (import_spec name: (package_identifier) @alias path: (_) @bind)
    [(function_declaration name: (_) @define) (type_spec name: (_) @define)]
    (source_file (_ [(const_spec name: (_) @define) (var_spec name: (_) @define)]))
    (field_declaration !name type: (_) @inherits)
    (call_expression function: (_) @calls)
    [(type_identifier) (qualified_type) (selector_expression)] @references`,
  link: (workspace) => linkImportedNames(workspace, { sharedFolder: true }),
};
