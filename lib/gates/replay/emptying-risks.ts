import { gained, groupBy } from '../../base/collections.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { languageOf, testsOf } from '../../languages/languages.ts';
import { codeReader, readOutlines } from '../../languages/outlines.ts';
import type { Change } from '../../repo/change.ts';
import { deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { configFinder, isRunnerConfig } from '../../runners/config/configs.ts';
import { rowFiltersOf } from '../../runners/config/filters.ts';
import { guardedFiles } from '../../runners/guarded-files.ts';
import { type Outline, type TestCase, testCases } from '../../syntax/outline.ts';
import { type Lines, openStretches } from '../../syntax/repeats.ts';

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
export type Risk = 'rows' | 'checks';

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

/** Those of some files at the head that have a test which could go empty, and in what ways a test of theirs could. */
export async function emptyingRisks(
  project: Project,
  change: Change,
  reached: readonly string[],
): Promise<{ files: ReadonlyMap<string, Outline>; risksIn(file: string, test: TestCase): Risk[] }> {
  const stretches = await stretchesIn(project, change.head, reached);
  const filtered = await newlyFiltered(project, change, reached);
  const risksIn = (file: string, test: TestCase): Risk[] =>
    risksOf(test, stretches.get(file) ?? [], filtered.has(file));
  const outlines = await readOutlines(project, change.head, new Set([...stretches.keys(), ...filtered]));
  const risky = [...outlines].filter(([file, outline]) =>
    testCases(outline).some((test) => risksIn(file, test).length > 0),
  );
  return { files: new Map(risky), risksIn };
}
