import { groupBy, memoize, perObject } from '../../base/collections.ts';
import { EXPORTED, type Meaning, partsIn, TRIED, textIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

// A list may reach the loop that tries its items through names, other files and helpers. It is a table if it has no
// other use in the test. Uses are known by name alone, so a namesake can only keep a list from being one.

/** The name under which a part reads a value: that of a variable, of a member, or the key of a subscript. */
export const nameIn = ({ kind, label, parts }: Meaning): string | undefined =>
  kind === 'name' || kind === 'member'
    ? label.replace(/^\?\./, '')
    : kind === 'other' && label.startsWith('subscript')
      ? textIn(parts[1])
      : undefined;

/** A name that is only given its value is no use of that. */
const usesIn = perObject((whole: Meaning): Meaning[] => {
  const given = partsIn(whole, ({ kind }) => /^(declare|optional|parameters)$/.test(kind)).flatMap(({ kind, parts }) =>
    kind === 'parameters' ? parts : parts.slice(0, 1),
  );
  const declared = new Set(given.filter(({ kind }) => kind === 'name'));
  return partsIn(whole, (part) => nameIn(part) !== undefined && !declared.has(part));
});

const isKind =
  (kind: string) =>
  (part: Meaning): boolean =>
    part.kind === kind;

/** The name of the parameter that takes each argument, where the callee is one function of the test code. */
function parametersTaking(code: readonly (readonly [GuardedPart, Meaning])[]): Map<Meaning, string> {
  const helpers = groupBy(
    code.flatMap(([part, whole]) =>
      partsIn(whole, isKind('declare')).flatMap(({ parts: [target, value] }) =>
        value?.kind === 'function' ? { name: target?.label || namesOf(part)[0], value } : [],
      ),
    ),
    ({ name }) => name,
  );
  const taken = new Map<Meaning, string>();
  for (const {
    parts: [callee, ...given],
  } of code.flatMap(([, whole]) => partsIn(whole, isKind('call')))) {
    const [helper, namesake] = helpers.get(callee && nameIn(callee)) ?? [];
    const parameters = namesake ? [] : (helper?.value.parts[0]?.parts ?? []);
    for (const [at, { kind, label }] of parameters.entries())
      if (kind === 'name' && given[at] && !given.slice(0, at).some(isKind('other'))) taken.set(given[at], label);
  }
  return taken;
}

/** Tells whether all that the parts of a guarantee do with a value that is written in `file` is to try its items. */
export function tableFinder(
  parts: readonly GuardedPart[],
  meaningOf: MeaningOf,
  file: string,
): (value: Meaning) => boolean {
  const imports = parts.filter((part) => roleOf(part) === 'import');
  const units = parts.filter((part) => part.node?.unit && !imports.includes(part));
  const unread = new Set(units.filter(({ node }) => !meaningOf(node)).flatMap(wordsOf));
  const code = units.flatMap((part) => [meaningOf(part.node) ?? []].flat().map((whole) => [part, whole] as const));
  const [uses, taken] = [
    groupBy(
      code.flatMap(([, whole]) => usesIn(whole)),
      nameIn,
    ),
    parametersTaking(code),
  ];
  const nextOf = (value: Meaning): string | undefined => value.feeds ?? taken.get(value);
  const takes = ({ targets = [] }: GuardedPart, name: string): boolean =>
    targets.some((each) =>
      name === EXPORTED ? each.to === file && /^(default|\*)$/.test(each.name) : each.name === name,
    );
  const isTried = memoize((name: string | undefined) => {
    const reached = new Set([name]);
    for (const each of reached) {
      if (each === undefined || unread.has(each)) return false;
      for (const use of each === TRIED ? [] : (uses.get(each) ?? [])) reached.add(nextOf(use));
      for (const part of imports) if (takes(part, each)) for (const alias of namesOf(part)) reached.add(alias);
    }
    return reached.has(TRIED);
  });
  return (value) => isTried(nextOf(value));
}
