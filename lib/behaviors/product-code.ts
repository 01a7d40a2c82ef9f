import { isTestCode } from './test-files.ts';

const BESIDE_THE_PRODUCT =
  /^(docs?|knowledge-base)\/|(^|\/)(node_modules|vendor|third_party|examples|bench(marks?)?)\//;
const TOOLING = /\.d\.[cm]?ts$|\.config\.\w+$|(^|\/)\./;

/** Neither a test, an example, a benchmark, nor someone else's. */
export function isProductFile(path: string): boolean {
  return !BESIDE_THE_PRODUCT.test(path) && !isTestCode(path);
}

/** Of source files, the ones that a behavior could be about. */
export function isProductCode(path: string): boolean {
  return isProductFile(path) && !TOOLING.test(path);
}
