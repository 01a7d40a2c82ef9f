import { type Outline, type TestCase, testCases } from '../../syntax/outline.ts';
import type { Tests } from '../tests.ts';
import { BLOCK_SIGN } from './examples/sign.ts';

const TEST_SIGN = /#\s*!?\s*\[[^\]]{0,200}(test|quickcheck)/;

/** A test by a path such as `cart::tests::adds::case_1`, which may start above its file and go on to one of its rows. */
function findTests(outline: Outline, fragment: string): TestCase[] {
  const steps = fragment.split(/::| > /);
  const path = `::${steps.join('::')}::`;
  const all = testCases(outline);
  const ways: ((test: TestCase) => boolean)[] = [
    ({ unit }) => !!unit.standsAlone && unit.title === fragment,
    ({ titles }) => path.endsWith(`::${titles.join('::')}::`),
    ({ titles }) => path.includes(`::${titles.join('::')}::`),
    // A macro may make a test of any word that it is given.
    ({ unit }) => !!unit.calls && unit.uses.includes(steps.at(-1) as string),
  ];
  const found = ways.map((fits) => all.filter(fits)).find(({ length }) => length > 0) ?? [];
  const longest = Math.max(...found.map(({ titles }) => titles.length));
  return found.filter(({ titles }) => titles.length === longest);
}

export const tests: Tests = {
  extensions: ['.rs'],
  reader: async () => (await import('./outline/dialect.ts')).reader,
  meanings: async () => (await import('./meaning/reader.ts')).meanings,
  instrumenter: async () => (await import('./mutation/instrumenter.ts')).instrumenter,
  onlyCompares: true,
  builtApart: /^doc test\b/,
  failing: async () => (await import('./failing.ts')).failing,
  linker: async (...args) => (await import('./crates/linker.ts')).openLinker(...args),
  inline: {
    sign: new RegExp(`${TEST_SIGN.source}|${BLOCK_SIGN.source}`, 'm'),
    load: async () => (await import('./inline.ts')).inline,
  },
  // Items, variants and fields. A parameter is none, and its list ends in another bracket.
  productName:
    /\b(?:fn|struct|enum|union|trait|type|mod|const(?! fn)|(?<!')static(?: mut)?)\s+(\w+)|^[ \t]*(\p{Lu}\w*) ?[,({=]|^[ \t]*(?:pub(?:\(\w+\))? )?(\w+): (?=(?:.*\n(?![ \t]*\))){1,80}?[ \t]*\})/gmu,
  needsCompiling: true,
  keepsBareReturns: true,
  titlesAreNames: true,
  findTests,
  async surroundings(code, file) {
    await code.load([file]);
    return { loaded: code.linkerOf(file)?.surroundingsOf(file) ?? [], standIns: [] };
  },
  describe: ({ role }) =>
    role === 'suite'
      ? 'a module around its test'
      : role === 'effect'
        ? 'an `impl` or a stand-in that its test is built with'
        : undefined,
  isEmptySuite: () => true,
};
