import { holds, type Meaning, type MeaningReader, partsIn } from '../../../syntax/meaning.ts';
import { isBareReturn } from './arms.ts';
import { givenBy, runsCode, runWith, usesOf, withEachStep } from './values.ts';

/** The table that a part is, or that it names. */
export type RowsOf = (part: Meaning) => Meaning | undefined;

export const MAX_ROWS = 60;

/** Whether some steps change nothing, so that it is all one when a value is worked out for them. */
export const onlyChecks = (all: readonly Meaning[]): boolean =>
  all.every((step) => /^(check|declare)$/.test(step.kind) && !holds(step, 'assign', 'patch', 'mutation', 'skip'));

function rowsIn(part: Meaning, rowsOf: RowsOf): Meaning | undefined {
  if (part.kind === 'rows' || part.kind === 'name') return rowsOf(part);
  const passesOn = part.kind === 'declare' || (part.kind === 'other' && /^(each|unpacked)$/.test(part.label));
  return passesOn && part.parts[1] ? rowsIn(part.parts[1], rowsOf) : undefined;
}

/** The functions that may outlive a turn, and so see the last row alone. A check and a subtest run theirs at once. */
function keptFunctionsIn(body: Meaning): Meaning[] {
  const runsAtOnce = ({ kind }: Meaning): boolean => kind === 'check' || kind === 'test';
  return partsIn(
    body,
    ({ kind }) => kind === 'function',
    (part) => !runsAtOnce(part),
  );
}

/** The steps of all the turns of a loop over rows, if each runs to its end. */
function turnsOf({ kind, label, parts }: Meaning, rowsOf: RowsOf): Meaning[] | undefined {
  const [header, body] = [parts.slice(0, -1), parts.at(-1)];
  const [first] = header;
  if (kind !== 'loop' || /shared/.test(label) || body?.kind !== 'steps' || !first) return undefined;
  const rows = header.map((part) => rowsIn(part, rowsOf)).find(Boolean)?.parts;
  const leaves = partsIn(body, (part) => part.kind === 'exit' && /^(break|continue)$/.test(part.label));
  if (!rows || rows.length > MAX_ROWS || leaves.length > 0 || rows.some((row) => holds(row, 'skip', 'patch', 'assign')))
    return undefined;
  const turns = rows.map((row) => {
    // Where a loop declares nothing, its last part takes the one item of each row, or else the row.
    const pattern = (first.kind === 'declare' ? first.parts[0] : header.at(-1)) as Meaning;
    const isItem = first.kind !== 'declare' && row.kind === 'list' && row.parts.length === 1;
    const given = givenBy(pattern, isItem ? row.parts[0] : row);
    const isKept = (name: Meaning): boolean => keptFunctionsIn(body).some((each) => usesOf(name, each) > 0);
    const isPlain = given?.every(([name, value]) => !isKept(name) && (!runsCode(value) || onlyChecks(body.parts)));
    return given && isPlain ? runWith(body, given) : undefined;
  });
  return turns.includes(undefined) ? undefined : (turns as Meaning[][]).flat();
}

export const withTurns = (whole: Meaning, rowsOf: RowsOf): Meaning =>
  withEachStep(whole, (step) => turnsOf(step, rowsOf));

/** The steps of a subtest that has no options, takes nothing, and does nothing that ends with it. */
function subtestStepsOf(
  { kind, label, parts: [run, more] }: Meaning,
  reader: MeaningReader,
): readonly Meaning[] | undefined {
  const isPlain =
    kind === 'test' &&
    label === '' &&
    reader.alwaysRunsSubtests &&
    run?.kind === 'function' &&
    run.parts[0]?.parts.length === 0;
  const body = isPlain ? run.parts[1] : kind === 'block' && label === 'subtest' ? run : undefined;
  const endsThere = (part: Meaning): boolean =>
    /^(skip|exit|patch)$/.test(part.kind) || part.label === 'defer' || !!part.cleansUp;
  const own = isPlain && isBareReturn(body?.parts.at(-1)) ? body?.parts.slice(0, -1) : body?.parts;
  return !more && own?.every((step) => partsIn(step, endsThere).length === 0) ? own : undefined;
}

export const withSubtestSteps = (whole: Meaning, reader: MeaningReader): Meaning =>
  withEachStep(whole, (step) => subtestStepsOf(step, reader));

/** The steps that a check lets finish, as one of a warning does, can stand in its place. */
export const withoutWrappers = (whole: Meaning): Meaning =>
  withEachStep(whole, (step) => (step.letsFinish ? step.parts[0]?.parts : undefined));
