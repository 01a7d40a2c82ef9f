import { type Meaning, partsIn, textIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import type { Inquiry } from './inquiry.ts';
import type { MeaningOf } from './meanings.ts';

/** A text or a number. Any way to ask the same may do without an empty one, or a zero. */
const VALUE = /^(b?".|-?(?!0$)\d)/s;
/** What a loop or an index counts with, unless a check expects it. */
const DIGIT = /^\d$/;

function valuesIn(parts: readonly GuardedPart[], meaningOf: MeaningOf): Meaning[] {
  const wholes = parts.flatMap(({ node }) => meaningOf(node) ?? []);
  const isValue = ({ kind, label }: Meaning): boolean => kind === 'literal' && VALUE.test(label);
  const expected = wholes
    .flatMap((whole) => partsIn(whole, ({ kind }) => kind === 'check'))
    // The last part of a check of a throw only counts its steps.
    .flatMap(({ parts, covers }) => (covers === undefined ? parts : parts.slice(0, -1)));
  return wholes
    .flatMap((whole) => partsIn(whole, isValue))
    .filter((each) => !DIGIT.test(each.label) || expected.includes(each));
}

/** Whether a text is another with some more in it. */
function extendsText(longer: string | undefined, text: string | undefined): boolean {
  if (!longer || !text || longer.length > text.length * 2) return false;
  return (
    [...longer].reduce((found, letter) => found + (text.startsWith(letter, found) ? letter.length : 0), 0) ===
    text.length
  );
}

/** A text or a number that the old version tries or expects, and that the new one has nowhere. Messages are none. */
export function lostValueIn({ old, latest, removed, added, oldMeaning, newMeaning }: Inquiry): string | undefined {
  const labelsOf = (parts: readonly GuardedPart[], of: MeaningOf): Set<string> =>
    new Set(
      parts
        .flatMap(({ node }) => of(node) ?? [])
        .flatMap((whole) => partsIn(whole, ({ kind }) => kind === 'literal').map(({ label }) => label)),
    );
  const [before, kept] = [labelsOf(old.parts, oldMeaning), labelsOf(latest.parts, newMeaning)];
  const come = valuesIn(added, newMeaning).filter(({ label }) => !before.has(label));
  const lost = valuesIn(removed, oldMeaning).find(
    (value) => !kept.has(value.label) && !come.some((each) => extendsText(textIn(each), textIn(value))),
  );
  return lost && (textIn(lost) === undefined ? lost.label : JSON.stringify(textIn(lost)));
}
