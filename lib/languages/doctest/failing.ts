import type { Failing } from '../tests.ts';

/** Puts an example before the others that expects what it does not show. */
export const failing: Failing = ({ text }, { start = 0 }, words) => {
  const margin = text.slice(start, text.indexOf('>', start));
  return { start, end: start, put: `${margin}>>> 0\n${margin}${words}\n` };
};
