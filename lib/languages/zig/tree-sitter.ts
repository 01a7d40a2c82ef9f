import type { Declaration } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';

export const zig: Declaration = {
  name: 'zig',
  extensions: ['.zig'],
  query:
    '(builtin_function (builtin_identifier) @_f (arguments (string) @import) (#any-of? @_f "@import" "@embedFile"))',
  locate:
    ({ files }) =>
    (from, { specifier }) =>
      files.beside(from, specifier) ?? (specifier.includes('.') ? unresolved(specifier) : external(specifier)),
};
