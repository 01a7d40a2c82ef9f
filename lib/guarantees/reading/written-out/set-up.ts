import { type Meaning, type MeaningReader, meaning, partsIn, rewritten } from '../../../syntax/meaning.ts';
import type { GuardedPart } from '../../part.ts';
import { textOf } from '../alignment.ts';
import { isUnset } from '../clean-up.ts';
import { namesOf, roleOf } from '../part-names.ts';
import { isField } from '../writes.ts';
import type { Side } from './sources.ts';
import { bodyOf, replaced, variableLike, withSteps } from './values.ts';

/** The variable around a test, or the member of its object, that a step sets. */
const placeSetBy = ({ kind, label, parts: [place] }: Meaning): Meaning | undefined =>
  kind === 'assign' && label === '=' && place && (isField(place) || (place.kind === 'name' && !place.binding))
    ? place
    : undefined;

const isAt = (place: Meaning) => (part: Meaning) =>
  part.kind === place.kind && !part.binding && textOf(part) === textOf(place);
const reads = (whole: Meaning, place: Meaning): boolean => partsIn(whole, isAt(place)).length > 0;

/**
 * The hook that runs last before a test, if it is one that changed. The test must read something that only the hook
 * can have set, since nothing else shows that its runner calls it.
 */
export function setUpOf(test: GuardedPart, whole: Meaning, { parts, changed, meaningOf, reader }: Side) {
  const hooks = parts.flatMap((part) => {
    const hook = roleOf(part) === 'effect' ? meaningOf(part.node) : undefined;
    const steps = hook && reader.setUpIn?.(hook);
    return steps ? { part, steps } : [];
  });
  const depthOf = ({ file, node }: GuardedPart): number => (file === test.file ? (node?.unit?.scope ?? -1) : -2);
  const last = hooks.toSorted((a, b) => depthOf(a.part) - depthOf(b.part) || a.part.line - b.part.line).at(-1);
  if (!last || last.part.file !== test.file || !changed.includes(last.part)) return undefined;
  // One method takes the place of another with its name, unless it calls that.
  if (hooks.length > 1 && namesOf(last.part).length > 0) return undefined;
  const startsUnset = ({ label }: Meaning): boolean =>
    parts.every((part) => !namesOf(part).includes(label) || isUnset(meaningOf(part.node)?.parts[1]));
  return last.steps.flatMap((step) => placeSetBy(step) ?? []).some((place) => reads(whole, place) && startsUnset(place))
    ? last
    : undefined;
}

/** A test in which each place that its steps set first, and that the other version lacks, is a variable. */
export function withOwnState(test: Meaning, { other }: Side): Meaning {
  const elsewhere = other.parts.flatMap(({ node }) => other.meaningOf(node) ?? []);
  return (bodyOf(test)?.parts ?? []).reduce((whole, _step, at) => {
    const all = bodyOf(whole)?.parts ?? [];
    const step = all[at] as Meaning;
    const place = placeSetBy(step);
    if (!place || [...elsewhere, ...all.slice(0, at), ...step.parts.slice(1)].some((each) => reads(each, place)))
      return whole;
    const variable = variableLike(place, place.label);
    const declared = withSteps(whole, all.with(at, meaning('declare', '', step.parts)));
    return rewritten(declared, (part) => (isAt(place)(part) ? variable : part));
  }, test);
}

/** A test that asks once for each fixture, before it does anything else, as it does in a run. */
export function withRequestsFirst(test: Meaning, { fixtureCallIn }: MeaningReader): Meaning {
  const all = bodyOf(test)?.parts ?? [];
  const keyOf = ({ parts: [, value] }: Meaning): string => textOf(value as Meaning);
  const requests = all.filter(({ kind, parts: [, value] }) => kind === 'declare' && value && fixtureCallIn?.(value));
  if (requests.length === 0) return test;
  const firsts = new Map(requests.toReversed().map((step) => [keyOf(step), step]));
  const sorted = [...firsts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, step]) => step);
  return requests.reduce(
    (whole, step) => replaced(whole, step.parts[0] as Meaning, firsts.get(keyOf(step))?.parts[0] as Meaning),
    withSteps(test, [...sorted, ...all.filter((step) => !requests.includes(step))]),
  );
}
