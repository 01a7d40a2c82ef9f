import { memoize } from '../../../base/collections.ts';
import {
  holds,
  literal,
  type Meaning,
  meaning,
  namesIn,
  partsIn,
  rewritten,
  rootOf,
  steps,
} from '../../../syntax/meaning.ts';
import type { Binding } from '../../../syntax/scopes.ts';
import { targetsOf } from '../freshness.ts';

/** A parameter or a column, and what it is in one call or one row. */
export type Given = readonly [name: Meaning, value: Meaning];

const isNamed = (part: Meaning, { binding, label }: Meaning): boolean =>
  part.kind === 'name' && part.binding === binding && (!!binding || part.label === label);

export const usesOf = (name: Meaning, whole: Meaning, enters?: (part: Meaning) => boolean): number =>
  partsIn(whole, (part) => isNamed(part, name), enters).length;

export const replaced = (whole: Meaning, name: Meaning, value: Meaning): Meaning =>
  rewritten(whole, (part) => (isNamed(part, name) ? value : part));

const entryOf = (record: Meaning, key: string): Meaning | undefined =>
  record.kind === 'record' && record.parts.every(({ kind }) => kind === 'named')
    ? record.parts.findLast(({ label }) => label === key)?.parts[0]
    : undefined;

/** What a value gives each variable of a pattern. Nothing, if that cannot be read off the two. */
export function givenBy(pattern: Meaning, value: Meaning | undefined): Given[] | undefined {
  if (value?.kind === 'row') return value.parts.map(({ parts: [name, cell] }) => [name as Meaning, cell as Meaning]);
  if (!value || pattern.kind === 'name') return value && [[pattern, value]];
  const isList = pattern.kind === 'list' && value.kind === 'list' && !value.parts.some(isSpread);
  if (!isList && pattern.kind !== 'record') return undefined;
  const all = pattern.parts.map((each, at) => {
    if (isList) return givenBy(each, value.parts[at]);
    return each.kind === 'named' ? givenBy(each.parts[0] as Meaning, entryOf(value, each.label)) : undefined;
  });
  return all.includes(undefined) ? undefined : (all as Given[][]).flat();
}

export const isSpread = ({ kind, label }: Meaning): boolean =>
  kind === 'other' && /spread|splat|variadic|\.\.\./i.test(label);

export const runsCode = (value: Meaning): boolean =>
  partsIn(
    value,
    ({ kind }) => !/^(name|literal|member|list|record|named|function|other)$/.test(kind),
    ({ kind }) => kind !== 'function',
  ).length > 0;

/** Whether some code may give a variable another value: by itself, or through its address. */
function isSet(name: Meaning, whole: Meaning): boolean {
  const writes = ({ kind, label, parts: [target] }: Meaning): boolean =>
    (kind === 'assign' || label === 'pointer' || (kind === 'other' && /&(?!&)|reference/.test(label))) &&
    !!target &&
    targetsOf(target).some((each) => isNamed(each, name));
  return partsIn(whole, writes).length > 0;
}

/** What is the same whenever, and however often, it is worked out. */
function isFixed(value: Meaning, body: Meaning): boolean {
  if (value.kind === 'member') return !!rootOf(value)?.origin && !holds(value, 'call');
  return value.kind === 'literal' || (value.kind === 'name' && !isSet(value, body));
}

/** The code in these may run later, several times, or where its failure is caught. */
const isDirect = ({ kind, label }: Meaning): boolean =>
  !/^(function|loop|branch|attempt|steps|test)$/.test(kind) && label !== 'body';

function mayStandIn([name, value]: Given, body: Meaning): boolean {
  if (isSet(name, body)) return false;
  const uses = usesOf(name, body);
  if (isFixed(value, body) || (uses === 0 && !runsCode(value))) return true;
  const isLasting = value.kind === 'function' || (!runsCode(value) && !holds(value, 'member'));
  return uses === 1 && (isLasting || usesOf(name, body.parts[0] as Meaning, isDirect) === 1);
}

