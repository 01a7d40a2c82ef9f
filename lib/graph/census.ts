import { sortedUnique } from '../collections.ts';
import { extensionOf, folderOf } from '../paths.ts';

const SOURCE_EXTENSIONS = new Set(
  `.astro .c .cc .cjs .clj .cpp .cs .cts .cxx .dart .elm .erl .ex .exs .fs .go .groovy .h .hpp .hs .java .jl .js .jsx .kt
   .lua .m .mjs .ml .mm .mts .nim .php .pl .py .r .rb .rs .scala .sol .svelte .swift .ts .tsx .vb .vue .zig`.split(
    /\s+/,
  ),
);

/** Source files in a language that the backend does not read. */
export interface UnmappedSource {
  readonly files: number;
  readonly extensions: Readonly<Record<string, number>>;
  readonly directories: readonly string[];
}

export function isSource(path: string): boolean {
  return SOURCE_EXTENSIONS.has(extensionOf(path));
}

export function takeCensus(unreadPaths: readonly string[]): UnmappedSource {
  const sources = unreadPaths.filter(isSource);
  const extensions: Record<string, number> = {};
  for (const extension of sources.map(extensionOf).sort()) extensions[extension] = (extensions[extension] ?? 0) + 1;
  const directories = sortedUnique(sources.map((path) => folderOf(path).split('/').slice(0, 2).join('/') || '.'));
  return { files: sources.length, extensions, directories };
}
