import type { Declaration } from '../tree-sitter/declaration.ts';

export const ocaml: Declaration = {
  name: 'ocaml',
  extensions: ['.ml'],
  query: '[(module_path (module_name) @import) (extended_module_path (module_name) @import)]',
  // Each file is a module of its name. Any other module is local or a library's, and the two look alike.
  locate:
    ({ files }) =>
    (from, { specifier }) => {
      const stem = specifier.replace(/^./, (letter) => letter.toLowerCase());
      return [`${stem}.ml`, `${stem}.mli`].flatMap((file) => files.search(from, file) ?? []);
    },
};
