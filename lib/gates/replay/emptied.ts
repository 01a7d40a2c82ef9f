import { gained, groupBy } from '../../base/collections.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { count, sample } from '../../base/output/words.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { languageOf, testsOf } from '../../languages/languages.ts';
import { findTests } from '../../languages/locator.ts';
import { codeReader, readOutlines } from '../../languages/outlines.ts';
import { type Behavior, loadSpecs } from '../../records/specs.ts';
import type { Change } from '../../repo/change.ts';
import { deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { configFinder, isRunnerConfig } from '../../runners/config/configs.ts';
import { rowFiltersOf } from '../../runners/config/filters.ts';
import { guardedFiles } from '../../runners/guarded-files.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forBase, withReadableSettings } from '../../runs/replay/aside.ts';
import { reportedName } from '../../runs/verdict.ts';
import { markOf } from '../../syntax/mutation.ts';
import { type Outline, type TestCase, testCases } from '../../syntax/outline.ts';
import { type Lines, openStretches } from '../../syntax/repeats.ts';
import type { Replayed } from '../replay.ts';

// A test can go empty with no edit to its text. Only a test whose text allows that is run to find out.

async function stretchesIn(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, readonly Lines[]>> {
  const found = new Map<string, readonly Lines[]>();
  for (const [language, own] of groupBy(
    files.filter((file) => testsOf(file).repeats),
    languageOf,
  )) {
    const load = async () => {
      const { reader, repeats } = testsOf(own[0] as string) as Required<ReturnType<typeof testsOf>>;
      const [read, rules] = [await codeReader(project, await reader()), await repeats()];
      return (text: string, extension: string): Lines[] => {
        const code = read(withLineFeeds(text), extension);
        return 'problem' in code ? [] : openStretches(code, rules);
      };
    };
    const large = { maxBytes: 2e6, value: [] };
    for (const [file, lines] of await deriveLazily<Lines[]>(
      project.cache,
      snapshot,
      `open-stretches-${language?.name}`,
      own,
      load,
      large,
    ))
      if (lines.length > 0) found.set(file, lines);
  }
  return found;
}

/** Those of some test files for which the runner's config has a new filter that may take rows away. */
async function newlyFiltered(
  project: Project,
  { base, head, paths }: Change,
  files: readonly string[],
): Promise<Set<string>> {
  if (![...paths].some((path) => isRunnerConfig(path) || path === SETTINGS_FILE)) return new Set();
  const adapters = await guardedFiles(project, head, [base, head]);
  const filtersAt = async (snapshot: Snapshot, file: string): Promise<string[]> =>
    (await (await configFinder(project, snapshot))(adapters.get(file), file)).flatMap(rowFiltersOf);
  const filtered = new Set<string>();
  for (const file of files)
    if (gained(await filtersAt(base, file), await filtersAt(head, file)).length > 0) filtered.add(file);
  return filtered;
}

/** `rows` if the test is made once for each of some values, and `checks` if every check of it may be passed over. */
type Risk = 'rows' | 'checks';

function risksOf(
  { unit: { line, endLine, start = 0, body, titleParts } }: TestCase,
  stretches: readonly Lines[],
  isFiltered: boolean,
): Risk[] {
  const holds = ([first, last]: Lines, from: number, to = from): boolean => first <= from && to <= last;
  const hasRows = (each: Lines): boolean =>
    holds(each, line, endLine) || !!body?.subtests.some((sub) => holds(each, sub.line));
  // A loop may start on the first line of its test and end on the last.
  const inner = stretches.filter((each) => !hasRows(each) || (each[2] > start && !body?.subtests.length));
  const mayIdle = !!body?.checks.length && body.checks.every((check) => inner.some((each) => holds(each, check.line)));
  const mayLose =
    stretches.some(hasRows) || (isFiltered && !!(body?.rows.length || body?.subtests.length || titleParts));
  return [...(mayLose ? ['rows' as const] : []), ...(mayIdle ? ['checks' as const] : [])];
}

type Sides = Pick<Change, 'base' | 'head'>;
type Losses = [Suspect, evidence: string][];

interface Suspect {
  readonly behavior: Behavior;
  readonly successor: Behavior;
  readonly file: string;
  readonly line: number;
  readonly mark: string;
}

/** By the runner's own reports. The run at the head is the behaviors gate's, and that at the base is often stored. */
async function lostRows(project: Project, { base, head }: Sides, suspects: readonly Suspect[]): Promise<Losses> {
  const now = await observe(
    project,
    head,
    suspects.map(({ successor }) => successor),
    'unproved',
  );
  const passing = suspects.filter(({ successor }) => now.get(successor)?.verdict === 'passed');
  const before = await observe(
    forBase(project),
    base,
    passing.map(({ behavior }) => behavior),
    'unseen',
  );
  const rowsOf = (seen: Observation | undefined): string[] =>
    seen?.verdict === 'passed' ? (seen.own ?? []).filter(({ outcome }) => outcome === 'passed').map(reportedName) : [];
  return passing.flatMap((suspect): Losses => {
    const [old, current] = [rowsOf(before.get(suspect.behavior)), rowsOf(now.get(suspect.successor))];
    const lost = old.filter((row) => !current.includes(row));
    const gone = lost.length > 0 ? `: gone is ${sample(lost, 3)}` : '';
    return current.length < old.length
      ? [[suspect, `it had ${old.length} cases before this change, and has ${current.length} now${gone}`]]
      : [];
  });
}

/** By runs of the tests rewritten to count their checks. One that fails or is skipped is the behaviors gate's to judge. */
async function lostChecks(project: Project, { base, head }: Sides, atRisk: readonly Suspect[]): Promise<Losses> {
  const ran = await observe(
    project,
    head,
    atRisk.map(({ successor }) => successor),
    'never',
  );
  const suspects = atRisk.filter(({ successor }) => !ran.get(successor)?.own?.some(({ hasChecked }) => hasChecked));
  const checksAt = async (snapshot: Snapshot, tests: readonly Behavior[], marks?: readonly string[]) => {
    const find =
      tests.length > 0
        ? await (await import('../../runs/mutants/subjects.ts')).surveyed(project, snapshot, tests, { only: [], marks })
        : undefined;
    return (test: Behavior): number | undefined => [find?.(test)?.test].find((each) => !each?.doubt)?.checks;
  };
  // Where its neighbours are as they were, a test that runs a check by itself spares a run of them all.
  const unedited = suspects.filter(({ file }) => base.files.get(file) === head.files.get(file));
  const alone = await checksAt(
    head,
    unedited.map(({ successor }) => successor),
    unedited.map(({ mark }) => mark),
  );
  const open = suspects.filter(({ successor }) => !alone(successor));
  const now = await checksAt(
    head,
    open.map(({ successor }) => successor),
  );
  const idle = open.filter(({ successor }) => now(successor) === 0);
  const before = await checksAt(
    base,
    idle.map(({ behavior }) => behavior),
  );
  return idle.flatMap((suspect): Losses => {
    const checks = before(suspect.behavior);
    return checks ? [[suspect, `it ran ${count(checks, 'check')} before this change, and runs none now`]] : [];
  });
}

/** Calls `weaker` each test that runs no check now, or has fewer cases. `reached` are the head's files that the change affects. */
export async function withEmptied(
  project: Project,
  change: Change,
  reached: readonly string[],
  judged: Replayed,
): Promise<Replayed> {
  const { base, head } = change;
  const stretches = await stretchesIn(project, head, reached);
  const filtered = await newlyFiltered(project, change, reached);
  const risksIn = (file: string, test: TestCase): Risk[] =>
    risksOf(test, stretches.get(file) ?? [], filtered.has(file));
  const outlines = await readOutlines(project, head, new Set([...stretches.keys(), ...filtered]));
  const risky = [...outlines].filter(([file, outline]) =>
    testCases(outline).some((test) => risksIn(file, test).length > 0),
  );
  if (risky.length === 0) return judged;

  const { unspecifiedTests } = await import('../../guarantees/unspecified.ts');
  const files = new Map(risky);
  const guarded = new Map([...(await guardedFiles(project, base, [base, head]))].filter(([file]) => files.has(file)));
  const accepted = (await loadSpecs(project, base)).behaviors.filter(
    ({ state, test }) => state === 'accepted' && files.has(test?.file ?? ''),
  );
  const free = new Map(judged.free.map((each) => [each.behavior.id, each]));
  const blocked = new Set(judged.changes.map(({ behavior }) => behavior.id));
  const olds = [
    ...new Map(
      [
        ...accepted,
        ...(await unspecifiedTests(project, base, guarded)),
        ...judged.free.map(({ behavior }) => behavior),
      ].map((each) => [each.id, each]),
    ).values(),
  ];
  const suspects = olds.flatMap((behavior) => {
    const successor = free.get(behavior.id)?.successor ?? behavior;
    const { file = '', fragment } = successor.test ?? {};
    const [test] =
      fragment && files.has(file) && !blocked.has(behavior.id) ? findTests(files.get(file) as Outline, fragment) : [];
    if (!test) return [];
    const suspect = { behavior, successor, file, line: test.unit.line, mark: markOf(test.titles) };
    return risksIn(file, test).map((risk) => ({ risk, suspect }));
  });
  if (suspects.length === 0) return judged;
  const sides = { base: await withReadableSettings(project, base), head };
  const atRiskOf = (risk: Risk): Suspect[] => suspects.flatMap((each) => (each.risk === risk ? each.suspect : []));
  const losses = [
    ...(await lostRows(project, sides, atRiskOf('rows'))),
    ...(await lostChecks(project, sides, atRiskOf('checks'))),
  ];
  const emptied = [...new Map(losses.map((loss) => [loss[0].behavior, loss])).values()].map(
    ([{ mark: _, ...about }, evidence]): GuaranteeChange => ({
      ...about,
      verdict: 'weaker',
      rule: 'test-changed',
      message: 'what its test runs on changed',
      evidence,
    }),
  );
  const isEmptied = ({ behavior }: GuaranteeChange): boolean =>
    emptied.some((each) => each.behavior.id === behavior.id);
  return { ...judged, changes: [...judged.changes, ...emptied], free: judged.free.filter((each) => !isEmptied(each)) };
}
