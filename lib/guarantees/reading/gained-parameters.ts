import { memoize } from '../../base/collections.ts';
import { calleeOf, type Meaning, meaning, namesIn, partsIn, rewritten } from '../../syntax/meaning.ts';
import type { Difference } from '../compare.ts';
import type { GuardedPart, Node } from '../part.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

/** A helper whose last parameters are new, with the literals that every call passes for them, if any does. */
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

/** Nothing, if some code may reach the helper in another way than a call by its name. */
function callsOf(name: string, parts: readonly GuardedPart[], meaningOf: MeaningOf): Meaning[] | undefined {
  const calls: Meaning[] = [];
  for (const part of parts) {
    const isUser = wordsOf(part).includes(name) || part.targets?.some((target) => target.name === name);
    if (!isUser || (roleOf(part) === 'import' && namesOf(part).includes(name))) continue;
    const whole = meaningOf(part.node);
    const own = whole ? partsIn(whole, (each) => calleeOf(each) === name) : [];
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
  // A spread may hold any number of arguments.
  const omitsThem = ({ parts: [, ...args] }: Meaning): boolean =>
    args.length <= count && args.every(({ kind }) => kind !== 'other' && kind !== 'named');
  const isAlike = calls.every(passesThem) || calls.every(omitsThem);
  return calls.length > 0 && isAlike ? { node: helper.node, name, count, values } : undefined;
}

/** A function as it runs when its last parameters are left out, if those only choose between branches. */
function withoutFlags(run: Meaning, count: number): Meaning {
  const [parameters, body] = run.parts as [Meaning, Meaning];
  const flags = new Set(parameters.parts.slice(count).map(({ binding }) => binding));
  const isFlag = (part: Meaning | undefined): boolean =>
    part?.kind === 'name' && !!part.binding && flags.has(part.binding);
  const taken = (step: Meaning): readonly Meaning[] => {
    const [condition, , otherwise] = step.parts;
    if (step.kind !== 'branch' || !isFlag(condition)) return [step];
    return otherwise?.kind === 'steps' ? otherwise.parts : step.parts.slice(2);
  };
  const rest = rewritten(body, (part) =>
    part.kind === 'steps' ? { ...part, parts: part.parts.flatMap(taken) } : part,
  );
  if (namesIn(rest).some(isFlag)) return run;
  return { ...run, parts: [{ ...parameters, parts: parameters.parts.slice(0, count) }, rest] };
}

function withDefaults(whole: Meaning, node: Node | undefined, { node: helper, name, count, values }: Gain): Meaning {
  const shortened = rewritten(whole, (part) =>
    calleeOf(part) === name ? { ...part, parts: part.parts.slice(0, count + 1) } : part,
  );
  const [target, run] = shortened.parts;
  const parameters = parametersOf(shortened);
  if (node !== helper || !target || !run || !parameters) return shortened;
  if (values.length === 0) return { ...shortened, parts: [target, withoutFlags(run, count)] };
  const parts = parameters.parts.map((each, at) =>
    at < count ? each : meaning('optional', '', [each, values[at - count] as Meaning]),
  );
  return { ...shortened, parts: [target, { ...run, parts: run.parts.with(0, { ...parameters, parts }) }] };
}

/** Reads a new parameter to which every call passes one literal as if that were its default, and no call passed it. One that no call passes is false. */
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
