import { groupBy, memoize, once } from '../base/collections.ts';
import { languageOf } from '../languages/languages.ts';
import { isNamedAsTest, isTestCode, mayHoldTests } from '../languages/test-files.ts';
import { inputsKey } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, isUnspecified, loadSpecs, unspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { rememberByReads } from '../repo/remember-reads.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { mainTestFiles } from '../runners/guarded-files.ts';
import { reachedByChange } from './reach.ts';
import { hasBlocked } from './standings.ts';
import type { Blindness } from './unrecorded.ts';
import { isTouched, latestUsage, loadStamp, readableMatcher, usageStamp } from './uses.ts';

/** What is known of a test file before it runs. `stamp` is a digest of all that it loads. */
type Row = readonly [file: string, adapter: string, stamp: string, blindness: Blindness];

/** Some tests, each with the row of its file. For the guarded files of a change's head, each file is one behavior. */
export type Suite = ReadonlyMap<Behavior, Row>;

export interface Selection {
  /** The tests that the change may affect, each with the reason. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  /** Those among them that were chosen only because what they read is unknown, and why it is. */
  readonly widened: ReadonlyMap<Behavior, string>;
  /** Those that load a changed file, but run nothing of what changed in it. */
  readonly spared: ReadonlySet<Behavior>;
  /** Those for which a function that changed is known to run. */
  readonly struck?: ReadonlySet<Behavior>;
}

export const keyOf = ({ adapter, test }: Behavior): string => inputsKey(adapter, test?.file);

/** Documents and the files that `troth init` writes, in the places where they are not a program's data. */
export const PROSE =
  /^(?:[^/]*|docs?\/.*|\.[^/]+\/.*)\.(?:mdx?|markdown|rst|adoc)$|(?:^|\/)(?:readme|changelog|licen[cs]e)(?:\.(?:md|rst|txt))?$|^\.(?:github|husky|troth)\//i;

async function readRows(project: Project, snapshot: Snapshot, tests: readonly Behavior[]): Promise<Row[]> {
  const inputs = await (await import('./inputs.ts')).readInputs(project, snapshot, tests);
  const blindnessOf = await (await import('./unrecorded.ts')).blindnessFinder(project, snapshot, inputs);
  return inputs.testFiles.map((target) => [
    target.file,
    target.adapter.name,
    loadStamp(snapshot, target),
    blindnessOf(target),
  ]);
}

export async function guardedSuite(project: Project, { base, head }: Change): Promise<Suite> {
  const guarded = await mainTestFiles(project, head, [base, head]);
  if (guarded.size === 0) return new Map();
  const memory = { shelf: project.cache.shelf<never>('guarded-suite'), key: JSON.stringify([...guarded]) };
  const rows = await rememberByReads<Row[]>(memory, head, async (snapshot) => {
    const { behaviors } = await loadSpecs(project, snapshot);
    const linked = behaviors.filter(isRunnable);
    // A spec knows better than detection which runner a file is for.
    const adapters = new Map(linked.map(({ test, adapter }) => [test?.file, adapter]));
    const namedWhole = new Set(behaviors.flatMap(({ test }) => (test && !test.fragment ? test.file : [])));
    const wholes = [...guarded]
      .filter(([file]) => !namedWhole.has(file))
      .map(([file, adapter]) => unspecified(adapters.get(file) ?? adapter, file));
    return readRows(project, snapshot, wholes);
  });
  return new Map(rows.map((row) => [unspecified(row[1], row[0]), row]));
}

/** A behavior whose file is gone, or whose adapter is unknown, is taken to read anything. */
export async function rowsFor(project: Project, head: Snapshot, behaviors: readonly Behavior[]): Promise<Suite> {
  if (behaviors.length === 0) return new Map();
  const memory = {
    shelf: project.cache.shelf<never>('guarded-suite'),
    key: [...new Set(behaviors.map(keyOf))].join('\0'),
  };
  const rows = await rememberByReads<Row[]>(memory, head, (snapshot) => readRows(project, snapshot, behaviors));
  const byKey = new Map(rows.map((row) => [inputsKey(row[1], row[0]), row]));
  return new Map(behaviors.map((each) => [each, byKey.get(keyOf(each)) ?? [each.test?.file ?? '', '', '', 'none']]));
}

