import { holds, isTelling, type Meaning, namesIn, partsIn, rootOf, textIn } from '../../syntax/meaning.ts';
import { textOf } from './alignment.ts';
import { type Around, type Edit, unknown, weaker } from './edit.ts';
import { targetsOf } from './freshness.ts';
import type { Addition, Knowledge } from './hazards.ts';

// An added write is `weaker` where it plainly replaces a result or the code under test. Any other may only give the
// test another input, which is for mutants to judge.

const isAlike = (a: Meaning, b: Meaning): boolean => a.binding === b.binding && a.label === b.label;
export const mentions = (part: Meaning, name: Meaning): boolean => namesIn(part).some((each) => isAlike(each, name));

export const isField = ({ kind, parts: [owner] }: Meaning): boolean =>
  kind === 'member' && owner?.kind === 'name' && /^(self|cls)$/.test(owner.label);

/** Where a hook keeps what it makes for the tests, under a name that is new and so replaces nothing. */
export const isNewField = (part: Meaning, old: Pick<Around, 'mentions'>): boolean =>
  isField(part) && !old.mentions(`.${part.label}`);

/** Whether a step sets a variable, or something that it holds. */
const sets = (step: Meaning, { label }: Meaning, kinds = /^assign$/): boolean =>
  partsIn(
    step,
    ({ kind, parts: [target] }) =>
      kinds.test(kind) && !!target && targetsOf(target).some((each) => rootOf(each)?.label === label),
  ).length > 0;

/**
 * Whether a write joins others that gather results in a variable, under a key that the old test does not spell. What a
 * hook gathers is an input, under any key.
 */
function collectsAnew(target: Meaning, name: Meaning, { step, siblings }: Addition, old: Knowledge): boolean {
  const [owner, ...key] = target.parts;
  const texts =
    target.kind === 'member'
      ? [target.label]
      : key.flatMap((each) => partsIn(each, () => true)).flatMap((each) => textIn(each) ?? []);
  const gathers = ({ kind, parts: [place] }: Meaning): boolean =>
    kind === 'assign' && place?.parts[0]?.kind === 'name' && place.parts[0].label === name.label;
  return (
    owner === name &&
    !name.origin &&
    (old.whole?.kind !== 'test' || (!!name.binding && texts.some((text) => !old.mentions(text)))) &&
    siblings.some((each) => each !== step && partsIn(each, gathers).length > 0)
  );
}

/** Whether the old steps that follow set a variable afresh before any of them reads it. */
function isUnread(name: Meaning, { following, siblings, endsTest }: Addition): boolean {
  // A function that was made earlier can read it at any time.
  const inFunctions = siblings.flatMap((step) => partsIn(step, ({ kind }) => kind === 'function'));
  if (following.length > 0 && inFunctions.some((each) => mentions(each, name))) return false;
  const next = following.find((step) => mentions(step, name));
  if (!next) return name.binding !== undefined && endsTest;
  // Any step may reach a variable from outside the unit, through a helper or a hook.
  if (!name.binding && next !== following[0]) return false;
  const [target, value] = next.parts;
  const isOverwritten = next.kind === 'assign' && next.label === '=' && target && value && !mentions(value, name);
  return !!isOverwritten && targetsOf(target).some((each) => each.kind === 'name' && isAlike(each, name));
}

/** Whether a member is set for another check first, as the input of a method that the next old check calls too. */
function servesOtherCheck(member: Meaning, { siblings, following: [next] }: Addition): boolean {
  const root = rootOf(member);
  const setsIt = ({ kind, parts: [target] }: Meaning): boolean =>
    kind === 'assign' && !!target && textOf(target) === textOf(member);
  const callsOwner = ({ kind, parts: [subject] }: Meaning): boolean =>
    kind === 'check' && subject?.kind === 'call' && !!root && isAlike(rootOf(subject) ?? subject, root);
  const [from, to] = [siblings.findIndex(setsIt), next ? siblings.indexOf(next) : -1];
  return from >= 0 && to > from && callsOwner(next as Meaning) && siblings.slice(from, to).some(callsOwner);
}

