import { extensionOf, nameOf } from '../../base/paths.ts';
import type { Edge } from '../contract.ts';
import type { Declaration, Link, Locate, Workspace } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

const SOURCES = ['.c', '.cc', '.cpp', '.cxx', '.m', '.mm'];

function locate({ files }: Workspace): Locate {
  return (from, { specifier, form }) => {
    if (form !== 'system')
      return files.beside(from, specifier) ?? files.search(from, specifier) ?? unresolved(specifier);
    // A bare <string.h> is the system's, unless the project has one where public headers go.
    const isRoot = (folder: string): boolean => specifier.includes('/') || /(^|\/)(inc|include)$/.test(folder);
    return files.search(from, specifier, isRoot) ?? external(specifier);
  };
}

function link(workspace: Workspace): Link {
  const names = linkNames(workspace, { scopes: 'all', imported: true });
  // Whoever includes a header runs the source file that implements it.
  const implementations = (header: string): Edge[] =>
    SOURCES.flatMap((extension) => workspace.files.named(nameOf(header).replace(/\.\w+$/, extension)))
      .filter((source) => workspace.imports(source).some(({ to }) => to === header))
      .map((to) => ({ to, kind: 'references', provenance: 'inferred', line: 1, specifier: nameOf(to) }));
  return (from, facts) => [
    ...names(from, facts).filter(({ kind }) => kind !== 'imports'),
    ...(SOURCES.includes(extensionOf(from)) ? [] : implementations(from)),
  ];
}

const FUNCTION = `[
  (function_declarator declarator: (_) @ROLE)
  (pointer_declarator declarator: (function_declarator declarator: (_) @ROLE))
  (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (_) @ROLE)))]`;

const COMMON = `
  (preproc_include path: [(string_literal) @import (system_lib_string) @import.system])
  (function_definition declarator: ${FUNCTION.replaceAll('ROLE', 'define')})
  (declaration declarator: ${FUNCTION.replaceAll('ROLE', 'prototype')})
  (enum_specifier name: (_) @define body: (_))
  (type_definition declarator: (type_identifier) @define)
  (call_expression function: (identifier) @calls)
  (type_identifier) @references`;

/** The macro in `class API Name {` would make the class parse as a function. */
const EXPORT_MACRO = /(?<=\b(?:class|struct) )[A-Z][A-Z\d_]{2,60} (?=(?!final\b)\w{1,200}\s{0,40}(final|[:{]))/g;

/** Macros trip the grammar in most real code. That is worth a warning only if it cost an include. */
function isWhole(text: string, imports: readonly unknown[]): boolean {
  return imports.length >= (text.match(/^[ \t]*#[ \t]*(include|import)\b/gm)?.length ?? 0);
}

const shared = { family: 'c', separator: '::', isWhole, locate, link };

export const c: Declaration = {
  ...shared,
  name: 'c',
  extensions: ['.c'],
  grammars: ['c', 'cpp'],
  query: `${COMMON} (struct_specifier name: (_) @define body: (_))`,
};

export const cpp: Declaration = {
  ...shared,
  name: 'cpp',
  extensions: ['.cc', '.cpp', '.cxx', '.h', '.hh', '.hpp', '.hxx', '.inl', '.ipp'],
  readings: (text) => [text.replace(EXPORT_MACRO, '')],
  query: `${COMMON}
    (namespace_definition name: (_) @name) @scope
    (class_specifier name: (_) @define body: (_)) @scope
    (struct_specifier name: (_) @define body: (_)) @scope
    (alias_declaration name: (_) @define)
    (using_declaration "namespace" (_) @open)
    ((using_declaration) @bind (#not-match? @bind "^using\\\\s+namespace"))
    (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherits)
    (call_expression function: [(qualified_identifier) (template_function)] @calls)
    (qualified_identifier) @references`,
};

export const objc: Declaration = {
  ...shared,
  name: 'objc',
  extensions: ['.m', '.mm'],
  query: COMMON,
};
