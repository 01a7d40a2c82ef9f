import {
  holds,
  isConstant,
  type Meaning,
  type MeaningReader,
  meaning,
  partsIn,
  substituted,
} from '../../syntax/meaning.ts';
import { declaredValues } from './additions.ts';

type Values = (readonly [Meaning['binding'], Meaning])[];

/** The value that a row gives each variable of a pattern. */
function valuesFor(pattern: Meaning | undefined, row: Meaning): Values {
  if (row.kind === 'row') return row.parts.map(({ parts: [name, value] }) => [name?.binding, value as Meaning]);
  if (pattern?.kind === 'name') return [[pattern.binding, row]];
  const isAlike = pattern?.kind === 'list' && row.kind === 'list' && pattern.parts.length === row.parts.length;
  return isAlike ? pattern.parts.flatMap((each, at) => valuesFor(each, row.parts[at] as Meaning)) : [];
}

/** The steps of the first turn of a loop over rows, which no other turn can disturb. */
function firstTurnOf(loop: Meaning, test: Meaning): readonly Meaning[] | undefined {
  const [header, body] = [loop.parts.slice(0, -1), loop.parts.at(-1)];
  const [first] = header;
  if (loop.kind !== 'loop' || body?.kind !== 'steps' || !first) return undefined;
  const declared = declaredValues(test);
  const isRows = ({ kind }: Meaning): boolean => kind === 'rows';
  const [rows] = header.flatMap((part) => partsIn((part.binding && declared.get(part.binding)) || part, isRows));
  const [row] = rows?.parts ?? [];
  const runsCode = !rows || holds(rows, 'call', 'assign', 'patch', 'mutation', 'skip');
  if (!row || runsCode || (holds(body, 'exit') && partsIn(body, ({ label }) => label === 'continue').length > 0))
    return undefined;
  // A loop that declares no pattern takes the one item of each row.
  const values = valuesFor(first.kind === 'declare' ? first.parts[0] : meaning('list', '', header.slice(-1)), row);
  return values.every(([, value]) => isConstant(value)) ? substituted(body, new Map(values)).parts : undefined;
}

/** The steps of a subtest that has no options and takes nothing. */
function subtestStepsOf({ kind, label, parts: [run, more] }: Meaning): readonly Meaning[] | undefined {
  const isPlain =
    kind === 'test' && label === '' && !more && run?.kind === 'function' && run.parts[0]?.parts.length === 0;
  return isPlain ? run.parts[1]?.parts : undefined;
}

/** A test with the steps of a closing loop, and of its subtests, as its own. Nothing, if it has neither. */
export function unwrapped(test: Meaning, reader: MeaningReader | undefined): Meaning | undefined {
  const run = test.kind === 'test' ? test.parts.at(-1) : undefined;
  const [parameters, body] = run?.kind === 'function' ? run.parts : [];
  const last = body?.parts.at(-1);
  if (!run || !parameters || !body || !last) return undefined;
  const unrolled = [...body.parts.slice(0, -1), ...(firstTurnOf(last, test) ?? [last])];
  const steps = unrolled.flatMap((step) => (reader?.alwaysRunsSubtests && subtestStepsOf(step)) || step);
  if (steps.every((step, at) => step === body.parts[at])) return undefined;
  return { ...test, parts: test.parts.with(-1, { ...run, parts: [parameters, { ...body, parts: steps }] }) };
}
