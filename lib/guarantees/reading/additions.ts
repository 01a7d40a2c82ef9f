import { holds, isConstant, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import { textOf } from './alignment.ts';
import { isHarmlessCleanUp } from './clean-up.ts';
import { type Around, type Edit, NEW_CASE, UNCHANGED, unknown, weaker } from './edit.ts';
import { type Addition, hazardIn, type Knowledge, REPLACES_CHECKS, SKIPS } from './hazards.ts';

// An added step can weaken a test as surely as a deleted one: it may leave early, or change what an old check sees.

export const CLEANS_UP: Edit = { verdict: 'same', evidence: 'a clean-up was added' };
const LEAVES_STATE = unknown('an added clean-up may change what the next test sees');

export const isDone = ({ kind, label }: Meaning): boolean => kind === 'exit' && label === 'done';

/** Whether a step stands in a function that checks nothing, such as the handler of a mock. */
function isInPlainFunction(step: Meaning, whole: Meaning): boolean {
  const leadsThere = (part: Meaning): boolean => part === step || part.parts.some(leadsThere);
  const around = partsIn(whole, (part) => part !== step && leadsThere(part), leadsThere);
  const at = around.findLastIndex(({ kind }) => kind === 'function');
  const [owner, run] = [around[at - 1], around[at]];
  // What a check runs is its outermost function, and one inside that is an input.
  const isSubject =
    around.findLastIndex(({ kind }) => kind === 'check') >
    around.slice(0, at).findLastIndex(({ kind }) => kind === 'function');
  return !!run && owner?.kind !== 'test' && !isSubject && !holds(run, 'check', 'test');
}

/** Whether a step gives the rows that set a new column a check of their own. */
function servesNewRows({ kind, parts: [condition, then] }: Meaning, { whole, isOld }: Knowledge): boolean {
  if (kind !== 'branch' || !whole || !condition || !then || holds(condition, 'call') || !holds(then, 'check'))
    return false;
  const columns = partsIn(whole, (part) => part.kind === 'row').flatMap(({ parts }) =>
    parts.map((cell) => cell.parts[0]?.binding),
  );
  const names = namesIn(condition);
  return names.length > 0 && names.every(({ binding }) => binding && columns.includes(binding) && !isOld(binding));
}

/** Whether a step only defines names that the old test does not have, such as a matcher for other tests. */
export const definesUnused = ({ defines }: Meaning, old: Pick<Around, 'mentions'>): boolean =>
  !!defines && !defines.some(old.mentions);

const reachesChecks = (step: Meaning): boolean =>
  partsIn(step, ({ kind, label }) => kind === 'patch' && label === 'checks').length > 0;

/** A spec is a test of its own. As with any new test, the replay shows what it does to the old ones. */
export const isNewSpec = (step: Meaning): boolean =>
  step.kind === 'test' && step.label === 'spec' && !reachesChecks(step);

/** Whether a step is a call that its list has made before, as that of a helper which resets the subject. */
const repeatsCall = ({ step, siblings }: Addition): boolean =>
  step.kind === 'call' &&
  siblings.slice(0, Math.max(0, siblings.indexOf(step))).some((each) => textOf(each) === textOf(step));

/** What one added step does to the promise of a test. */
export function judgeAddition(addition: Addition, known: Knowledge): Edit {
  const { step, following, endsTest } = addition;
  if (definesUnused(step, known)) return UNCHANGED;
  if (!addition.isCaught && isHarmlessCleanUp(step, addition.siblings, known)) return CLEANS_UP;
  const isOwn = ({ kind }: Meaning): boolean => kind !== 'test';
  const isLast = endsTest && following.length === 0;
  const isInline = (part: Meaning): boolean => isOwn(part) && part.kind !== 'function';
  const exitsOf = (whole: Meaning): Meaning[] => partsIn(whole, ({ kind }) => kind === 'exit', isInline);
  // A plain `break` or `continue` in an added loop leaves only that loop. What follows its body is outside it.
  const inLoops = partsIn(step, ({ kind }) => kind === 'loop', isInline)
    .flatMap(({ parts }) => parts.find(({ kind }) => kind === 'steps') ?? [])
    .flatMap(exitsOf)
    .filter(({ label, parts }) => /^(break|continue)$/.test(label) && parts.length === 0);
  const leaves = exitsOf(step).filter((exit) => !inLoops.includes(exit));
  const skips = partsIn(step, ({ kind }) => kind === 'skip', isOwn);
  if (skips.length > 0) return SKIPS;
  if (reachesChecks(step)) return REPLACES_CHECKS;
  if (isNewSpec(step)) return NEW_CASE;
  const [exit] = [...leaves, ...partsIn(step, isDone, isOwn)];
  if (
    !isLast &&
    exit &&
    /^(return|yield|raise|throw|break|continue)/.test(exit.label) &&
    known.whole &&
    isInPlainFunction(step, known.whole)
  )
    return unknown(`an added ${exit.label} may change what a function of the test gives`);
  // A step that ended the test was rewritten, and is in doubt for that.
  const takesEnd = !!exit && isDone(exit) && !!addition.lost?.some((each) => partsIn(each, isDone).length > 0);
  if (takesEnd && !following.some((each) => holds(each, 'check'))) return unknown('a step was rewritten');
  // So was one that could leave as often as the step in its place can.
  const hadExits = (each: Meaning): boolean =>
    each.kind === step.kind &&
    /^(loop|attempt|block)$/.test(step.kind) &&
    leaves.length > 0 &&
    `${exitsOf(each).map(({ label }) => label)}` === `${exitsOf(step).map(({ label }) => label)}`;
  if (addition.lost?.some(hadExits) && partsIn(step, isDone, isOwn).length === 0)
    return unknown('a step was rewritten');
  if (!isLast && exit && servesNewRows(step, known)) return unknown('some rows of its table now end at another check');
  if (!isLast && exit) return weaker(`an added ${exit.label} can leave before an old check`);
  const hazard = hazardIn(addition, known);
  if (hazard === SKIPS || hazard === REPLACES_CHECKS) return hazard;
  if (hazard?.verdict === 'weaker' && !isLast && repeatsCall(addition))
    return unknown('an earlier step is repeated before an old check');
  if (hazard && !isLast) return step.cleansUp && !known.checksInCleanUp() ? LEAVES_STATE : hazard;
  if (addition.isCaught && !(step.kind === 'declare' && step.parts.slice(1).every(isConstant)))
    return unknown('a line was added where a failure is caught or expected');
  if (holds(step, 'test')) return NEW_CASE;
  return holds(step, 'check') || step.kind !== 'declare'
    ? { verdict: 'stronger', evidence: 'a check was added' }
    : { verdict: 'same', evidence: 'a variable was added' };
}
