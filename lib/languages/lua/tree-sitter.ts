import type { Declaration } from '../tree-sitter/declaration.ts';
import { external } from '../tree-sitter/file-index.ts';

export const lua: Declaration = {
  name: 'lua',
  extensions: ['.lua'],
  query:
    '(function_call name: (identifier) @_f arguments: (arguments . (string content: (_) @import) .) (#eq? @_f "require"))',
  locate:
    ({ files }) =>
    (from, { specifier }) => {
      const path = specifier.replaceAll('.', '/');
      return (
        files.search(from, `${path}.lua`) ??
        files.search(from, `${path}/init.lua`) ??
        external(specifier.split('.')[0] as string)
      );
    },
};
