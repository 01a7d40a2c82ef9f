import { holds, isConstant, type Meaning, namesIn, partsIn, timesNamed } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';
import { isDone } from './additions.ts';
import {
  type Alignment,
  attempt,
  isSame,
  isUnread,
  type Keeps,
  NO_DOUBT,
  NO_EDITS,
  note,
  type Place,
  textOf,
} from './alignment.ts';
import { explainLoss } from './losses.ts';
import { isFalsy, standInFor } from './match-names.ts';
import { mergesThrows } from './merged-throws.ts';
import { judgeRepeat } from './repeats.ts';

/** Two lists of steps, and the places of the new ones that an old one has claimed. */
interface Lists {
  readonly olds: readonly Meaning[];
  readonly news: readonly Meaning[];
  readonly kept: Set<number>;
  placeOf(index: number): Place;
}

/** For each old step, the last place from which the new steps still hold it and those after it as they are written. */
function lastPlacesOf(olds: readonly Meaning[], news: readonly Meaning[]): number[] {
  const texts = news.map(textOf);
  let at = texts.length;
  const places: number[] = [];
  for (const step of olds.toReversed()) {
    at = at > 0 ? texts.lastIndexOf(textOf(step), at - 1) : -1;
    places.unshift(at);
  }
  return places;
}

const isAtRest = (part: Meaning): boolean =>
  part.kind === 'check' && !part.isBoundary && !holds(part, 'mutation', 'assign', 'patch');

const mayMove = (part: Meaning | undefined): boolean => !!part && (isAtRest(part) || part.kind === 'test');

/** A variable with a plain value that nothing reads does nothing. */
const isIdle = (state: Alignment, step: Meaning): boolean =>
  step.kind === 'declare' &&
  step.parts.slice(1).every(isConstant) &&
  namesIn(step).every((name) => isUnread(name, state.oldWhole));

const isDead = (state: Alignment, { kind, parts: [condition, , otherwise] }: Meaning): boolean => {
  const value =
    kind === 'branch' && condition?.kind === 'name' && !otherwise ? standInFor(state, condition) : undefined;
  return isFalsy(value);
};

/** To try each nested test against every other takes minutes, so one whose title stands on both sides keeps to that. */
const mayPair = ({ olds, news }: Lists, old: Meaning, current: Meaning): boolean =>
  old.title === current.title ||
  !(
    news.some(({ title }) => title && title === old.title) || olds.some(({ title }) => title && title === current.title)
  );

/** Whether a check only asks about the result of a step, which still has to run to its end. */
function asksOfResult({ kind, label, parts: [subject, ...expected], covers, isBoundary }: Meaning): boolean {
  const expectsThrow = covers !== undefined || isBoundary || /throw|rais|reject|panic|warn/i.test(label);
  const acts = (part: Meaning): boolean => holds(part, 'call', 'function', 'assign', 'mutation', 'patch');
  return kind === 'check' && !!subject && !expectsThrow && !expected.some(acts);
}

function matchStep(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  const isCall = (old.kind === 'other' ? old.parts[0] : old)?.kind === 'call';
  if (!isCall || !asksOfResult(current)) return state.match(old, current, place);
  if (attempt(state, () => state.match(old, current, place))) return true;
  return isSame(state, old, current.parts[0] as Meaning)
    ? note(state, 'stronger', 'the result of a step is now checked')
    : state.match(old, current, place);
}

function fitsAt(
  state: Alignment,
  { olds, news, kept, placeOf }: Lists,
  index: number,
  at: number,
  keeps: Keeps,
): boolean {
  // A variable that was taken out of this very step stands right before it.
  const [name, value] = news[at - 1]?.kind === 'declare' && !kept.has(at - 1) ? (news[at - 1] as Meaning).parts : [];
  // One result that is used twice is not two calls.
  const isOneUse =
    !!name?.binding && (!value || !holds(value, 'call') || timesNamed(name.binding, news[at] as Meaning) < 2);
  const binding =
    name?.kind === 'name' && value && isOneUse && !state.standIns.has(name.binding as Binding)
      ? name.binding
      : undefined;
  if (binding) state.standIns.set(binding, value as Meaning);
  const fits = attempt(
    state,
    () => matchStep(state, olds[index] as Meaning, news[at] as Meaning, placeOf(index)),
    keeps,
  );
  if (binding) state.standIns.delete(binding);
  return fits;
}

