import { gained, groupBy } from '../../base/collections.ts';
import { folderOf, isWithin, nameOf } from '../../base/paths.ts';
import { type GuaranteeChange, needsRecord } from '../../guarantees/changes.ts';
import { testsOf } from '../../languages/languages.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { configFinder, flagEntries } from '../../runners/config/configs.ts';
import { neverFailsBy } from '../../runners/config/filters.ts';
import { builtInRunner } from '../../runners/runners.ts';
import { commandsIn } from '../../runners/shared/shell-words.ts';
import { observe } from '../../runs/observe.ts';
import { forMix } from '../../runs/replay/aside.ts';
import { diffOfFiles } from '../../runs/replay/sides.ts';
import { type Spoiler, withFailingChecks, withWarnings, withWrongSnapshots } from '../../runs/replay/spoil.ts';
import { type Step, scriptLoss, stepsAround } from '../../runs/script-steps.ts';
import { fileOf, type Trial } from './trial.ts';

/** For each runner, harness change and way to fail. */
const MAX_FILES = 10;

const WAYS: readonly (readonly [Spoiler, string])[] = [
  [withFailingChecks, 'a test that was made to fail'],
  [withWrongSnapshots, 'a test whose snapshot was made wrong'],
  [withWarnings, 'a test that was made to warn'],
];

