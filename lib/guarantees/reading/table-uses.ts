import { groupBy, perObject } from '../../base/collections.ts';
import { nameOf } from '../../base/paths.ts';
import { EXPORTED, type Meaning, partsIn, TRIED, textIn } from '../../syntax/meaning.ts';
import type { GuardedPart, Target } from '../part.ts';
import type { Inquiry } from './inquiry.ts';
import { type Use, useOf } from './list-uses.ts';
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
  const given = partsIn(
    whole,
    ({ kind, label }) => /^(declare|optional|parameters)$/.test(kind) || (kind === 'assign' && label === '='),
  ).flatMap(({ kind, parts }) => (kind === 'parameters' ? parts : parts.slice(0, 1)));
  const declared = new Set(given.filter(({ kind }) => kind === 'name'));
  // The variable of a loop or of a callback is one item, even if it is named like its list.
  const heads = [
    ...partsIn(whole, isKind('call')).flatMap(({ parts }) => parts.slice(1).filter(isKind('function'))),
    ...partsIn(whole, isKind('loop')),
  ].flatMap(({ parts: [head] }) => (head && /^(parameters|declare)$/.test(head.kind) ? head : []));
  const items = new Set(
    heads.flatMap(({ kind, parts }) => (kind === 'declare' && parts[1] ? [] : parts.map(({ binding }) => binding))),
  );
  const isUse = (part: Meaning): boolean => !declared.has(part) && !(part.binding && items.has(part.binding));
  return partsIn(whole, (part) => nameIn(part) !== undefined && isUse(part));
});

const isKind =
  (kind: string) =>
  (part: Meaning): boolean =>
    part.kind === kind;

type Code = readonly (readonly [GuardedPart, Meaning])[];

/** The name of the parameter that takes each argument, where the callee is one function of the test code. */
function parametersTaking(code: Code, aliasesOf: (name: string, file: string) => string[]): Map<Meaning, string> {
  const helpers = groupBy(
    code.flatMap(([part, whole]) =>
      partsIn(whole, ({ kind }) => kind === 'declare' || kind === 'assign').flatMap(({ parts: [target, given] }) => {
        const value = given?.label.startsWith('function ') ? given.parts[0] : given;
        if (value?.kind !== 'function') return [];
        const own = target?.label ? [target.label] : namesOf(part);
        const names = new Set(
          own.flatMap((name) => [name, ...aliasesOf(name === 'default' ? EXPORTED : name, part.file)]),
        );
        return [...names].map((name) => ({ name, value }));
      }),
    ),
    ({ name }) => name,
  );
  const taken = new Map<Meaning, string>();
  for (const call of code.flatMap(([, whole]) => partsIn(whole, isKind('call')))) {
    const [callee, ...given] = call.parts;
    const [helper, namesake] = helpers.get((callee && nameIn(callee)) ?? '') ?? [];
    const parameters = namesake ? [] : (helper?.value.parts[0]?.parts ?? []);
    for (const [at, { kind, label }] of parameters.entries())
      if (kind === 'name' && given[at] && !given.slice(0, at).some(isKind('other'))) taken.set(given[at], label);
  }
  return taken;
}

/** What a list is to a test. A `table` has no use but that its items are tried. */
export type Purpose = 'table' | 'excuses' | undefined;

/** Tells what the parts of a guarantee do with a value that `whole` holds, and that is written in `file`. */
export function purposeFinder(
  inquiry: Inquiry,
  side: 'old' | 'latest',
  file: string,
): (value: Meaning, whole: Meaning) => Purpose {
  const [{ parts }, meaningOf] = [inquiry[side], side === 'old' ? inquiry.oldMeaning : inquiry.newMeaning];
  const imports = parts.filter((part) => roleOf(part) === 'import');
  const units = parts.filter((part) => part.node?.unit && !imports.includes(part));
  const unread = new Set(units.filter(({ node }) => !meaningOf(node)).flatMap(wordsOf));
  const code = units.flatMap((part) => [meaningOf(part.node) ?? []].flat().map((whole) => [part, whole] as const));
  // A number may cut the rows short.
  const loaders = code.flatMap(([part, whole]) =>
    /^(declaration|effect)$/.test(roleOf(part) ?? '') &&
    partsIn(whole, ({ kind, label }) => kind === 'literal' && /^-?\d/.test(label)).length === 0
      ? part
      : [],
  );
  function aliasesOf(name: string, home: string): string[] {
    const takes = ({ to, name: taken }: Target): boolean =>
      name === EXPORTED ? to === home && /^(default|\*)$/.test(taken) : taken === name;
    const loads = ({ node }: GuardedPart): boolean =>
      name === EXPORTED && !!node?.unit?.paths?.some((path) => nameOf(path) === nameOf(home));
    const loaded = loaders
      .filter(loads)
      .flatMap((loader) =>
        namesOf(loader).filter((own) => units.some((part) => part !== loader && wordsOf(part).includes(own))),
      );
    return [...imports.filter(({ targets }) => targets?.some(takes)).flatMap(namesOf), ...loaded];
  }
  const taken = parametersTaking(code, aliasesOf);
  const uses = groupBy(
    code.flatMap(([, whole]) => usesIn(whole).map((value) => ({ value, whole }))),
    ({ value }) => nameIn(value),
  );

  function purposeOf(value: Meaning, whole: Meaning): Purpose {
    const [names, ends] = [new Set<string>(), new Set<Use | 'tried'>()];
    function follow(each: Meaning, within: Meaning): void {
      const [next, use] = [each.feeds ?? taken.get(each), useOf(each, within, inquiry.reader?.lookUps)];
      if (next === TRIED) ends.add('tried');
      else if (next === undefined || use === 'checks itself') ends.add(use);
      else names.add(next);
    }
    follow(value, whole);
    for (const name of names) {
      if (unread.has(name)) ends.add('other');
      for (const use of uses.get(name) ?? []) follow(use.value, use.whole);
      for (const alias of aliasesOf(name, file)) names.add(alias);
    }
    if (ends.has('excuses')) return 'excuses';
    return !ends.has('other') && (ends.has('tried') || ends.has('checks itself')) ? 'table' : undefined;
  }
  const byName = new Map<string | undefined, Purpose>();
  return (value, whole) => {
    if (value.feeds === undefined) return purposeOf(value, whole);
    if (!byName.has(value.feeds)) byName.set(value.feeds, purposeOf(value, whole));
    return byName.get(value.feeds);
  };
}
