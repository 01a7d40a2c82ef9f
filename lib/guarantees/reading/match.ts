import { holds, isConstant, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';
import { type Addition, declaredValues, isDone, judgeAddition } from './additions.ts';
import { type Around, type Edit, isDoubt } from './edit.ts';
import { landmarksOf } from './landmarks.ts';

export interface Comparison {
  readonly edits: readonly Edit[];
  /** Each name from outside the unit that the old code uses, with the name in its place now. */
  readonly outer: ReadonlyMap<string, string>;
}

/** Where two parts stand. Only an input may gain members, and only what a check expects may gain text. */
interface Place {
  readonly endsTest: boolean;
  readonly role: 'input' | 'expected' | 'fixed';
}

const INPUT: Place = { endsTest: false, role: 'input' };
const FIXED: Place = { endsTest: false, role: 'fixed' };
/** Aligning nested lists can take exponential time. Steps are counted, so that every machine stops alike. */
const MAX_WORK = 400_000;
const FALSY = /^(undefined|null|None|nil|false|False|0|")$/;

const textOf = (part: Meaning): string => [part.label, ...part.parts.map(textOf)].join(' ');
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

const isSkip = ({ kind }: Meaning): boolean => kind === 'skip';
const isAtRest = (part: Meaning): boolean => part.kind === 'check' && !holds(part, 'mutation', 'assign', 'patch');

interface Manner {
  /** Lets variables and renamed code differ in name. */
  readonly mayRename: boolean;
  /** Takes new steps that open as old ones do to stand in front of them, and not behind. */
  readonly takesLast: boolean;
}

/** Lays the old version of a unit over the new one. */
function align(oldWhole: Meaning, newWhole: Meaning, around: Around, { mayRename, takesLast }: Manner): Comparison {
  const { caught, wholeTests, helpers } = landmarksOf(oldWhole);
  const [forward, backward] = [new Map<Binding | string, Binding | string>(), new Set<Binding | string>()];
  const values = declaredValues(newWhole);
  const assigned = new Set(
    partsIn(newWhole, ({ kind }) => kind === 'assign' || kind === 'mutation')
      .flatMap(({ parts }) => (parts[0] ? namesIn(parts[0]) : []))
      .map(({ binding }) => binding),
  );
  /** What a new variable or parameter stands for, where it has taken the place of an old expression. */
  const standIns = new Map<Binding, Meaning>();
  const edits: Edit[] = [];
  const additions: Addition[] = [];
  const paired: (Binding | string)[] = [];
  let work = 0;

  /** Takes back all that a try concluded, unless it is kept. */
  function attempt(run: () => boolean, keeps = (made: readonly Edit[]) => !made.some(isDoubt)): boolean {
    const marks = [edits.length, additions.length, paired.length] as const;
    if (run() && keeps(edits.slice(marks[0]))) return true;
    [edits.length, additions.length] = marks;
    for (const old of paired.splice(marks[2])) {
      backward.delete(forward.get(old) as Binding);
      forward.delete(old);
    }
    return false;
  }

  const note = (verdict: Edit['verdict'], evidence: string, added?: Edit['added']): true =>
    edits.push({ verdict, evidence, added }) > 0 || true;
  const isSame = (old: Meaning, current: Meaning): boolean =>
    attempt(
      () => match(old, current, FIXED),
      (made) => made.length === 0,
    );

  function matchNames(old: Meaning, current: Meaning): boolean {
    const [from, to] = [old.binding ?? old.label, current.binding ?? current.label];
    if (forward.has(from) || backward.has(to)) return forward.get(from) === to;
    if (typeof from !== typeof to) return false;
    const isRenamed = mayRename && (old.binding !== undefined || around.mayBeRenamed(old.label, current.label));
    if (old.label !== current.label && !isRenamed) return false;
    forward.set(from, to);
    backward.add(to);
    paired.push(from);
    return true;
  }

  function standInFor({ binding, label }: Meaning): Meaning | undefined {
    if (binding && (backward.has(binding) || assigned.has(binding))) return undefined;
    const declared = binding ? values.get(binding) : around.isNew(label) && around.declarationsOf(label)[0]?.parts[1];
    return (binding && standIns.get(binding)) || (declared && declared.kind === 'literal' ? declared : undefined);
  }

  /** The old parts in their order, with none between them but those that `isExtra` allows. */
  function matchParts(
    old: Meaning,
    current: Meaning,
    placeOf: (index: number) => Place,
    isExtra?: (part: Meaning, next: Meaning | undefined) => boolean,
  ): boolean {
    let index = 0;
    for (const part of current.parts) {
      const next = old.parts[index];
      const fits =
        next &&
        (isExtra
          ? attempt(
              () => match(next, part, placeOf(index)),
              () => true,
            )
          : match(next, part, placeOf(index)));
      if (fits) index++;
      else if (!isExtra?.(part, next)) return false;
    }
    return index === old.parts.length;
  }

  const spreadsNothing = (part: Meaning): boolean => {
    const [only] = part.kind === 'other' && /spread|splat/i.test(part.label) ? part.parts : [];
    const value = only?.kind === 'name' ? standInFor(only) : undefined;
    return !!value && value.parts.length === 0 && (value.kind !== 'literal' || FALSY.test(value.label));
  };

  function matchValue(old: Meaning, current: Meaning, place: Place): boolean {
    const { role } = place;
    const keys = new Set(old.parts.flatMap(({ kind, label }) => (kind === 'named' ? label : [])));
    const isExtra = (part: Meaning, next: Meaning | undefined): boolean => {
      if (spreadsNothing(part)) return true;
      const isNewKey =
        part.kind === 'named' &&
        !keys.has(part.label) &&
        old.parts.every((each, at) => each.kind === 'named' || (at === 0 && old.kind === 'call') || !next);
      const isLastItem = !next && old.kind !== 'record' && part.kind !== 'named';
      if (role === 'fixed' || !(isNewKey || isLastItem) || !isConstant(part)) return false;
      // A further argument in what is expected is as likely a tolerance.
      if (role === 'expected' && old.kind === 'call') return false;
      const text = part.kind === 'named' ? part.label : textOf(part);
      return note('extended', 'an input gained a member', { text, isExpected: role === 'expected' });
    };
    const inner = { endsTest: false, role: role === 'expected' && old.kind === 'call' ? 'fixed' : role } as const;
    return matchParts(old, current, () => inner, current.parts.length > old.parts.length ? isExtra : undefined);
  }

  function matchCheck(old: Meaning, current: Meaning): boolean {
    // More text in what must be absent, a longer list of what is allowed and a further option all ask for less.
    const mayGrow = !/\bnot\b/.test(old.label);
    const placeOf = (index: number): Place => {
      if (index === 0) return isConstant(old.parts[0] as Meaning) ? FIXED : INPUT;
      return index === 1 && mayGrow ? { endsTest: false, role: 'expected' } : FIXED;
    };
    if (isSame({ ...old, kind: 'other' }, { ...current, kind: 'other' })) return true;
    if (attempt(() => around.tightens(old, current, isSame))) return note('stronger', 'a check was tightened');
    if (attempt(() => around.tightens(current, old, (a, b) => isSame(b, a))))
      return note('weaker', 'a check is looser');
    if (
      old.label === current.label &&
      attempt(
        () => matchParts(old, current, placeOf),
        () => true,
      )
    )
      return true;
    const [before, after] = [old.parts[0], current.parts[0]];
    return (
      !!before &&
      !!after &&
      before.label + before.kind !== 'literal' &&
      isSame(before, after) &&
      note('unknown', 'a check expects something else')
    );
  }

  /** A row may gain columns. Which they are is settled by `settleColumns`. */
  function matchRow(old: Meaning, current: Meaning): boolean {
    const rest = new Set(current.parts);
    const isKept = (cell: Meaning): boolean => {
      const namesakes = [...rest].filter(({ parts }) => parts[0]?.label === cell.parts[0]?.label);
      const heir = (namesakes.length > 0 ? namesakes : [...rest]).find((each) =>
        attempt(() => match(cell, each, FIXED)),
      );
      return !!heir && rest.delete(heir);
    };
    return old.parts.every(isKept) && ![...rest].some((cell) => holds(cell, 'patch', 'assign', 'mutation', 'skip'));
  }

  /** A new column that is the same in every old row stands for that value. */
  function settleColumns(heirs: readonly Meaning[]): void {
    for (const [at, { parts }] of (heirs[0]?.kind === 'row' ? heirs[0].parts : []).entries()) {
      const [name, value] = parts as [Meaning, Meaning];
      const isShared = heirs.every(
        (row) => row.parts[at]?.parts[1]?.kind === 'literal' && row.parts[at].parts[1].label === value.label,
      );
      if (isShared && name.binding) standIns.set(name.binding, value);
    }
  }

  function matchRows(old: Meaning, current: Meaning): true {
    const rest = [...current.parts];
    const take = (fits: (row: Meaning) => boolean): boolean => {
      const index = rest.findIndex(fits);
      return index !== -1 && rest.splice(index, 1).length > 0;
    };
    const lost = old.parts
      .filter((row) => !take((each) => isSame(row, each)))
      .filter((row) => !take((each) => attempt(() => match(row, each, FIXED))))
      .filter(
        (row) => !take((each) => holds(each, 'skip') && !holds(row, 'skip') && note('weaker', 'a row is skipped')),
      );
    settleColumns(current.parts.filter((row) => !rest.includes(row)));
    if (lost.length > rest.length) return note('weaker', 'a row is gone');
    if (lost.length > 0) return note('unknown', 'a row was changed');
    if (rest.some((row) => holds(row, 'patch', 'assign', 'mutation')))
      return note('unknown', 'an added row changes what other rows see');
    return rest.length === 0 || note('stronger', 'a row was added');
  }

  /** Why an old step has no equal, going by the new steps that stand where it did. */
  function explainLoss(step: Meaning, inPlace: readonly Meaning[], place: Place): Meaning | undefined {
    const heir = inPlace.find((each) =>
      attempt(
        () => match(step, each, place),
        () => true,
      ),
    );
    if (heir) return heir;
    const what = step.kind === 'test' ? 'a case' : 'a check';
    const wraps = (part: Meaning): boolean =>
      partsIn(part, ({ kind }) => kind === 'steps').some(({ parts }) => parts.some((each) => isSame(step, each)));
    const wrapper = inPlace
      .flatMap((each) => partsIn(each, ({ kind }) => kind === 'branch' || kind === 'attempt'))
      .find(wraps);
    if (!holds(step, 'check', 'test')) note('unknown', inPlace.length > 0 ? 'a step was rewritten' : 'a step is gone');
    else if (wrapper)
      note(
        'weaker',
        wrapper.kind === 'branch' ? `${what} was made conditional` : `the failure of ${what} can be caught`,
      );
    else if (inPlace.length === 0) note('weaker', `${what} is gone`);
    else note('unknown', `${what} was rewritten`);
    return undefined;
  }

  /** A variable with a plain value that nothing reads does nothing. */
  const isIdle = (step: Meaning): boolean =>
    step.kind === 'declare' &&
    step.parts.slice(1).every(isConstant) &&
    namesIn(step).every(
      (name) => name.binding && namesIn(oldWhole).filter((each) => each.binding === name.binding).length === 1,
    );

  const isDead = ({ kind, parts: [condition, , otherwise] }: Meaning): boolean => {
    const value = kind === 'branch' && condition?.kind === 'name' && !otherwise ? standInFor(condition) : undefined;
    return value?.kind === 'literal' && FALSY.test(value.label);
  };

  /** Each old step is found at the first place that it can be. Checks that stand together may change their order. */
  function matchSteps(old: Meaning, current: Meaning, { endsTest }: Place): true {
    const [olds, news] = [old.parts.filter((step) => !isIdle(step)), current.parts];
    const placeOf = (index: number): Place => ({ endsTest: endsTest && index === olds.length - 1, role: 'input' });
    const kept = new Set<number>();
    const found: number[] = [];
    const lastPlaces = takesLast ? lastPlacesOf(olds, news) : [];
    let cursor = 0;
    for (const [index, step] of olds.entries()) {
      let from = Math.max(cursor, lastPlaces[index] ?? 0);
      const mayMove = (part: Meaning | undefined): boolean => !!part && (isAtRest(part) || part.kind === 'test');
      if (mayMove(step)) while (mayMove(news[from - 1])) from--;
      const search = (keeps: (made: readonly Edit[]) => boolean): number =>
        news.findIndex((each, at) => {
          if (at < from || kept.has(at)) return false;
          // A variable that was taken out of this very step stands right before it.
          const [name, value] =
            news[at - 1]?.kind === 'declare' && !kept.has(at - 1) ? (news[at - 1] as Meaning).parts : [];
          const binding =
            name?.kind === 'name' && value && !standIns.has(name.binding as Binding) ? name.binding : undefined;
          if (binding) standIns.set(binding, value as Meaning);
          const fits = attempt(() => match(step, each, placeOf(index)), keeps);
          if (binding) standIns.delete(binding);
          return fits;
        });
      const isRepeated = olds
        .slice(index + 1)
        .some((later) => later.kind === step.kind && textOf(later) === textOf(step));
      const exact = isRepeated ? -1 : search((made) => made.length === 0);
      const at = exact === -1 ? search((made) => !made.some(isDoubt)) : exact;
      found.push(at);
      if (at === -1) continue;
      kept.add(at);
      cursor = Math.max(cursor, at + 1);
    }
    for (const [index, step] of olds.entries()) {
      if (found[index] !== -1) continue;
      const [low, high] = [
        Math.max(-1, ...found.slice(0, index)),
        found.slice(index).find((at) => at !== -1) ?? news.length,
      ];
      const heir = explainLoss(
        step,
        news.filter((_, at) => at > low && at < high && !kept.has(at)),
        placeOf(index),
      );
      if (heir) kept.add(news.indexOf(heir));
      else if (step.kind !== 'check') {
        // What stands in the place of a step that was rewritten is in doubt already, and is no addition.
        const at = news.findIndex((each, at) => at > low && at < high && !kept.has(at) && each.kind === step.kind);
        if (at !== -1 && ['patch', 'assign', 'exit', 'skip'].includes(step.kind)) kept.add(at);
      }
    }
    // With a callback to end the test, old checks may run after the last line.
    const isPending = olds.some((step) => partsIn(step, isDone).length > 0);
    for (const [at, step] of news.entries())
      if (!kept.has(at) && !isDead(step))
        additions.push({
          step,
          following: news.filter((_, later) => later > at && kept.has(later)),
          siblings: news,
          endsTest: endsTest && !isPending,
          isCaught: caught.has(old),
        });
    return true;
  }

  function match(old: Meaning, current: Meaning, place: Place): boolean {
    if (++work > MAX_WORK) return false;
    if (old.origin && old.origin === current.origin) return true;
    // Nothing else compares an import that stands inside the unit.
    if ((old.origin && old.binding) || (current.origin && current.binding)) return false;
    if (current.kind === 'name') {
      if (old.kind === 'name' && matchNames(old, current)) return true;
      const value = standInFor(current);
      return !!value && match(old, value, place);
    }
    if (old.kind !== current.kind) return false;
    const { kind, label } = old;
    if (kind === 'check') return matchCheck(old, current);
    if (kind === 'literal' && label !== current.label) {
      const isLonger =
        place.role === 'expected' && label.length > 1 && label[0] === '"' && current.label.startsWith(label);
      return (
        isLonger &&
        note('extended', 'an expected text grew', { text: current.label.slice(label.length), isExpected: true })
      );
    }
    if (
      kind === 'test' &&
      holds({ ...current, parts: current.parts.slice(0, -1).filter((part) => part.kind !== 'rows') }, 'skip')
    )
      if (!holds({ ...old, parts: old.parts.slice(0, -1) }, 'skip'))
        return note('weaker', 'it is skipped, retried or expected to fail');
    const lifted = kind === 'test' && !current.parts.some(isSkip) && old.parts.some(isSkip);
    if (lifted)
      return (
        match({ ...old, parts: old.parts.filter((part) => !isSkip(part)) }, current, {
          ...place,
          endsTest: place.endsTest || wholeTests.has(old),
        }) && note('stronger', 'it is no longer skipped or excused')
      );
    const isRenamed = mayRename && kind === 'member' && around.mayBeRenamed(label, current.label);
    if (label !== current.label && !isRenamed) return false;
    if (kind === 'steps') return matchSteps(old, current, place);
    if (kind === 'rows') return matchRows(old, current);
    if (kind === 'row') return matchRow(old, current);
    if (kind === 'call' || kind === 'record' || kind === 'list') return matchValue(old, current, place);
    if (kind === 'parameters')
      return matchParts(
        old,
        current,
        () => FIXED,
        ({ kind: added, parts: [name, value] }, next) => {
          if (next) return false;
          // A runner hands a test what it asks for, and a callback may be given more than it used to take.
          if (!helpers.has(old)) return place.endsTest && (added === 'name' || added === 'optional');
          return added === 'optional' && !!name?.binding && !!value && !!standIns.set(name.binding, value);
        },
      );
    if (kind === 'test') {
      // Its options decide how it is judged, so they may gain nothing.
      const last = old.parts.length - 1;
      const [before, after] = [old.parts[last], current.parts[last]];
      if (
        last !== current.parts.length - 1 ||
        !old.parts.slice(0, -1).every((part, at) => match(part, current.parts[at] as Meaning, FIXED))
      )
        return false;
      if (!before || !after) return true;
      const inside = { endsTest: wholeTests.has(old) || label === 'alone' || place.endsTest, role: 'input' } as const;
      return before.kind === 'function' && after.kind === 'function'
        ? before.label === after.label && matchParts(before, after, () => inside)
        : match(before, after, inside);
    }
    const isPlain = ['named', 'member', 'declare', 'assign', 'other', 'function', 'route', 'mutation', 'exit'].includes(
      kind,
    );
    const role = isPlain || kind === 'block' ? place.role : 'fixed';
    const endsTest = kind === 'block' && place.endsTest;
    return matchParts(old, current, (index) => ({ endsTest: endsTest && index === old.parts.length - 1, role }));
  }

  if (!match(oldWhole, newWhole, INPUT)) note('unknown', 'it was rewritten');
  const known = {
    ...around,
    isOld: (binding: Binding) => backward.has(binding),
    valueOf: (binding: Binding) => values.get(binding),
  };
  const outer = [...forward].flatMap(([from, to]) => (typeof from === 'string' ? [[from, to as string] as const] : []));
  return {
    edits:
      work > MAX_WORK
        ? [{ verdict: 'unknown', evidence: 'it is too large to compare' }]
        : [...edits, ...additions.map((each) => judgeAddition(each, known))],
    outer: new Map(outer),
  };
}

/** Compares two versions of one unit of test code. Names are first taken as they stand, which leaves less to guess. */
export function compareMeanings(old: Meaning, current: Meaning, around: Around): Comparison {
  const doubts = ({ edits }: Comparison): number => edits.filter(isDoubt).length;
  const asNamed = align(old, current, around, { mayRename: false, takesLast: false });
  if (doubts(asNamed) === 0) return asNamed;
  const renamed = align(old, current, around, { mayRename: true, takesLast: false });
  if (doubts(renamed) === 0) return renamed;
  const fromLast = align(old, current, around, { mayRename: false, takesLast: true });
  if (doubts(fromLast) === 0) return fromLast;
  return doubts(renamed) < doubts(asNamed) ? renamed : asNamed;
}
