import { holds, isConstant, type Meaning, type MeaningReader, partsIn, substituted } from '../../syntax/meaning.ts';
import { declaredValues } from './hazards.ts';

type Values = (readonly [Meaning['binding'], Meaning])[];

/** The value that a row gives each variable of a pattern. */
function valuesFor(pattern: Meaning | undefined, row: Meaning): Values {
  if (row.kind === 'row') return row.parts.map(({ parts: [name, value] }) => [name?.binding, value as Meaning]);
  if (pattern?.kind === 'name') return [[pattern.binding, row]];
  const isAlike = pattern?.kind === 'list' && row.kind === 'list' && pattern.parts.length === row.parts.length;
  return isAlike ? pattern.parts.flatMap((each, at) => valuesFor(each, row.parts[at] as Meaning)) : [];
}

const MAX_TURNS = 50;

/** The steps of those turns of a loop over rows that no other can disturb: the first, or all if they share nothing. */
function turnsOf(loop: Meaning, before: readonly Meaning[], test: Meaning): (readonly Meaning[])[] {
  const [header, body] = [loop.parts.slice(0, -1), loop.parts.at(-1)];
  const [first] = header;
  if (loop.kind !== 'loop' || body?.kind !== 'steps' || !first) return [];
  const declared = declaredValues(test);
  const isRows = ({ kind }: Meaning): boolean => kind === 'rows';
  const [rows] = header.flatMap((part) => partsIn((part.binding && declared.get(part.binding)) || part, isRows));
  if (!rows || holds(rows, 'call', 'assign', 'patch', 'mutation', 'skip')) return [];
  if (holds(body, 'exit') && partsIn(body, ({ label }) => label === 'continue').length > 0) return [];
  const areApart =
    before.every(({ kind, parts }) => kind === 'declare' && parts[1] === rows) &&
    body.parts.every(({ kind }) => kind === 'check' || kind === 'declare') &&
    !holds(body, 'exit', 'assign', 'patch', 'mutation', 'skip');
  return rows.parts.slice(0, areApart ? MAX_TURNS : 1).flatMap((row) => {
    // Where a loop declares nothing, its last part takes the one item of each row, or else the row.
    const pattern = (first.kind === 'declare' ? first.parts[0] : header.at(-1)) as Meaning;
    const isItem = first.kind !== 'declare' && row.kind === 'list' && row.parts.length === 1;
    const values = valuesFor(pattern, isItem ? (row.parts[0] as Meaning) : row);
    return values.every(([, value]) => isConstant(value)) ? [substituted(body, new Map(values)).parts] : [];
  });
}

/** The steps of a subtest that has no options and takes nothing. */
function subtestStepsOf({ kind, label, parts: [run, more] }: Meaning): readonly Meaning[] | undefined {
  const isPlain =
    kind === 'test' && label === '' && !more && run?.kind === 'function' && run.parts[0]?.parts.length === 0;
  return isPlain ? run.parts[1]?.parts : undefined;
}

/** The steps that a check lets finish, as one of a warning does, can stand in its place. */
function withoutWrappers(part: Meaning): readonly Meaning[] {
  if (part.letsFinish) return part.parts[0]?.parts ?? [];
  const wrappers = partsIn(part, ({ letsFinish }) => !!letsFinish);
  return [wrappers.length > 0 ? { ...part, parts: part.parts.flatMap(withoutWrappers) } : part];
}

/** A test with the steps of a closing loop, of its subtests and of checks that let them finish as its own: once for each turn. */
export function unwrapped(test: Meaning, reader: MeaningReader | undefined): Meaning[] {
  const run = test.kind === 'test' ? test.parts.at(-1) : undefined;
  const [parameters, body] = run?.kind === 'function' ? run.parts : [];
  const [before, last] = [body?.parts.slice(0, -1) ?? [], body?.parts.at(-1)];
  if (!run || !parameters || !body || !last) return [];
  const turns = turnsOf(last, before, test);
  return (turns.length > 0 ? turns : [[last]]).flatMap((turn) => {
    const steps = [...before, ...turn]
      .flatMap((step) => (reader?.alwaysRunsSubtests && subtestStepsOf(step)) || step)
      .flatMap(withoutWrappers);
    if (steps.every((step, at) => step === body.parts[at])) return [];
    return { ...test, parts: test.parts.with(-1, { ...run, parts: [parameters, { ...body, parts: steps }] }) };
  });
}
