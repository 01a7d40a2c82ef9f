import type { Declaration } from '../declaration.ts';
import { linkImportedNames } from '../imported-names.ts';

// The built-in backend resolves the imports of these languages. A syntax tree adds how each imported file is used.

const SCRIPT = `
  (import_statement (import_clause) @bind) @statement
  (export_statement declaration: [(_ name: (_) @define) (_ (variable_declarator name: (identifier) @define))])
  (export_statement (export_clause (export_specifier name: (_) @define)) !source)
  [(call_expression function: (_) @calls) (new_expression constructor: (_) @calls)]
  (identifier) @references`;

const TYPESCRIPT = `${SCRIPT}
  [(extends_clause value: (_) @inherits) (implements_clause (_) @inherits) (extends_type_clause type: (_) @inherits)]
  (type_identifier) @references`;

const script = { family: 'javascript', separator: '.', link: linkImportedNames };

export const javascript: Declaration = {
  ...script,
  name: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  query: `${SCRIPT} (class_heritage (_) @inherits)`,
};

export const typescript: Declaration = {
  ...script,
  name: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
  query: TYPESCRIPT,
};

export const tsx: Declaration = { ...script, name: 'tsx', extensions: ['.tsx'], query: TYPESCRIPT };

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
