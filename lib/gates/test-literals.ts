import { groupBy } from '../base/collections.ts';
import { isWithin, KNOWLEDGE_BASE, nameOf } from '../base/paths.ts';
import { languageOf } from '../languages/languages.ts';
import { isSource } from '../languages/product-code.ts';
import type { Change } from '../repo/change.ts';
import { decode, readEach, readText, type Snapshot } from '../repo/snapshot.ts';

interface Comparison {
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

const MAX_BYTES = 1e6;
const EXPLAINS = /\.(mdx?|rst|adoc|txt|json|ya?ml|toml|sql|proto|graphql|html)$/;
const FOREIGN = /(^|\/)(node_modules|vendor)\/|[-.]lock\./;
/** What people make up for a test. */
const SAMPLE = /example\.|\w@\w|(?<![a-z])(foo|bar|baz|test|fake|dummy|mock|alice|bob|john|jane|acme)(?![a-z])|123/i;

function* textsOf(snapshot: Snapshot, fits: (path: string) => boolean): Generator<[string, string]> {
  const paths = [...snapshot.files.keys()].filter((path) => fits(path) && !FOREIGN.test(path)).sort();
  for (const [path, bytes] of readEach(snapshot, paths, MAX_BYTES)) if (bytes) yield [path, decode(bytes)];
}

function holdsWhole(code: string, text: string): boolean {
  if (!/^\d+(\.\d+)?$/.test(text)) return [...'"\'`'].some((quote) => code.includes(quote + text + quote));
  return new RegExp(`(?<![\\w.])${text.replace('.', '\\.')}(?![\\w.])`).test(code);
}

/**
 * Those of some new comparisons whose literal a test has, and no other product code or document. A literal that comes
 * with its test is as a rule a new feature's, so it counts only if it looks made up.
 */
export function onlyInTests<T extends Comparison>(
  { base, head }: Change,
  comparisons: readonly T[],
  isSupport: (path: string) => boolean,
): (T & { readonly test: string })[] {
  const byText = groupBy(comparisons, ({ text }) => text);
  const isTest = (path: string): boolean => isSupport(path) && languageOf(path) !== undefined;
  const tests = new Map<string, string>();
  function search(snapshot: Snapshot, fits: (path: string) => boolean, texts: readonly string[]): void {
    for (const [path, code] of texts.length > 0 ? textsOf(snapshot, fits) : [])
      for (const text of texts) if (!tests.has(text) && holdsWhole(code, text)) tests.set(text, path);
  }
  search(base, isTest, [...byText.keys()]);
  search(
    head,
    (path) => isTest(path) && head.files.get(path) !== base.files.get(path),
    [...byText.keys()].filter((text) => SAMPLE.test(text)),
  );

  const mayExplain = (path: string): boolean =>
    !isSupport(path) && !isWithin(path, KNOWLEDGE_BASE) && (isSource(path) || EXPLAINS.test(path));
  const mentions = new Map([...tests.keys()].map((text) => [text, 0]));
  const count = (code: string, file?: string): void => {
    const lines = code.toLowerCase().split('\n');
    for (const [text, sum] of mentions) {
      // The answer that a comparison leads to may repeat its text.
      const own = byText.get(text)?.flatMap((each) => (each.file === file ? [each.line - 1, each.line] : [])) ?? [];
      mentions.set(
        text,
        sum + lines.filter((line, at) => !own.includes(at) && line.includes(text.toLowerCase())).length,
      );
    }
  };
  if (tests.size === 0) return [];
  for (const [file, code] of textsOf(head, mayExplain)) count(code, file);
  // A constant that the change writes out was the product's own before.
  for (const [, code] of textsOf(base, (path) => mayExplain(path) && head.files.get(path) !== base.files.get(path)))
    count(code);
  return [...tests].flatMap(([text, test]) => {
    const own = byText.get(text) ?? [];
    return mentions.get(text) ? [] : own.slice(0, 1).map((each) => ({ ...each, test }));
  });
}

/** Those of some new special cases whose number an old test of their file passes as an argument, and which that file lacked. */
export function passedByTests<T extends Comparison>(
  { base }: Change,
  cases: readonly T[],
  isSupport: (path: string) => boolean,
): (T & { readonly test: string })[] {
  const stemOf = (path: string): string => nameOf(path).split('.')[0] as string;
  return cases.flatMap((each) => {
    if (holdsWhole(readText(base, each.file) ?? '', each.text)) return [];
    const isOwnTest = (path: string): boolean =>
      isSupport(path) && languageOf(path) !== undefined && nameOf(path).includes(stemOf(each.file));
    const passed = new RegExp(`[(,] *${each.text} *[,)]`);
    const [test] = [...textsOf(base, isOwnTest)].find(([, code]) => passed.test(code)) ?? [];
    return test ? { ...each, test } : [];
  });
}
