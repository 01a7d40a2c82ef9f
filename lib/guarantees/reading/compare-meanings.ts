import { type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import { judgeAddition } from './additions.ts';
import { type Alignment, INPUT, type Manner, note } from './alignment.ts';
import { type Around, type Edit, isDoubt } from './edit.ts';
import { declaredValues, type Knowledge } from './hazards.ts';
import { landmarksOf } from './landmarks.ts';
import { match } from './match.ts';
import { remembered } from './remembered.ts';
import { methodsIn } from './state-changes.ts';

export interface Comparison {
  readonly edits: readonly Edit[];
  /** Each name from outside the unit that the old code uses, with the name in its place now. */
  readonly outer: ReadonlyMap<string, string>;
  /** Every old step stands, so that any doubt is about added ones. */
  readonly keepsSteps?: boolean;
}

/** Aligning nested lists can take exponential time. Steps are counted, so that every machine stops alike. */
const MAX_WORK = 400_000;

const assignedIn = (whole: Meaning): Alignment['assigned'] =>
  new Set(
    partsIn(whole, ({ kind }) => kind === 'assign' || kind === 'mutation')
      .flatMap(({ parts }) => (parts[0] ? namesIn(parts[0]) : []))
      .map(({ binding }) => binding),
  );

const mocksIn = (whole: Meaning): Meaning[] =>
  partsIn(whole, ({ kind, label, isSetting }) => kind === 'patch' && label !== 'spy' && !isSetting);

/** Lays the old version of a unit over the new one. */
function align(oldWhole: Meaning, newWhole: Meaning, around: Around, manner: Manner): Comparison {
  let work = 0;
  const state: Alignment = {
    ...landmarksOf(oldWhole),
    oldWhole,
    newWhole,
    around,
    manner,
    values: declaredValues(newWhole),
    assigned: assignedIn(newWhole),
    forward: new Map(),
    backward: new Set(),
    paired: [],
    standIns: new Map(),
    edits: [],
    additions: [],
    match: (old, current, place) => ++work <= MAX_WORK && match(state, old, current, place),
  };
  if (!state.match(oldWhole, newWhole, INPUT)) note(state, 'unknown', 'it was rewritten');
  const { forward, backward, values, edits, additions } = state;
  const known: Knowledge = {
    ...around,
    oldMethods: methodsIn(oldWhole),
    whole: newWhole,
    hadPatch: (patch) => mocksIn(newWhole).includes(patch) && mocksIn(newWhole).length <= mocksIn(oldWhole).length,
    isOld: (binding) => backward.has(binding),
    valueOf: (binding) => values.get(binding),
  };
  const outer = [...forward].flatMap(([from, to]) => (typeof from === 'string' ? [[from, to as string] as const] : []));
  return {
    edits:
      work > MAX_WORK
        ? [{ verdict: 'unknown', evidence: 'it is too large to compare' }]
        : [...edits, ...additions.map((each) => judgeAddition(each, known))],
    outer: new Map(outer),
    keepsSteps: !edits.some(isDoubt),
  };
}

/** Names are first taken as they stand, which leaves less to guess. */
function bestAlignment(old: Meaning, current: Meaning, around: Around): Comparison {
  const doubts = ({ edits }: Comparison): number => edits.filter(isDoubt).length;
  const asNamed = align(old, current, around, { mayRename: false, takesLast: false });
  if (doubts(asNamed) === 0) return asNamed;
  const renamed = align(old, current, around, { mayRename: true, takesLast: false });
  if (doubts(renamed) === 0) return renamed;
  const fromLast = align(old, current, around, { mayRename: false, takesLast: true });
  const fromFirst = doubts(renamed) < doubts(asNamed) ? renamed : asNamed;
  const isWeaker = ({ edits }: Comparison): boolean => edits.some(({ verdict }) => verdict === 'weaker');
  const isMilder = fromLast.keepsSteps && isWeaker(fromFirst) && !isWeaker(fromLast);
  return doubts(fromLast) === 0 || isMilder ? fromLast : fromFirst;
}

/** Compares two versions of one unit of test code. */
export const compareMeanings = remembered(bestAlignment);
