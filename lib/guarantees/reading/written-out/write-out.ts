import { type Meaning, namesIn, partsIn, rewritten } from '../../../syntax/meaning.ts';
import type { GuardedPart } from '../../part.ts';
import { declaredValues } from '../hazards.ts';
import { roleOf, wordsOf } from '../part-names.ts';
import { withTakenArms } from './arms.ts';
import { withHelperSteps, withResults } from './helpers.ts';
import { MAX_ROWS, type RowsOf, withSubtestSteps, withTurns } from './loops.ts';
import { setUpOf, withOwnState, withRequestsFirst } from './set-up.ts';
import { type Side, sourceFinder } from './sources.ts';
import { bodyOf, givenBy, runsCode, runWith, withoutIdleVariables, withSteps } from './values.ts';

// Steps move into helpers, hooks, fixtures, loops and tables, and out again. Written out in full, the two versions of
// such a test are alike, which takes no run to show.

export interface WrittenOut {
  /** One for each row of its table, or else one in all. */
  readonly cases: readonly Meaning[];
  /** The parts whose code now stands in it. */
  readonly sources: readonly GuardedPart[];
}

const MAX_DEPTH = 3;
const MAX_SIZE = 20_000;

const sizeOf = (whole: Meaning): number => partsIn(whole, () => true).length;

/** A part with the expression in the place of each call of a helper that only returns one. */
export function withPlainHelpers(part: GuardedPart, whole: Meaning, side: Side): WrittenOut {
  const { find, sourcesOf } = sourceFinder(part, side, ({ file }) => file === part.file);
  const written = withResults(whole, find);
  return { cases: [written], sources: sourcesOf([written]) };
}

/** The table that a test has, or that a loop around it gives it. */
function tableOf(test: GuardedPart, whole: Meaning, side: Side, rowsOf: RowsOf) {
  const own = side.reader.tableOf?.(whole, rowsOf);
  if (own) return { ...own, sources: [] };
  const [suite, another] = side.changed.filter((part) => roleOf(part) === 'suite' && part.file === test.file);
  const around = suite && !another && side.meaningOf(suite.node);
  const loop = around && side.reader.tableAround?.(around, rowsOf);
  return loop ? { ...loop, test: whole, sources: [suite] } : undefined;
}

function casesOf(part: GuardedPart, whole: Meaning, side: Side, rowsOf: RowsOf): WrittenOut | undefined {
  const table = tableOf(part, whole, side, rowsOf);
  const body = table && bodyOf(table.test);
  if (!table || !body || table.rows.length > MAX_ROWS) return undefined;
  // A column may also be what a hook, a helper or a fixture takes.
  const others = new Set(side.parts.filter((each) => each !== part && !table.sources.includes(each)).flatMap(wordsOf));
  if (namesIn(table.pattern).some(({ label }) => others.has(label))) return undefined;
  // A row that cannot be written out stays a table of its own.
  const cases = table.rows.map((row) => {
    const given = runsCode(row) ? undefined : givenBy(table.pattern, row);
    return given
      ? withSteps(table.test, runWith(body, given))
      : { ...table.test, parts: [table.pattern, row, ...table.test.parts] };
  });
  return { cases, sources: table.sources };
}

/** A part with all that the change moved out of it put back, and with its loops and its table written out. */
export function writtenOut(part: GuardedPart, whole: Meaning, side: Side): WrittenOut {
  const { reader, changed, parts } = side;
  const isAskedOnce = ({ node }: GuardedPart): boolean =>
    parts.filter((each) => each.node?.unit?.requests?.includes(node?.unit?.fixture ?? '')).length <= 1;
  const { find, sourcesOf } = sourceFinder(
    part,
    side,
    (source) => !source.node?.unit?.fixture || (changed.includes(source) && isAskedOnce(source)),
  );
  const rowsIn =
    (test: Meaning): RowsOf =>
    (part) => {
      const value =
        part.kind !== 'name' ? part : part.binding ? declaredValues(test).get(part.binding) : find(part.label);
      return value?.kind === 'rows' ? value : undefined;
    };
  const fixtureOf = (name: string): Meaning | undefined => {
    const value = find(name);
    return value && reader.fixtureAsFunction?.(value);
  };
  const hook = bodyOf(whole) && setUpOf(part, whole, side);

  function open(one: Meaning): Meaning {
    const own = bodyOf(one);
    let written = hook && own ? withSteps(one, [...hook.steps, ...own.parts]) : one;
    for (let depth = 0; depth < MAX_DEPTH && sizeOf(written) < MAX_SIZE; depth++) {
      written = rewritten(written, (each) => {
        const call = reader.fixtureCallIn?.(each);
        return call && fixtureOf(call.parts[0]?.label ?? '') ? call : each;
      });
      const helperOf = (name: string): Meaning | undefined => fixtureOf(name) ?? find(name);
      written = withSubtestSteps(withTakenArms(withResults(withHelperSteps(written, helperOf), helperOf)), reader);
      if (sizeOf(written) < MAX_SIZE) written = withTurns(written, rowsIn(written));
    }
    return withoutIdleVariables(withRequestsFirst(hook ? withOwnState(written, side) : written, reader));
  }

  const table = casesOf(part, whole, side, rowsIn(whole));
  const cases = (table?.cases ?? [whole]).map(open);
  return { cases, sources: [...(table?.sources ?? []), ...(hook ? [hook.part] : []), ...sourcesOf(cases)] };
}
