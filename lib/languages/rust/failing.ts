import type { Failing } from '../tests.ts';
import { bodyOf } from './syntax/items.ts';
import { lex } from './syntax/tokens.ts';

/** The condition keeps the rest of the test reachable, for a crate that denies warnings. */
export const failing: Failing = ({ text }, { start = 0, end }, words) => {
  const [test] = bodyOf(lex(text.slice(start, end)).tokens).items;
  if (test?.kind !== 'fn' || !test.body || test.attributes.some(({ name }) => name === 'should_panic'))
    return undefined;
  const at = start + test.body.start + 1;
  return { start: at, end: at, put: `if true { panic!("${words}") }` };
};
