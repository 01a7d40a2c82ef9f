import { calleeOf, holds, isConstant, type Meaning, partsIn, rewritten } from '../../../syntax/meaning.ts';
import { type Given, givenBy, isSpread, replaced, runWith, withEachStep } from './values.ts';

/** The function of the test code that a name stands for. */
export type HelperOf = (name: string) => Meaning | undefined;

const dependsOnCaller = ({ label }: Meaning): boolean => /^(ThisExpression|arguments|Super|super|defer)$/.test(label);

/** What a call gives each parameter. Nothing, if one gets no value, or a value goes to none. */
function givenIn({ parts: [, ...args] }: Meaning, { parts: [parameters] }: Meaning): Given[] | undefined {
  const byPlace = args.filter(({ kind }) => kind !== 'named');
  const byName = new Map(
    args.flatMap(({ kind, label, parts }) => (kind === 'named' ? [[label, parts[0]] as const] : [])),
  );
  const all = (parameters?.parts ?? [])
    .filter(({ label }) => !/^(keyword|positional)_separator/.test(label))
    .map((parameter) => {
      const [name = parameter, fallback] = parameter.kind === 'optional' ? parameter.parts : [];
      const value =
        byPlace.shift() ?? byName.get(name.label) ?? (fallback && isConstant(fallback) ? fallback : undefined);
      byName.delete(name.label);
      // A method's own object is known by its name on both sides.
      return name.kind === 'name' && !name.binding && value?.label === name.label ? [] : givenBy(name, value);
    });
  const isWhole = byPlace.length + byName.size === 0 && !all.includes(undefined) && !args.some(isSpread);
  return isWhole ? (all as Given[][]).flat() : undefined;
}

const isReturn = ({ kind, label }: Meaning): boolean => kind === 'exit' && /^(return|yield|\?)/.test(label);
const returnsIn = (body: Meaning): Meaning[] => partsIn(body, isReturn, ({ kind }) => kind !== 'function');

interface Opened {
  readonly steps: readonly Meaning[];
  readonly result: Meaning | undefined;
}

/** What a call does, if its function runs at once and leaves only at its end. */
function opened(call: Meaning, isAwaited: boolean, helperOf: HelperOf): Opened | undefined {
  // A language may take a call for one that constructs, going by its name.
  const helper = call.kind === 'call' ? helperOf(calleeOf({ ...call, label: '' }) ?? '') : undefined;
  const body = helper?.kind === 'function' ? helper.parts[1] : undefined;
  const given = helper && body && givenIn(call, helper);
  if (!given || helper.label !== (isAwaited ? 'async' : '') || partsIn(body, dependsOnCaller).length > 0)
    return undefined;
  const [exit, another] = returnsIn(body);
  if (exit && (another || exit !== body.parts.at(-1) || exit.label !== 'return' || exit.parts.length > 1))
    return undefined;
  const steps = runWith(body, given);
  const result = exit && steps.at(-1)?.parts[0];
  // A promise that is handed on is awaited too, which its text does not say.
  if (isAwaited && (result?.kind === 'call' || result?.kind === 'check')) return undefined;
  return { steps: exit ? steps.slice(0, -1) : steps, result };
}

/** The call that a value is, and whether it is awaited. */
function callIn(value: Meaning): [call: Meaning, isAwaited: boolean] {
  const { kind, label, parts } = value;
  if (kind === 'check' && /^(awaited )?helper$/.test(label)) return [parts.at(-1) as Meaning, label !== 'helper'];
  return kind === 'other' && /^await\b/.test(label) && parts.length === 1
    ? [parts[0] as Meaning, true]
    : [value, false];
}

function stepsFor(step: Meaning, helperOf: HelperOf): readonly Meaning[] | undefined {
  const keeps = step.kind === 'declare' || (step.kind === 'assign' && step.label === '=');
  const [target, value = step, more] = keeps ? step.parts : [];
  const { steps, result } = (!more && !step.isResult && opened(...callIn(value), helperOf)) || {};
  if (!steps || (target && !result)) return undefined;
  if (!result || !target)
    return result && holds(result, 'call', 'check', 'mutation', 'patch') ? [...steps, result] : steps;
  const isMadeThere = steps.some(
    ({ kind, parts: [name] }) => kind === 'declare' && !!name?.binding && name.binding === result.binding,
  );
  return isMadeThere && step.kind === 'declare' && target.kind === 'name'
    ? steps.map((each) => replaced(each, result, target))
    : [...steps, { ...step, parts: [target, result] }];
}

/** A part with the expression in the place of each call of a helper that only returns one. */
export const withResults = (whole: Meaning, helperOf: HelperOf): Meaning =>
  rewritten(whole, (part) => {
    const { steps, result } = opened(part, false, helperOf) ?? {};
    return (steps?.length === 0 && result && !holds(result, 'assign', 'skip') && result) || part;
  });

/** A part with the steps of helpers in the place of their calls. */
export const withHelperSteps = (whole: Meaning, helperOf: HelperOf): Meaning =>
  withEachStep(whole, (step) => stepsFor(step, helperOf));
