import { isConstant, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import type { Explained, Inquiry } from './inquiry.ts';
import { declares, roleOf } from './part-names.ts';
import { keyOf, resolvedChecks } from './rerouted-checks.ts';

// Ways for a check to stand as it did and see less. Mutants that give a plainly wrong value fail it all the same.

/** Where two expressions part, if they do so in one place. */
function partingOf(old: Meaning, current: Meaning): readonly [Meaning, Meaning] {
  const isAlike = old.kind === current.kind && old.label === current.label && old.parts.length === current.parts.length;
  const [at, other] = isAlike
    ? [...old.parts.keys()].filter(
        (index) => keyOf(old.parts[index] as Meaning) !== keyOf(current.parts[index] as Meaning),
      )
    : [];
  const isWrapped = current.parts.some((part) => keyOf(part) === keyOf(old));
  return at === undefined || other !== undefined || isWrapped
    ? [old, current]
    : partingOf(old.parts[at] as Meaning, current.parts[at] as Meaning);
}

/** These hand on the value itself. */
const PASSES_ON = /^(await|entered)$/;

/** Whether a check expects the same of a result that now passes through something else first, as `bool(…)` or `?? 0`. */
function filtersResult(old: Meaning, current: Meaning): boolean {
  const [[was, ...wanted], [is, ...given]] = [old.parts, current.parts];
  if (!was || !is || old.label !== current.label || String(wanted.map(keyOf)) !== String(given.map(keyOf)))
    return false;
  const [result, filtered] = partingOf(was, is);
  const isResult = result.kind === 'call' || (result === was && !isConstant(result));
  const isFilter = filtered.kind === 'call' || (filtered.kind === 'other' && !PASSES_ON.test(filtered.label));
  const isInside = (part: Meaning): boolean => keyOf(part) === keyOf(result);
  // What a method is called on is the callee's part, and such a call may be all that the old line lacked.
  const taken = filtered.kind === 'call' ? filtered.parts.slice(1) : filtered.parts;
  return wanted.length > 0 && isResult && isFilter && taken.some(isInside);
}

/** The variables that some check reads, each with whether a step sets it after its declaration. */
function checkedVariables(whole: Meaning): { label: string; isSet: boolean; isShadowed: boolean }[] {
  const targetsOf = (wanted: Meaning['kind']): Meaning[] =>
    partsIn(whole, ({ kind }) => kind === wanted).flatMap(({ parts: [target] }) =>
      target?.kind === 'name' ? target : [],
    );
  const [set, declared] = [targetsOf('assign'), targetsOf('declare')];
  const read = partsIn(whole, ({ kind }) => kind === 'check').flatMap(namesIn);
  return read
    .filter(({ binding }) => binding)
    .map(({ label, binding }) => ({
      label,
      isSet: set.some((each) => each.binding === binding),
      isShadowed: declared.some(
        (each) => each.label === label && !read.some((other) => other.binding === each.binding),
      ),
    }));
}

/** A name that the old version imported and called, and that the new one gives to a function of its own. */
function standInIn({ old: { parts } }: Inquiry, old: Meaning, current: Meaning): string | undefined {
  const imports = parts.filter((part) => roleOf(part) === 'import');
  const called = partsIn(old, ({ kind }) => kind === 'call').flatMap(({ parts: [callee] }) =>
    callee?.kind === 'name' && !callee.binding && declares(imports, callee.label) ? callee.label : [],
  );
  const isStandIn = ({ kind, parts: [name, value] }: Meaning): boolean =>
    kind === 'declare' && !!name?.binding && called.includes(name.label) && value?.kind === 'function';
  return partsIn(current, isStandIn)[0]?.parts[0]?.label;
}

function dullingOf(inquiry: Inquiry, old: Meaning, current: Meaning): string | undefined {
  const standIn = standInIn(inquiry, old, current);
  if (standIn) return `a function of the test now takes the place of ${standIn}`;
  const [before, after] = [resolvedChecks(old), resolvedChecks(current)];
  const only = (some: readonly Meaning[], others: readonly Meaning[]): Meaning[] =>
    some.filter((check) => !others.some((other) => keyOf(other) === keyOf(check)));
  const [gone, come] = [only(before, after), only(after, before)];
  // Where variables have types, a value is mostly wrapped for the compiler's sake.
  if (inquiry.reader?.hasUntypedVariables && gone.some((was) => come.some((is) => filtersResult(was, is))))
    return 'a check now sees a result only through something that may hide a difference';
  const wasSet = checkedVariables(old).flatMap(({ label, isSet }) => (isSet ? label : []));
  const stale = checkedVariables(current).find(
    ({ label, isSet, isShadowed }) => wasSet.includes(label) && !isSet && isShadowed,
  );
  return stale && `a step now sets a variable of its own, and not the ${stale.label} that a check reads`;
}

export function judgeDulledChecks(inquiry: Inquiry): Explained[] {
  const { heirs, writtenOut, oldMeaning, newMeaning } = inquiry;
  return [...heirs].flatMap(([old, current]) => {
    const [was, is] = writtenOut.get(current) ?? [oldMeaning(old.node), newMeaning(current.node)];
    const evidence = was && is && dullingOf(inquiry, was, is);
    return evidence ? { verdict: 'weaker', evidence, old, current } : [];
  });
}
