import type { Manifest } from '../../runner.ts';

const SECTION_START = /^(?=\[[^\n,]*\]\s*(?:#.*)?$)/m;

/** Divides a TOML or INI file by its sections. The harness's are those at whose start `forTests` matches. */
export function bySections(forTests: RegExp): Manifest {
  const isHarness = (section: string): boolean => section.search(forTests) === 0;
  const joined = (some: readonly string[]): string => some.map((each) => `${each.trimEnd()}\n`).join('');
  const halvesOf: Manifest['halvesOf'] = (text) => {
    const sections = text.replaceAll('\r\n', '\n').split(SECTION_START);
    return { product: joined(sections.filter((each) => !isHarness(each))), tests: joined(sections.filter(isHarness)) };
  };
  return {
    halvesOf,
    namingIn: (text) => halvesOf(text).tests,
    join(productText, testText) {
      const [{ product }, { tests }] = [halvesOf(productText), halvesOf(testText)];
      // Keys that stand before any section must stay there.
      return tests.startsWith('[') ? product + tests : tests + product;
    },
  };
}
