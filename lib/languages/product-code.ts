import { extensionOf } from '../base/paths.ts';
import { languageOf } from './languages.ts';
import { isTestCode } from './test-files.ts';

const BESIDE_THE_PRODUCT =
  /^(docs?|knowledge-base)\/|(^|\/)(node_modules|vendor|third_party|examples|bench(marks?)?)\//;
const TOOLING = /\.config\.\w+$|(^|\/)\./;

/** Neither a test, an example, a benchmark, nor someone else's. */
export function isProductFile(path: string): boolean {
  return !BESIDE_THE_PRODUCT.test(path) && !isTestCode(path);
}

/** Of source files, the ones that a behavior could be about. */
export function isProductCode(path: string): boolean {
  return isProductFile(path) && !TOOLING.test(path) && !languageOf(path)?.tooling?.test(path);
}

const SOURCE_EXTENSIONS = new Set(
  `.astro .c .cc .cjs .clj .cpp .cs .cts .cxx .dart .elm .erl .ex .exs .fs .go .groovy .h .hpp .hs .java .jl .js .jsx .kt
   .lua .m .mjs .ml .mm .mts .nim .php .pl .py .r .rb .rs .scala .sol .svelte .swift .ts .tsx .vb .vue .zig`.split(
    /\s+/,
  ),
);

export function isSource(path: string): boolean {
  return SOURCE_EXTENSIONS.has(extensionOf(path));
}
