import { gained, perObject } from '../../base/collections.ts';
import { isTelling, type Meaning, partsIn } from '../../syntax/meaning.ts';
import { type Alignment, textOf } from './alignment.ts';

// A check that left its place is not gone if the test makes it elsewhere, or if another check took over its values.

/** What a check says, and the values that it asks for. Both start with what it stands in, such as a condition. */
interface Placed {
  readonly check: Meaning;
  readonly text: string;
  readonly values: readonly string[];
}

function placedIn(part: Meaning, around = ''): Placed[] {
  const inside = /^(branch|attempt|loop|function|test)$/.test(part.kind) ? `${around}${part.kind} ` : around;
  let stretch = 0;
  const within = part.parts.flatMap((each) =>
    placedIn(each, inside + '|'.repeat(each.isBoundary ? stretch++ : stretch)),
  );
  if (part.kind !== 'check') return within;
  const values = partsIn(part, isTelling).map(({ label }) => around + label);
  return [{ check: part, text: around + textOf(part), values }, ...within];
}

const checksOf = perObject((whole: Meaning) => placedIn(whole));

/** Whether the new version has each check of a step, or all the values that it asks for, as often as the old one. */
export function standsElsewhere({ oldWhole, newWhole }: Alignment, step: Meaning): boolean {
  const lost = (said: (each: Placed) => string | readonly string[]): string[] =>
    gained(checksOf(newWhole).flatMap(said), checksOf(oldWhole).flatMap(said));
  const [lostTexts, lostValues] = [lost(({ text }) => text), lost(({ values }) => values)];
  const own = partsIn(step, ({ kind }) => kind === 'check');
  const stands = ({ check, text, values }: Placed): boolean =>
    !check.isBoundary &&
    (!lostTexts.includes(text) || (values.length > 0 && !values.some((value) => lostValues.includes(value))));
  return own.length > 0 && checksOf(oldWhole).every((each) => !own.includes(each.check) || stands(each));
}
