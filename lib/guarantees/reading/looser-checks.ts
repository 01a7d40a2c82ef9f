import { perObject } from '../../base/collections.ts';
import { type Meaning, namesIn, partsIn, substituted } from '../../syntax/meaning.ts';
import { textOf } from './alignment.ts';
import { declaredValues } from './hazards.ts';
import type { Explained, Inquiry } from './inquiry.ts';

// A check that moves into a table or a helper can come out with a looser matcher, and few mutants tell `==` from `===`
// or one error from another. So it is compared as it would be with the old values in place of columns and parameters.

const AN_ERROR = /(Error|Exception|Warning)$/;

/** Each with the first value of a variable in the place of its name. */
const checksIn = perObject((whole: Meaning): Meaning[] => {
  const values = declaredValues(whole);
  return partsIn(whole, ({ kind }) => kind === 'check').map((check) => substituted(check, values));
});

/** The new check with the old one's values where it takes any. Nothing, if it is of another subject. */
function filledIn(old: Meaning, current: Meaning, isGiven: (part: Meaning) => boolean): Meaning | undefined {
  const fill = (was: Meaning | undefined, is: Meaning): Meaning =>
    was && isGiven(is) ? was : { ...is, parts: is.parts.map((part, at) => fill(was?.parts[at], part)) };
  const filled = fill(old, current);
  const [before, after] = [old.parts[0], filled.parts[0]];
  if (!before || !after || textOf(before) !== textOf(after)) return undefined;
  // One comparison serves all rows, so `is None` and `is True` are written as `== expected` there.
  const isSingleton = old.label === 'is' && old.parts[1]?.kind === 'literal' && filled.parts[1] === old.parts[1];
  return isSingleton && current.label === '==' ? old : filled;
}

/** Says so for each old check whose place only looser ones have taken. */
export function judgeLooserChecks({
  removed,
  added,
  latest,
  heirs,
  reader,
  oldMeaning,
  newMeaning,
  around,
}: Inquiry): Explained[] {
  const wholes = added.flatMap(({ node }) => newMeaning(node) ?? []);
  const currents = wholes.flatMap((whole) => {
    const values = declaredValues(whole);
    const isGiven = (part: Meaning): boolean => {
      if (part.kind === 'member') return isGiven(part.parts[0] as Meaning);
      if (part.kind !== 'name' || part.origin) return false;
      return part.binding ? !values.has(part.binding) : around.isColumn(part.label);
    };
    // Only a helper is handed the subject itself. In a test such a name is a fixture, or what a block gives.
    const mayTakeAny = whole.kind === 'declare';
    return checksIn(whole)
      .filter(({ parts: [subject] }) => mayTakeAny || !subject || !isGiven(subject))
      .map((check) => ({ check, isGiven }));
  });
  const isSame = (a: Meaning, b: Meaning): boolean => textOf(a) === textOf(b);
  // A check that named the value asked more, whatever that value is.
  const asksForAny = (check: Meaning): boolean => !!reader?.asksForAny?.(check);
  const isNamedStill = ({ label }: Meaning): boolean =>
    latest.mentions(label) ||
    added.some((part) => part.targets?.some(({ name }) => around.mayBeRenamed(label, name, 'name')));

  function isLoosened(old: Meaning, olds: readonly Meaning[]): boolean {
    const filled = currents.flatMap(({ check, isGiven }) => filledIn(old, check, isGiven) ?? []);
    const keeps = (heir: Meaning): boolean => isSame(old, heir) || around.tightens(old, heir, isSame);
    const fresh = filled.filter((heir) => !olds.some((each) => isSame(each, heir)));
    const namesValue = old.parts.length > 1 && !asksForAny(old) && !/\bnot\b|!=/.test(old.label);
    if (!filled.some(keeps))
      return (
        fresh.some((heir) => around.tightens(heir, old, isSame)) ||
        (namesValue && fresh.length > 0 && fresh.every(asksForAny))
      );
    // The row that stands for it may name a wider error.
    const errors = old.parts
      .slice(1)
      .flatMap(namesIn)
      .filter(({ label, binding }) => !binding && AN_ERROR.test(label));
    return !errors.every(isNamedStill);
  }
  const standing = new Set(currents.map(({ check }) => textOf(check)));
  return removed.flatMap((part) => {
    const whole = oldMeaning(part.node);
    const olds = whole ? checksIn(whole) : [];
    return olds.some((check) => !standing.has(textOf(check)) && isLoosened(check, olds))
      ? { verdict: 'weaker', evidence: 'a check is looser', old: part, current: heirs.get(part) }
      : [];
  });
}