/** A record of which only members are read is so many values. */
function withMembers([name, value]: Given, body: Meaning): { body: Meaning; given: Given[] } {
  const isRead = (part: Meaning): boolean =>
    part.kind === 'member' && isNamed(part.parts[0] as Meaning, name) && !!entryOf(value, part.label);
  if (value.kind !== 'record' || runsCode(value) || partsIn(body, isRead).length !== usesOf(name, body))
    return { body, given: [[name, value]] };
  const variableFor = memoize((key: string): Meaning => variableLike(name, key));
  const keys = new Set(partsIn(body, isRead).map(({ label }) => label));
  return {
    body: rewritten(body, (part) => (isRead(part) ? variableFor(part.label) : part)),
    given: [...keys].map((key) => [variableFor(key), entryOf(value, key) as Meaning]),
  };
}

/** A variable that no other code has. */
export const variableLike = ({ binding }: Meaning, label: string): Meaning => ({
  ...meaning('name', label),
  binding: { ...binding } as Binding,
});

/** Each call of a helper, and each turn of a loop, has variables of its own. */
function withOwnVariables(body: Meaning): Meaning {
  const declared = partsIn(body, ({ kind }) => kind === 'declare' || kind === 'parameters').flatMap(({ kind, parts }) =>
    (kind === 'declare' ? parts.slice(0, 1) : parts).flatMap(namesIn),
  );
  const copies = new Map(declared.flatMap(({ binding }) => (binding ? [[binding, { ...binding }] as const] : [])));
  return rewritten(body, (part) =>
    part.binding && copies.has(part.binding) ? { ...part, binding: copies.get(part.binding) } : part,
  );
}

/** Some steps as they run with these values. A value that cannot stand in the place of its name gets a variable. */
export function runWith(written: Meaning, values: readonly Given[]): readonly Meaning[] {
  let body = withOwnVariables(written);
  const declarations: Meaning[] = [];
  const all = values.flatMap((each) => {
    const split = withMembers(each, body);
    body = split.body;
    return split.given;
  });
  for (const given of all) {
    const [name, value] = given;
    const standIn = mayStandIn(given, body) ? value : variableLike(name, name.label);
    if (standIn !== value) declarations.push(meaning('declare', '', [standIn, value]));
    body = replaced(body, name, standIn);
  }
  return [...declarations, ...body.parts];
}

/** A part without the variables that only name a text or a number, or a table that nothing goes through any more. */
export function withoutIdleVariables(whole: Meaning): Meaning {
  const isIdle = ({ kind, label, parts: [name, value, more] }: Meaning): boolean =>
    kind === 'declare' &&
    label === '' &&
    !!name?.binding &&
    !more &&
    !isSet(name, whole) &&
    partsIn(whole, (part) => part.kind === 'declare' && usesOf(name, part.parts[0] ?? literal('')) > 0).length === 1 &&
    ((value?.kind === 'literal' && /^("|-?\d)/.test(value.label)) ||
      (value?.kind === 'rows' && usesOf(name, whole) === 1));
  const idle = partsIn(whole, ({ kind }) => kind === 'steps').flatMap(({ parts }) => parts.filter(isIdle));
  const without = (part: Meaning): Meaning => ({
    ...part,
    parts: part.parts.filter((each) => !idle.includes(each)).map(without),
  });
  return idle.reduce(
    (rest, { parts: [name, value] }) => replaced(rest, name as Meaning, value as Meaning),
    idle.length > 0 ? without(whole) : whole,
  );
}

/** The steps of a test. */
export const bodyOf = (test: Meaning): Meaning | undefined => {
  const run = test.kind === 'test' ? test.parts.at(-1) : undefined;
  return run?.kind === 'function' ? run.parts[1] : undefined;
};

export function withSteps(test: Meaning, all: readonly Meaning[]): Meaning {
  const run = test.parts.at(-1) as Meaning;
  return { ...test, parts: test.parts.with(-1, { ...run, parts: run.parts.with(1, steps(all)) }) };
}

/** A copy in which each step of each list has had the chance to become several. */
export const withEachStep = (whole: Meaning, open: (step: Meaning) => readonly Meaning[] | undefined): Meaning =>
  rewritten(whole, (part) =>
    part.kind === 'steps' ? { ...part, parts: part.parts.flatMap((step) => open(step) ?? step) } : part,
  );
