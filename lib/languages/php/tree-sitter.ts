import { joinPath } from '../../base/paths.ts';
import type { Declaration } from '../tree-sitter/declaration.ts';
import { unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

const NAME = '[(name) (qualified_name)]';
const INCLUDES = ['include', 'include_once', 'require', 'require_once'];

/** The path of `'a.php'`, `__DIR__ . '/a.php'` or `dirname(__DIR__) . '/a.php'`, from the including file. */
function includedPath(expression: string): string | undefined {
  const [, start, path] =
    /^\(?\s*(?:(__DIR__|dirname\(__(?:DIR|FILE)__\))\s*\.\s*)?['"]?([^'"$]+)['"]?\s*\)?$/.exec(expression) ?? [];
  if (!start) return path;
  return joinPath(start === 'dirname(__DIR__)' ? '..' : '.', path ?? '');
}

export const php: Declaration = {
  name: 'php',
  extensions: ['.php'],
  separator: '\\',
  query: `
    (namespace_definition name: (_) @namespace)
    (namespace_use_declaration) @bind
    ${INCLUDES.map((keyword) => `(${keyword}_expression (_) @import)`).join('\n')}
    [(class_declaration name: (_) @define) (interface_declaration name: (_) @define) (trait_declaration name: (_) @define)
     (enum_declaration name: (_) @define) (function_definition name: (_) @define)]
    [(base_clause ${NAME} @inherits) (class_interface_clause ${NAME} @inherits) (use_declaration ${NAME} @inherits)]
    (function_call_expression function: ${NAME} @calls)
    (scoped_call_expression scope: ${NAME} @calls)
    (object_creation_expression ${NAME} @calls)
    (class_constant_access_expression . ${NAME} @references)
    (scoped_property_access_expression scope: ${NAME} @references)
    (binary_expression operator: "instanceof" right: ${NAME} @references)
    (attribute ${NAME} @references)
    (named_type) @references`,
  locate:
    ({ files }) =>
    (from, { specifier }) => {
      const path = specifier.length < 400 ? includedPath(specifier) : undefined;
      return (
        (path ? (files.beside(from, path) ?? files.search(from, path)) : undefined) ?? unresolved(path ?? specifier)
      );
    },
  link: (workspace) => linkNames(workspace, { ignoreCase: true }),
};
