import { isDeepStrictEqual } from 'node:util';
import { perObject } from '../../base/collections.ts';
import type { Meaning } from '../../syntax/meaning.ts';
import type { Around } from './edit.ts';

// A helper is compared once for each test that uses it, and most of those tests make no difference to the result.

type Compare<T> = (old: Meaning, current: Meaning, around: Around) => T;
/** Whether the code around another test gives the same answer to one question. */
type Agrees = (other: Around) => boolean;

/** Answers as `around` does, and notes each question the first time that it is asked. */
function noting(around: Around, asked: Map<string, Agrees>): Around {
  const noted =
    <A extends string[], R>(name: string, pick: (each: Around) => (...words: A) => R) =>
    (...words: A): R => {
      const [key, answer] = [[name, ...words].join('\0'), pick(around)(...words)];
      if (!asked.has(key)) asked.set(key, (other) => isDeepStrictEqual(pick(other)(...words), answer));
      return answer;
    };
  return {
    ...around,
    mayBeRenamed: noted('mayBeRenamed', (each) => each.mayBeRenamed),
    declarationsOf: noted('declarationsOf', (each) => each.declarationsOf),
    isNew: noted('isNew', (each) => each.isNew),
    isColumn: noted('isColumn', (each) => each.isColumn),
    mentions: noted('mentions', (each) => each.mentions),
    checksInCleanUp: noted('checksInCleanUp', (each) => each.checksInCleanUp),
    says: noted('says', (each) => each.says),
  };
}

/** Gives an earlier result for the same two meanings, if all that it asked about their surroundings holds here too. */
export function remembered<T>(compare: Compare<T>): Compare<T> {
  const known = perObject((_old: Meaning) => perObject((_current: Meaning): { asked: Agrees[]; result: T }[] => []));
  return (old, current, around) => {
    const earlier = known(old)(current);
    const found = earlier.findLast(({ asked }) => asked.every((agrees) => agrees(around)));
    if (found) return found.result;
    const asked = new Map<string, Agrees>();
    const result = compare(old, current, noting(around, asked));
    earlier.push({ asked: [...asked.values()], result });
    return result;
  };
}