/** In a test, only the checks after a step see what it sets. A hook or a helper may run before any. */
export const checkedAfter =
  (addition: Addition, { whole, isOld, mentions: isMentioned }: Knowledge) =>
  (member: Meaning, value: Meaning): boolean => {
    const [{ step, following }, { label, parts }] = [addition, member];
    const [[next], [owner]] = [following, parts];
    if (whole?.kind !== 'test') return isMentioned(`.${label}`);
    // Right before a check, any member of its subject may be what that reads. A new variable may be the subject too.
    const [subject, root] = [next?.kind === 'check' ? rootOf(next.parts[0]) : undefined, rootOf(owner)];
    const isAlias = !!root?.binding && !isOld(root.binding);
    if (subject && root && (isAlias || isAlike(subject, root)) && !servesOtherCheck(member, addition)) return true;
    const all = partsIn(
      whole,
      (part) => part === step || part.kind === 'check',
      (part) => part !== step,
    );
    const isNamed = (part: Meaning): boolean =>
      /^(member|named)$/.test(part.kind) ? part.label === label : isTelling(part) && part.label === value.label;
    const isOwner = (part: Meaning): boolean => part.kind === owner?.kind && part.label === owner.label;
    return all
      .slice(all.indexOf(step) + 1)
      .some((check) => check.parts.some(isOwner) || partsIn(check, isNamed).length > 0);
  };

/** Whether a step sets a name that the old test lacks, and only where that is missing or the version is older. */
export function fillsGap(step: Meaning, old: Pick<Around, 'mentions'>): boolean {
  const [condition, then, otherwise] = step.kind === 'branch' ? step.parts : [];
  const [only, more] = then?.parts ?? [step];
  const write = only?.kind === 'patch' && only.label === '' ? only.parts[0] : only;
  const [target] = write?.kind === 'assign' && !more && !otherwise ? write.parts : [];
  if (!write || !target || !(write !== only || rootOf(target)?.origin)) return false;
  const name = target.label.split('.').at(-1) as string;
  const asks = (part: Meaning): boolean => (textIn(part) ?? part.label) === name || /version/i.test(part.label);
  const isGuarded = condition ? partsIn(condition, asks).length > 0 : /^(\?\?|\|\|)=$/.test(write.label);
  return isGuarded && !old.mentions(name);
}

/** Such a step, for older versions alone. Where it runs, the replay shows whether the product has come to need it. */
export const isBackPort = (step: Meaning | undefined, old: Pick<Around, 'mentions'>): boolean =>
  step?.kind === 'branch' &&
  fillsGap(step, old) &&
  partsIn(step.parts[0] as Meaning, ({ label }) => /version/i.test(label)).length > 0 &&
  !holds(step, 'call', 'function');

/** For a write into something that the old test can see. */
export function judgeWriteInto(
  target: Meaning,
  value: Meaning | undefined,
  addition: Addition,
  known: Knowledge,
): Edit {
  const name = rootOf(target);
  const what = name?.label ?? 'a value';
  const replaces = weaker(`an added line writes into ${what} before an old check`);
  if (!name) return replaces;
  if (name.binding && !known.isOld(name.binding) && known.valueOf(name.binding)?.label === 'new')
    return unknown(`an added line writes into ${what}, which may hold what an old check sees`);
  const changedIt = (step: Meaning): boolean =>
    sets(step, name) || (step.kind === 'call' && namesIn(step).some(({ label }) => label === name.label));
  if (addition.lost?.some(changedIt)) return unknown(`the steps that write into ${what} were rewritten`);
  if (!value || (holds(value, 'function') && !name.binding)) return replaces;
  if (collectsAnew(target, name, addition, known))
    return unknown(`an added line gives ${what} a new key before an old check`);
  // What a hook or a helper keeps is an input, where a test itself may be overwriting a result.
  const isKept = known.whole?.kind === 'test' ? isNewField(target, known) : isField(target);
  const isInput = target.kind === 'member' && target.label !== '' && !name.origin && !known.isChecked?.(target, value);
  return isKept || isInput ? unknown(`an added line sets ${what}.${target.label} before an old check`) : replaces;
}

/** For a write to a variable as a whole. */
export function judgeOverwrite(
  name: Meaning,
  value: Meaning | undefined,
  addition: Addition,
  known: Knowledge,
): Edit | undefined {
  if ((name.binding && !known.isOld(name.binding)) || isUnread(name, addition)) return undefined;
  const hasNoValue = !!name.binding && !known.valueOf(name.binding);
  if (addition.lost?.some((step) => sets(step, name, /^(assign|declare)$/) || (hasNoValue && step.kind === 'declare')))
    return unknown(`the steps that set ${name.label} were rewritten`);
  // A setting that the old test does not name may only choose a path through the code, as may a new variable of its file.
  const isSetting = (!!value && !holds(value, 'function', 'call')) || known.declarationsOf(name.label).length > 0;
  if (!name.binding && !known.mentions(name.label) && isSetting)
    return unknown(`an added line sets ${name.label} before an old check`);
  return weaker(`an added line overwrites ${name.label} before an old check`);
}
