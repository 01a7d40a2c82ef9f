import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkImportedNames } from '../tree-sitter/imported-names.ts';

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
