import type { Declaration } from '../tree-sitter/declaration.ts';
import { external } from '../tree-sitter/file-index.ts';

export const haskell: Declaration = {
  name: 'haskell',
  extensions: ['.hs'],
  query: '(import module: (module) @import)',
  locate:
    ({ files }) =>
    (from, { specifier }) => {
      // A source folder is lower-case, so `Data.List` is not `src/Shop/Data/List.hs`.
      const isSourceFolder = (folder: string): boolean => !/(^|\/)[A-Z][^/]*$/.test(folder);
      return files.search(from, `${specifier.replaceAll('.', '/')}.hs`, isSourceFolder) ?? external(specifier);
    },
};
