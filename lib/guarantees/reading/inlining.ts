import { holds, isConstant, type Meaning, namesIn, partsIn, rewritten, substituted } from '../../syntax/meaning.ts';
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
    const isUsedOnce = namesIn(value).filter((name) => name.binding === binding).length === 1;
    return (
      arg.kind === 'literal' || (!holds(value, 'function') && (arg.kind === 'name' || (isConstant(arg) && isUsedOnce)))
    );
  };
  if (!parameters.every(isPlain) || partsIn(value, dependsOnCaller).length > 0) return undefined;
  return substituted(value, new Map(parameters.map(({ binding }, at) => [binding, args[at] as Meaning])));
}

/**
 * A part with the expression in the place of each call of a helper that only returns one, and with the modules that
 * those name. The helpers are of its own file, where names and paths mean what they do in the part. Nothing, if it calls none.
 */
export function inlined(
  part: GuardedPart,
  whole: Meaning,
  parts: readonly GuardedPart[],
  meaningOf: MeaningOf,
): { part: GuardedPart; meaning: Meaning } | undefined {
  const sources = [part];
  const meaning = rewritten(whole, (call) => {
    const [callee, ...args] = call.parts;
    if (call.kind !== 'call' || call.label !== '' || callee?.kind !== 'name' || callee.binding) return call;
    const [helper, namesake] = parts.filter((each) => namesOf(each).includes(callee.label));
    if (!helper || namesake || helper.file !== part.file || roleOf(helper) !== 'declaration') return call;
    const result = resultOf(meaningOf(helper.node)?.parts[1], args);
    if (result) sources.push(helper);
    return result ?? call;
  });
  return sources.length > 1
    ? { part: { ...part, targets: sources.flatMap(({ targets }) => targets ?? []) }, meaning }
    : undefined;
}
