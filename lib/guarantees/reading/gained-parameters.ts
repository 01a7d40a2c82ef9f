import { memoize } from '../../base/collections.ts';
import { type Meaning, meaning, partsIn, rewritten } from '../../syntax/meaning.ts';
import type { Difference } from '../compare.ts';
import type { GuardedPart, Node } from '../part.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

/** A helper whose last parameters are new, with the literals that every call passes for them. */
interface Gain {
  readonly node: Node | undefined;
  readonly name: string;
  readonly count: number;
  readonly values: readonly Meaning[];
}

const parametersOf = (declaration: Meaning | undefined): Meaning | undefined =>
  declaration?.kind === 'declare' && declaration.parts[1]?.kind === 'function'
    ? declaration.parts[1].parts[0]
    : undefined;

const isCallOf = (name: string, { kind, parts: [callee] }: Meaning): boolean =>
  kind === 'call' && callee?.kind === 'name' && !callee.binding && callee.label === name;

/** Nothing, if some code may reach the helper in another way than a call by its name. */
function callsOf(name: string, parts: readonly GuardedPart[], meaningOf: MeaningOf): Meaning[] | undefined {
  const calls: Meaning[] = [];
  for (const part of parts) {
    const isUser = wordsOf(part).includes(name) || part.targets?.some((target) => target.name === name);
    if (!isUser || (roleOf(part) === 'import' && namesOf(part).includes(name))) continue;
    const whole = meaningOf(part.node);
    const own = whole ? partsIn(whole, (each) => isCallOf(name, each)) : [];
    if (!whole || own.length === 0 || partsIn(whole, ({ label }) => label === name).length > own.length)
      return undefined;
    calls.push(...own);
  }
  return calls;
}

function gainOf(
  helper: GuardedPart,
  count: number,
  parts: readonly GuardedPart[],
  meaningOf: MeaningOf,
): Gain | undefined {
  const [name = ''] = namesOf(helper);
  const parameters = parametersOf(meaningOf(helper.node))?.parts ?? [];
  if (parameters.length <= count || parameters.some(({ kind }) => kind !== 'name')) return undefined;
  const calls = callsOf(name, parts, meaningOf) ?? [];
  const values = calls[0]?.parts.slice(count + 1) ?? [];
  const passesThem = ({ parts: [, ...args] }: Meaning): boolean =>
    args.length === parameters.length &&
    args.slice(count).every(({ kind, label }, at) => kind === 'literal' && label === values[at]?.label);
  return calls.length > 0 && calls.every(passesThem) ? { node: helper.node, name, count, values } : undefined;
}

function withDefaults(whole: Meaning, node: Node | undefined, { node: helper, name, count, values }: Gain): Meaning {
  const shortened = rewritten(whole, (part) =>
    isCallOf(name, part) ? { ...part, parts: part.parts.slice(0, count + 1) } : part,
  );
  const [target, run] = shortened.parts;
  const parameters = parametersOf(shortened);
  if (node !== helper || !target || !run || !parameters) return shortened;
  const parts = parameters.parts.map((each, at) =>
    at < count ? each : meaning('optional', '', [each, values[at - count] as Meaning]),
  );
  return { ...shortened, parts: [target, { ...run, parts: run.parts.with(0, { ...parameters, parts }) }] };
}

/** Reads a new parameter to which every call passes one literal as if that were its default, and no call passed it. */
export function withGainsAsDefaults(
  { removed, added }: Difference,
  parts: readonly GuardedPart[],
  oldMeaning: MeaningOf,
  newMeaning: MeaningOf,
): MeaningOf {
  const gains = added.flatMap((helper) => {
    const was = removed.find((part) => roleOf(part) === 'declaration' && namesOf(part)[0] === namesOf(helper)[0]);
    const parameters = parametersOf(oldMeaning(was?.node));
    return (parameters && gainOf(helper, parameters.parts.length, parts, newMeaning)) ?? [];
  });
  return memoize((node: Node | undefined) => {
    const whole = newMeaning(node);
    return whole && gains.reduce((each, gain) => withDefaults(each, node, gain), whole);
  });
}
