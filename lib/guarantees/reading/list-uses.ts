import { perObject } from '../../base/collections.ts';
import { holds, isConstant, type LookUps, type Meaning, namesIn, partsIn, rootOf } from '../../syntax/meaning.ts';
import { declaredValues } from './hazards.ts';

// What one place in test code does with a list, where it does not hand it on.

/** `excuses` is a list of what a check lets pass or leaves out, so that each new item asks less. */
export type Use = 'grows' | 'checks itself' | 'excuses' | 'other';

const GROWS = /^(push|unshift|append|extend|\+=)$/;
const TAKES_OUT = /^(pop|delete|del|remove|discard)$/;
const COUNTS = /^(len|set|Set|sorted|list|all|Object|Array)$/;
/** Checks that seek a value in their first part, and in their second. */
const SEEKS_IN = [/^toContain(Equal)?$/, /^(in|toBeOneOf)$/];

const parentsIn = perObject(
  (whole: Meaning) =>
    new Map(partsIn(whole, () => true).flatMap((part) => part.parts.map((each) => [each, part] as const))),
);

/** The innermost first. */
function partsAround(part: Meaning, whole: Meaning): Meaning[] {
  const parent = parentsIn(whole).get(part);
  return parent ? [parent, ...partsAround(parent, whole)] : [];
}

export const isGrowth = ({ kind, label }: Meaning): boolean => /^(mutation|assign)$/.test(kind) && GROWS.test(label);

/** Whether a check asks about nothing but a list, as that it is not empty or has no repeats. */
function isOnlyAbout(check: Meaning, list: Meaning): boolean {
  const own = declaredValues(check);
  const given = partsIn(check, ({ kind }) => kind === 'parameters').flatMap(namesIn);
  return namesIn(check).every(
    ({ label, binding }) =>
      label === list.label ||
      (binding ? own.has(binding) || given.some((each) => each.binding === binding) : COUNTS.test(label)),
  );
}

/** Whether a loop over a list takes something out of a variable that a check outside it reads. */
function takesOut(loop: Meaning, whole: Meaning): boolean {
  const owners = partsIn(loop, ({ kind, label }) => /^(mutation|assign)$/.test(kind) && TAKES_OUT.test(label));
  const checked = partsIn(
    whole,
    ({ kind }) => kind === 'check',
    (part) => part !== loop,
  ).flatMap(namesIn);
  return owners.some(({ parts: [owner] }) =>
    checked.some(({ binding }) => binding && binding === rootOf(owner)?.binding),
  );
}

function excuses(list: Meaning, around: readonly Meaning[], whole: Meaning, { methods, isIn }: LookUps): boolean {
  const [parent, outer] = around;
  const loop = around.find(({ kind }) => kind === 'loop' || kind === 'steps');
  if (loop?.kind === 'loop') return takesOut(loop, whole);
  const { binding } = rootOf(list) ?? {};
  const made = binding && declaredValues(whole).get(binding);
  // What a call gave is a result, though it has the name of a list.
  if (!parent || (made && holds(made, 'call'))) return false;
  const at = parent.parts.indexOf(list);
  if (parent.kind === 'check') return !!SEEKS_IN[at]?.test(parent.label) && !isConstant(parent.parts[1 - at] ?? list);
  const isMethod =
    parent.kind === 'member' && outer?.kind === 'call' && !!methods?.test(parent.label) && parent.label !== 'get';
  if (!isMethod && !(at === 1 && isIn?.test(parent.label.replace(/^not /, '')))) return false;
  const rest = around.slice(isMethod ? 2 : 1);
  const isNegated = parent.label === 'not in' || /^(not$|UnaryExpression !)/.test(rest[0]?.label ?? '');
  const user = rest.find(
    ({ kind, label }) => kind !== 'other' || label.endsWith('_clause') || label.includes('comprehension'),
  );
  const [, then] = user?.kind === 'branch' ? user.parts : [];
  if (!isNegated)
    return /^(exit|skip)$/.test(then?.parts[0]?.kind ?? '') && !/^(raise|throw)/.test(then?.parts[0]?.label ?? '');
  const isFilter = ({ kind, label, parts }: Meaning): boolean =>
    /_comprehension$|^generator_expression$/.test(label) || (kind === 'call' && parts[0]?.label === 'filter');
  return then ? holds(then, 'check') : rest.some(isFilter);
}

export function useOf(list: Meaning, whole: Meaning, lookUps: LookUps | undefined): Use {
  const around = partsAround(list, whole);
  if (around[0] && isGrowth(around[0]) && around[0].parts[0] === list) return 'grows';
  const check = around.find(({ kind }) => kind === 'check');
  if (check && list.kind === 'name' && !list.binding && isOnlyAbout(check, list)) return 'checks itself';
  return lookUps && excuses(list, around, whole, lookUps) ? 'excuses' : 'other';
}
