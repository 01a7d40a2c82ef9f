import { holds, type Meaning, namesIn, partsIn, rootOf } from '../../syntax/meaning.ts';
import { textOf } from './alignment.ts';
import type { Around } from './edit.ts';

// What runs after a test cannot change what that test saw. It can change what the next one sees, and what another
// clean-up checks.

type Surroundings = Pick<Around, 'declarationsOf' | 'checksInCleanUp'>;

const isCheck = ({ kind, label, parts: [callee], isOfChecker }: Meaning): boolean =>
  kind === 'check' ||
  !!isOfChecker ||
  (kind === 'exit' && /throw|raise/.test(label)) ||
  (kind === 'call' && /assert|check|expect|finish|verify/i.test(callee?.label ?? ''));

/** Whether a part may check something once a test is over. A hook or a fixture has more ways to wait than are marked. */
export const checksLate = (whole: Meaning, isHook: boolean): boolean =>
  (isHook ? [whole] : partsIn(whole, ({ cleansUp }) => !!cleansUp)).some((part) => partsIn(part, isCheck).length > 0);

const isEffect = ({ kind, parts: [first] }: Meaning): boolean =>
  kind === 'call' ? first?.kind !== 'function' : kind === 'assign' || kind === 'mutation';

const isHazard = ({ kind, label, parts: [first] }: Meaning): boolean =>
  kind === 'patch' ? label === 'checks' || first?.kind !== 'assign' : /^(skip|exit|check|test|route)$/.test(kind);

const mentions = (part: Meaning, binding: Meaning['binding']): boolean =>
  namesIn(part).some((name) => name.binding === binding);

/** Such a variable gets its value from a hook or a test. */
export const isUnset = (value: Meaning | undefined): boolean =>
  !value ||
  value.label === 'unset' ||
  (value.label === 'at first' && value.parts.every(({ kind }) => kind === 'literal'));

/** Whether a step only disposes of what was made for one test, or puts back a value that was saved. */
export function isHarmlessCleanUp(step: Meaning, siblings: readonly Meaning[], around: Surroundings): boolean {
  if (!step.cleansUp || partsIn(step, isHazard).length > 0 || around.checksInCleanUp()) return false;
  const declarationsOf = ({ binding, label }: Meaning): readonly Meaning[] =>
    binding
      ? siblings.filter(({ kind, parts: [target] }) => kind === 'declare' && target && mentions(target, binding))
      : around.declarationsOf(label);
  const isMadeAfresh = (name: Meaning): boolean =>
    !name.origin && declarationsOf(name).some(({ parts: [, value] }) => name.binding || isUnset(value));
  const isOwn = (part: Meaning): boolean => {
    const [owner] = part.parts;
    if (part.kind === 'member' && owner?.label === 'self') return part.label[0] !== '_';
    return part.kind === 'name' && isMadeAfresh(part);
  };
  const usesOwn = (part: Meaning | undefined): boolean => !!part && partsIn(part, isOwn).length > 0;
  const restores = ([target, value]: readonly Meaning[]): boolean =>
    value?.kind === 'name' &&
    declarationsOf(value).some(({ parts: [, saved] }) => !!saved && textOf(saved) === textOf(target as Meaning));
  // Its hook does the same before each test, so the next one sees nothing new.
  const isRepeated = (effect: Meaning): boolean =>
    siblings.some((other) => !other.cleansUp && textOf(other) === textOf(effect));
  return partsIn(step, isEffect, (part) => !isEffect(part)).every((effect) => {
    const root = rootOf(effect.parts[0]);
    // What a runner hands to a hook holds the results.
    const isRunners = root?.label === 'request' || (!!root?.binding && declarationsOf(root).length === 0);
    if (isRunners || holds(effect, 'function')) return false;
    if (effect.kind === 'assign') return usesOwn(effect.parts[0]) || restores(effect.parts);
    return step.cleansUp === 'all' || usesOwn(effect) || isRepeated(effect);
  });
}

/** Whether a hook does nothing before its test but look at values, and nothing after it but harmless clean-up. */
export function onlyCleansUp(hook: Meaning, around: Surroundings): boolean {
  const isFunction = ({ kind }: Meaning): boolean => kind === 'function';
  const [run, another] = partsIn(hook, isFunction, (part) => !isFunction(part));
  const steps = run?.parts[1]?.parts ?? [];
  const isIdle = (step: Meaning): boolean =>
    step.kind === 'declare'
      ? step.parts
          .slice(1)
          .every((value) => partsIn(value, ({ kind }) => !/^(name|member|literal)$/.test(kind)).length === 0)
      : step.label === 'yield' && step.parts.length === 0;
  return (
    !another &&
    steps.some(({ cleansUp }) => cleansUp) &&
    steps.every((step) => isIdle(step) || isHarmlessCleanUp(step, steps, around))
  );
}
