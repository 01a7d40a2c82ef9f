import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkImportedNames } from '../tree-sitter/imported-names.ts';

export const python: Declaration = {
  name: 'python',
  extensions: ['.py'],
  separator: '.',
  query: `
    (import_from_statement name: (_) @bind) @statement
    (import_statement name: (_) @bind) @statement
    (import_from_statement module_name: (_) @name)
    (module [(_ name: (identifier) @define) (decorated_definition (_ name: (identifier) @define))])
    (module (expression_statement (assignment left: (identifier) @define)))
    (class_definition superclasses: (argument_list (_) @inherits))
    (call function: (_) @calls)
    (identifier) @references`,
  link: linkImportedNames,
};