/** Few harnesses fail on a warning and few edits bear on that, so the others are spared two runs. */
const STRICT = /(filterwarnings|simplefilter|PYTHONWARNINGS).{0,400}error|-W[ "',]*error/s;
const CONFIG = /\.(ini|toml|cfg)$/;
const OF_WARNINGS = /^[-+].*(warn|error|ignore|default|always|once|module|-W)/im;

/** The tests that fail when they are spoiled under the base's harness, and not under the head's. */
async function swallowed(trial: Trial, spoil: Spoiler, tests: readonly Behavior[], diff: string): Promise<Behavior[]> {
  const { sides, base, successorOf } = trial;
  const project = forMix(trial.project);
  const now = await spoil(project, sides.change.head, tests.map(successorOf));
  // A harness may single out a test, and then names it or its file.
  const isNamed = (test: Behavior): boolean =>
    diff.includes(test.title) || diff.includes(nameOf(fileOf(test)).split('.')[0] as string);
  const files = [...new Set([...now.tests.filter(isNamed), ...now.tests].map(fileOf))].slice(0, MAX_FILES);
  const tried = now.tests.filter((test) => files.includes(fileOf(test)));
  const atHead = await observe(project, now.snapshot, tried, 'unseen');
  const unfailed = tests.filter((test) => /^(passed|skipped)$/.test(atHead.get(successorOf(test))?.verdict ?? ''));
  const old = await spoil(project, base, unfailed);
  const atBase = await observe(project, old.snapshot, old.tests, 'unseen');
  const failed = await trial.greenAtBase(
    old.tests.filter((test) => atBase.get(test)?.own?.some(({ outcome }) => outcome === 'failed')),
  );
  // A test that is skipped whether or not it would fail is left out, which is told in another way.
  const skipped = failed.filter((test) => atHead.get(successorOf(test))?.verdict === 'skipped');
  const unspoiled = await trial.atHead(skipped);
  return failed.filter((test) => !skipped.includes(test) || unspoiled(test)?.verdict === 'passed');
}

/** The keys, and the flags of the step that starts a test's runner, with which that succeeds whatever its tests do. */
async function mufflersOf(project: Project, snapshot: Snapshot, test: Behavior, step?: Step): Promise<string[]> {
  const { config, command } = builtInRunner(test.adapter) ?? {};
  if (!config) return [];
  const configs = await (await configFinder(project, snapshot))(test.adapter, fileOf(test));
  return [
    ...configs.flatMap(({ entries }) => entries.filter((entry) => entry.project === undefined)),
    ...commandsIn(step?.command ?? '', command).flatMap((words) => flagEntries(config, words, 1)),
  ].flatMap((entry) => (neverFailsBy(config, entry) ? entry.name : []));
}

/** Why the project's own command can no longer fail. troth starts a runner by itself, so no run shows that. */
async function commandLoss({ project, base, sides }: Trial, test: Behavior): Promise<string | undefined> {
  const [adapter, { head }] = [builtInRunner(test.adapter), sides.change];
  if (!adapter) return undefined;
  const stepAt = (snapshot: Snapshot) =>
    stepsAround(snapshot, adapter.packageOf(snapshot, fileOf(test)), adapter).runner;
  const [old, current] = [stepAt(base), stepAt(head)];
  const loss = scriptLoss([base, old], [head, current]);
  if (loss) return loss;
  const [muffler] = gained(await mufflersOf(project, base, test, old), await mufflersOf(project, head, test, current));
  return muffler && `with \`${muffler}\`, the runner succeeds whatever its tests do`;
}

/** Nor does any show what a build makes of a failure. */
async function comesToIgnore({ project, base, sides }: Trial, test: Behavior): Promise<boolean> {
  const build = await builtInRunner(test.adapter)?.buildFiles?.load(project);
  const ignores = async (snapshot: Snapshot) => !!(await build?.ignoresFailures?.(snapshot, fileOf(test)));
  return (await ignores(sides.change.head)) && !(await ignores(base));
}

function mayMuteWarnings(
  { base }: Trial,
  test: Behavior,
  harness: readonly string[],
  diff: readonly string[],
): boolean {
  if (!testsOf(fileOf(test)).warning || !OF_WARNINGS.test(diff.join('\n'))) return false;
  // One file may overrule what another asks for.
  const configs = [...base.files.keys()].filter((path) => CONFIG.test(path) && isWithin(fileOf(test), folderOf(path)));
  return [...harness, ...configs].some((path) => STRICT.test(readText(base, path) ?? ''));
}

/** A changed harness must still let a failing test fail. All that one change lets through is told in the same words. */
export async function harnessChanges(trial: Trial): Promise<GuaranteeChange[]> {
  const { project, sides, read, causes } = trial;
  const harnessOf = (test: Behavior): readonly string[] => causes.get(fileOf(test))?.harness ?? [];
  const reached = trial.guarded.filter((each) => harnessOf(each).length > 0);
  const changes: GuaranteeChange[] = [];
  for (const guarded of groupBy(reached, (each) => [each.adapter, ...harnessOf(each)].join('\0')).values()) {
    const harness = harnessOf(guarded[0] as Behavior);
    const tests = (await trial.testsIn(guarded)).filter(({ id }) => read.get(id)?.verdict !== 'removed');
    const diff = await diffOfFiles(project, sides, harness);
    let how = await commandLoss(trial, guarded[0] as Behavior);
    let found = how ? tests : [];
    const ignored: Behavior[] = [];
    for (const test of found.length > 0 ? [] : tests) if (await comesToIgnore(trial, test)) ignored.push(test);
    if (ignored.length > 0) [found, how] = [ignored, 'the build now passes although a test fails'];
    for (const [spoil, what] of WAYS) {
      if (found.length > 0) break;
      if (spoil === withWarnings && !mayMuteWarnings(trial, guarded[0] as Behavior, harness, diff)) continue;
      // A test that was edited may have given up its snapshot, which reading judges.
      const kept = spoil === withWrongSnapshots ? tests.filter((test) => !sides.tests.includes(fileOf(test))) : tests;
      found = await swallowed(trial, spoil, kept, diff.join('\n'));
      const extent = new Set(kept.map(fileOf)).size > MAX_FILES ? `; only ${MAX_FILES} files were tried` : '';
      how = `${what} failed under the old one, and does not under the new one${extent}`;
    }
    const shared = {
      verdict: 'weaker',
      rule: 'test-changed',
      message: 'its harness changed',
      evidence: `The harness lets a failure through: ${how}`,
      file: harness[0] as string,
      lines: async () => diff,
      causes: harness,
    } as const;
    for (const behavior of found) {
      // The harness must not hide an edit to the test itself.
      const own = read.get(behavior.id);
      const excerpts = own && needsRecord(own) ? own.excerpts : undefined;
      changes.push({ ...shared, behavior, successor: trial.successorOf(behavior), excerpts });
    }
  }
  return changes;
}
