import type { Declaration } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';

export const css: Declaration = {
  name: 'css',
  extensions: ['.css'],
  // The grammar cannot parse most unquoted URLs, so they are quoted.
  readings: (text) => [text.replace(/\burl\(([^\s"'()]{1,2000})\)/g, 'url("$1")')],
  query: `
    (import_statement [(string_value) @import (call_expression (arguments (string_value) @import))])
    (declaration (call_expression (function_name) @_f (arguments (string_value) @import.asset)) (#eq? @_f "url"))`,
  locate:
    ({ files }) =>
    (from, { specifier, form }) => {
      if (/^(\w+:|\/\/|#)/.test(specifier)) return [];
      const path = specifier.replace(/[?#].*/, '');
      const found = path.startsWith('/') ? files.search(from, path.slice(1)) : files.beside(from, path);
      if (form === 'asset')
        return (found ?? unresolved(specifier)).map((target) => ({ ...target, kind: 'references' }));
      return (
        found ?? (/^[./]/.test(path) ? unresolved(specifier) : external(/^(@[^/]*\/)?[^/]*/.exec(path)?.[0] ?? path))
      );
    },
};