async function changesRuns(project: Project, { base, head, paths }: Change): Promise<boolean> {
  if (!paths.has(SETTINGS_FILE)) return false;
  const [before, after] = [await readSettingsOrNone(project, base), await readSettingsOrNone(project, head)];
  const [old, now] = [before, after].map(({ runners, tests }) =>
    JSON.stringify([runners, { ...tests, budget: undefined }]),
  );
  return old !== now;
}

/**
 * Chooses whole files, so that a change which affects none reads no outline. Imports are worked out afresh, and what a
 * file was seen to use adds to them. Only then may a stored run show that none of the changed code runs.
 */
export async function selectFiles(project: Project, change: Change, suite: Suite): Promise<Selection> {
  const { head, paths } = change;
  const [reasons, widened, spared] = [new Map<Behavior, string>(), new Map<Behavior, string>(), new Set<Behavior>()];
  if (suite.size === 0 || paths.size === 0) return { reasons, widened, spared };
  const byFile = groupBy(suite.keys(), keyOf);
  const reached = await reachedByChange(project, change, [...suite.keys()]);
  const hasNewSettings = await changesRuns(project, change);
  const readable = [...paths].filter(await readableMatcher(project, head));
  const isTestEdit = [...paths].some((path) => isNamedAsTest(path) || isTestCode(path));
  const spills = isTestEdit ? await (await import('./spills.ts')).changedSpills(project, change) : [];
  const touches = memoize((use: string) => isTouched(change, use));
  const suspects = once((): Record<Blindness, string | undefined> => {
    // Where only some behaviors are asked about, the other test files are known by their names.
    const isWhole = [...suite.keys()].every(isUnspecified);
    const files = new Set([...suite.values()].map(([file]) => file));
    for (const path of mayHoldTests(project, head, readable.filter(languageOf))) files.delete(path);
    const isTests = (path: string): boolean =>
      files.has(path) || ((!head.files.has(path) || !isWhole) && isNamedAsTest(path));
    const rest = readable.filter((path) => !isTests(path) && (!PROSE.test(path) || isTestCode(path)));
    return { none: readable[0], prose: rest[0], source: rest.find((path) => !languageOf(path)) };
  });

  for (const [key, tests] of byFile) {
    const [[, adapter, stamp, blindness], usage] = [
      suite.get(tests[0] as Behavior) as Row,
      latestUsage(project).get(key),
    ];
    const touched = usage?.uses.find(touches);
    const spill = spills.find((each) => each.adapter === adapter);
    const sure =
      reached.get(tests[0] as Behavior) ||
      (touched && `${touched} changed, which its test used when it last ran`) ||
      (spill && `${spill.file} changed what it does as it loads, which lasts for every test of the process`) ||
      (hasNewSettings && 'the settings changed');
    const unobserved = !sure && readable.length > 0 && usage?.unobserved;
    const isKnown = (): boolean =>
      !!usage && !hasBlocked(project, key) && usage.stamp === usageStamp(head, stamp, usage);
    const suspect = !sure && readable.length > 0 && !isKnown() && suspects()[blindness];
    const reason =
      sure ||
      (unobserved && `${readable[0]} changed, and its test ${unobserved}, so it might read that`) ||
      (suspect && `${suspect} changed, and no run here has shown what its tests read`);
    for (const test of tests) {
      if (reason) reasons.set(test, reason);
      if (unobserved) widened.set(test, unobserved);
    }
  }

  const open = [...reasons.keys()].filter(
    (test) => latestUsage(project).get(keyOf(test)) && !hasBlocked(project, keyOf(test)),
  );
  if (open.length === 0 || hasNewSettings) return { reasons, widened, spared };
  const narrowed = await (await import('./functions/narrow.ts')).narrow(project, change, open);
  for (const test of open) {
    const named = narrowed.reasons.get(keyOf(test));
    if (named) reasons.set(test, named);
    if (narrowed.spared.has(keyOf(test))) spared.add(test);
    if (named || spared.has(test)) widened.delete(test);
    if (spared.has(test)) reasons.delete(test);
  }
  return { reasons, widened, spared, struck: new Set(open.filter((test) => narrowed.struck.has(keyOf(test)))) };
}
