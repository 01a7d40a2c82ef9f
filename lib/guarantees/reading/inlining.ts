import { memoize, perObject } from '../../base/collections.ts';
import {
  calleeOf,
  holds,
  isConstant,
  type Meaning,
  partsIn,
  rewritten,
  substituted,
  timesNamed,
} from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';
import type { GuardedPart } from '../part.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf, roleOf } from './part-names.ts';

const dependsOnCaller = ({ label }: Meaning): boolean => /^(ThisExpression|arguments)$/.test(label);

/** What a call gives, if the function only returns an expression and it is all one when the arguments are worked out. */
function resultOf(helper: Meaning | undefined, args: readonly Meaning[]): Meaning | undefined {
  if (helper?.kind !== 'function' || helper.label !== '') return undefined;
  const [{ parts: parameters }, { parts: steps }] = helper.parts as [Meaning, Meaning];
  const [exit] = steps;
  const value = steps.length === 1 && exit?.label === 'return' && exit.parts.length === 1 ? exit.parts[0] : undefined;
  if (!value || parameters.length !== args.length || holds(value, 'assign', 'skip')) return undefined;
  const isPlain = ({ kind, binding }: Meaning, at: number): boolean => {
    const arg = args[at] as Meaning;
    if (kind !== 'name' || !binding || arg.kind === 'named') return false;
    const isUsedOnce = timesNamed(binding, value) === 1;
    return (
      arg.kind === 'literal' || (!holds(value, 'function') && (arg.kind === 'name' || (isConstant(arg) && isUsedOnce)))
    );
  };
  if (!parameters.every(isPlain) || partsIn(value, dependsOnCaller).length > 0) return undefined;
  return substituted(value, new Map(parameters.map(({ binding }, at) => [binding, args[at] as Meaning])));
}

/** The steps that a call stands for, if the function gives nothing back and it is all one when the arguments are worked out. */
function stepsOf(helper: Meaning | undefined, args: readonly Meaning[]): readonly Meaning[] | undefined {
  if (helper?.kind !== 'function' || helper.label !== '') return undefined;
  const [{ parts: parameters }, body] = helper.parts as [Meaning, Meaning];
  if (parameters.length !== args.length || !holds(body, 'check') || holds(body, 'exit', 'skip', 'assign', 'mutation'))
    return undefined;
  const isPlain = ({ kind, binding }: Meaning, at: number): boolean => {
    const arg = args[at] as Meaning;
    return (
      kind === 'name' &&
      !holds(arg, 'exit', 'skip', 'assign', 'mutation', 'patch') &&
      (arg.kind === 'name' || isConstant(arg) || (!!binding && timesNamed(binding, body) === 1))
    );
  };
  if (!parameters.every(isPlain)) return undefined;
  // Each call has variables of its own.
  const copyOf = memoize((binding: Binding): Binding => ({ ...binding }));
  const values = new Map(parameters.map(({ binding }, at) => [binding, args[at] as Meaning]));
  return rewritten(body, (part) =>
    part.binding ? (values.get(part.binding) ?? { ...part, binding: copyOf(part.binding) }) : part,
  ).parts;
}

const calleesIn = perObject((whole: Meaning) => [
  ...new Set(partsIn(whole, (part) => !!calleeOf(part)).map((call) => calleeOf(call) as string)),
]);

interface Opened {
  readonly meaning: Meaning;
  /** The helpers whose calls it no longer has. */
  readonly names: ReadonlySet<string>;
}

function opened(whole: Meaning, helpers: ReadonlyMap<string, Meaning | undefined>, takesSteps: boolean): Opened {
  const names = new Set<string>();
  function inPlaceOf<T>(
    call: Meaning,
    open: (helper: Meaning | undefined, args: readonly Meaning[]) => T,
  ): T | undefined {
    const name = calleeOf(call);
    const result = name === undefined ? undefined : open(helpers.get(name), call.parts.slice(1));
    if (name && result) names.add(name);
    return result;
  }
  const meaning = rewritten(whole, (each) =>
    takesSteps && each.kind === 'steps'
      ? { ...each, parts: each.parts.flatMap((step) => inPlaceOf(step, stepsOf) ?? step) }
      : (inPlaceOf(each, resultOf) ?? each),
  );
  return { meaning, names };
}

/** By the digests of its helpers. Many tests share a part, and a comparison is remembered for one and the same meaning. */
const openings = perObject((_whole: Meaning) => new Map<string, Opened>());

/**
 * A part with the expression in the place of each call of a helper that only returns one, and with the modules that
 * those name. The helpers are of its own file, where names and paths mean what they do in the part. Nothing, if it calls none.
 * `takesSteps` also puts the steps of a helper that only checks in the place of its call.
 */
export function inlined(
  part: GuardedPart,
  whole: Meaning,
  parts: readonly GuardedPart[],
  meaningOf: MeaningOf,
  takesSteps = false,
): { part: GuardedPart; meaning: Meaning } | undefined {
  const helpers = calleesIn(whole).flatMap((name) => {
    const [helper, namesake] = parts.filter((each) => namesOf(each).includes(name));
    return helper && !namesake && helper.file === part.file && roleOf(helper) === 'declaration' ? { name, helper } : [];
  });
  const [known, key] = [openings(whole), helpers.map(({ name, helper }) => name + helper.digest).join()];
  const { meaning, names } =
    known.get(key) ??
    opened(whole, new Map(helpers.map(({ name, helper }) => [name, meaningOf(helper.node)?.parts[1]])), takesSteps);
  known.set(key, { meaning, names });
  const sources = [part, ...helpers.flatMap(({ name, helper }) => (names.has(name) ? helper : []))];
  return names.size > 0
    ? { part: { ...part, targets: sources.flatMap(({ targets }) => targets ?? []) }, meaning }
    : undefined;
}