/** The first place that each old step can have, or -1. Checks that stand together may change their order. */
function findSteps(state: Alignment, lists: Lists): number[] {
  const { olds, news, kept } = lists;
  const lastPlaces = state.manner.takesLast ? lastPlacesOf(olds, news) : [];
  let cursor = 0;
  return olds.map((step, index) => {
    let from = Math.max(cursor, lastPlaces[index] ?? 0);
    if (mayMove(step)) while (mayMove(news[from - 1])) from--;
    // A check that stands as it did is no tighter form of the one before it.
    const next = step.kind === 'check' ? olds[index + 1] : undefined;
    const taken =
      next && textOf(next) !== textOf(step) ? news.findLastIndex((each) => textOf(each) === textOf(next)) : -1;
    const isOpen = (at: number): boolean =>
      at >= from && !kept.has(at) && at !== taken && mayPair(lists, step, news[at] as Meaning);
    const search = (keeps: Keeps): number =>
      news.findIndex((_, at) => isOpen(at) && fitsAt(state, lists, index, at, keeps));
    const isRepeated = olds
      .slice(index + 1)
      .some((later) => later.kind === step.kind && textOf(later) === textOf(step));
    const exact = isRepeated ? -1 : search(NO_EDITS);
    const at = exact === -1 ? search(NO_DOUBT) : exact;
    if (at !== -1) kept.add(at);
    cursor = Math.max(cursor, at + 1);
    return at;
  });
}

function explainLosses(state: Alignment, lists: Lists, found: readonly number[]): void {
  const { olds, news, kept, placeOf } = lists;
  const pairs = olds.map((step, index) => [step, news[found[index] as number]] as const);
  const checksAtStartOf = (side: typeof pairs): typeof pairs => {
    const end = side.findIndex(([step]) => !isAtRest(step));
    return end === -1 ? side : side.slice(0, end);
  };
  for (const [index, step] of olds.entries()) {
    if (found[index] !== -1) continue;
    const low = Math.max(-1, ...found.slice(0, index));
    const high = found.slice(index).find((at) => at !== -1) ?? news.length;
    // Of two equal steps, either may be the one that was rewritten.
    const hasTwin = olds.some((other, at) => found[at] !== -1 && textOf(other) === textOf(step));
    const inPlace = news.filter(
      (each, at) => (hasTwin || (at > low && at < high)) && !kept.has(at) && mayPair(lists, step, each),
    );
    const beside = [pairs.slice(0, index).reverse(), pairs.slice(index + 1)].map(checksAtStartOf);
    const repeat = isAtRest(step) ? judgeRepeat(state, step, beside) : undefined;
    // A check in the place of one that stood twice is its rewrite, and must be shown to fail.
    const isRewritten =
      repeat?.loss &&
      inPlace.some((each) => each.kind === 'check' && textOf(each).includes(textOf(step.parts[0] ?? step)));
    if (repeat && !isRewritten) {
      state.edits.push(repeat);
      continue;
    }
    // What stands in the place of a step that was rewritten is in doubt already, and is no addition.
    const isRewrite = ({ kind }: Meaning): boolean =>
      kind === step.kind && ['patch', 'assign', 'exit', 'skip'].includes(kind);
    const heir = explainLoss(state, step, inPlace, placeOf(index)) ?? inPlace.find(isRewrite);
    if (heir) kept.add(news.indexOf(heir));
  }
}

export function matchSteps(state: Alignment, old: Meaning, current: Meaning, { endsTest }: Place): true {
  const [olds, news] = [old.parts.filter((step) => !isIdle(state, step)), current.parts];
  const placeOf = (index: number): Place => ({ endsTest: endsTest && index === olds.length - 1, role: 'input' });
  const kept = new Set<number>();
  const lists = { olds, news, kept, placeOf };
  const found = findSteps(state, lists);
  explainLosses(state, lists, found);
  const coversOld = ({ covers = 0 }: Meaning, at: number): boolean =>
    !kept.has(at) && [...kept].some((old) => old < at && old >= at - covers);
  if (news.some(coversOld)) note(state, 'weaker', 'an old step may now throw');
  if (found.includes(-1) && mergesThrows(state, olds, news))
    note(state, 'weaker', 'steps that each had to throw now share one check, which the first of them ends');
  // With a callback to end the test, old checks may run after the last line.
  const isPending = olds.some((step) => partsIn(step, isDone).length > 0);
  for (const [at, step] of news.entries())
    if (!kept.has(at) && !isDead(state, step))
      state.additions.push({
        step,
        following: news.filter((_, later) => later > at && kept.has(later)),
        siblings: news,
        lost: olds.filter((_, index) => found[index] === -1),
        endsTest: endsTest && !isPending,
        isCaught: state.caught.has(old),
      });
  return true;
}
