import { memoize, once, sortedUnique } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { languageOf } from '../languages/languages.ts';
import { isNamedAsTest, isTestCode } from '../languages/test-files.ts';
import { inputsKey, readTestInputs } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, loadSpecs, unspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { rememberByReads } from '../repo/remember-reads.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { mainTestFiles } from '../runners/guarded-files.ts';
import { reachedByChange } from './reach.ts';
import type { Selection } from './select.ts';
import type { Blindness } from './unrecorded.ts';
import { isTouched, readableMatcher, sealOf, type Usage } from './uses.ts';

/** What is known of a test file before it runs. `stamp` is a digest of all that it loads. */
type Row = readonly [file: string, adapter: string, stamp: string, blindness: Blindness];

/** The guarded test files of a change's head, each as one behavior. */
export type Suite = ReadonlyMap<Behavior, Row>;

/** What a file used when the gate last ran it here. */
interface FileRecord extends Usage {
  /** A pull or a checkout can change what a file reads, so the record holds only for the code that it was made of. */
  readonly stamp: string;
  /** It blocked the change, `together` only when other files ran with it. */
  readonly blocked?: 'alone' | 'together' | undefined;
}

const recordsOf = ({ cache }: Project) => cache.shelf<FileRecord>('test-file-usage');
const keyOf = ({ adapter, id }: Behavior): string => inputsKey(adapter, id);
const stampOf = ([, , stamp]: Row, { files }: Snapshot, { uses }: Usage): string =>
  uses.length === 0 ? stamp : digest([stamp, ...uses.map((use) => languageOf(use) && files.get(use))].join());

/** Documents and the files that `troth init` writes, in the places where they are not a program's data. */
export const PROSE =
  /^(?:[^/]*|docs?\/.*|\.[^/]+\/.*)\.(?:mdx?|markdown|rst|adoc)$|(?:^|\/)(?:readme|changelog|licen[cs]e)(?:\.(?:md|rst|txt))?$|^\.(?:github|husky|troth)\//i;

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
    const inputs = await (await import('./inputs.ts')).readInputs(project, snapshot, wholes);
    const blindnessOf = await (await import('./unrecorded.ts')).blindnessFinder(project, snapshot, inputs);
    return inputs.testFiles.map((target) => {
      const ids = sortedUnique([...target.code, ...target.configuration]).map((path) => snapshot.files.get(path));
      return [target.file, target.adapter.name, digest(ids.join()).slice(0, 12), blindnessOf(target)];
    });
  });
  return new Map(rows.map((row) => [unspecified(row[1], row[0]), row]));
}

async function changesRuns(project: Project, { base, head, paths }: Change): Promise<boolean> {
  if (!paths.has(SETTINGS_FILE)) return false;
  const [before, after] = [await readSettingsOrNone(project, base), await readSettingsOrNone(project, head)];
  return JSON.stringify([before.runners, before.tests]) !== JSON.stringify([after.runners, after.tests]);
}

/** Chooses whole files, so that a change which affects none reads no outline. */
export async function selectFiles(project: Project, change: Change, suite: Suite): Promise<Selection> {
  const { base, head, paths } = change;
  const reasons = new Map<Behavior, string>();
  const widened = new Map<Behavior, string>();
  if (suite.size === 0 || paths.size === 0) return { reasons, widened };
  const reached = await reachedByChange(project, change, [...suite.keys()]);
  const [stored, storedBefore] = [await readTestInputs(project, head), await readTestInputs(project, base)];
  const hasNewSettings = await changesRuns(project, change);
  const readable = [...paths].filter(await readableMatcher(project, head));
  const touches = memoize((use: string) => isTouched(change, use));
  const suspects = once((): Record<Blindness, string | undefined> => {
    const files = new Set([...suite.keys()].map(({ id }) => id));
    const isTests = (path: string): boolean => files.has(path) || (!head.files.has(path) && isNamedAsTest(path));
    const rest = readable.filter((path) => !isTests(path) && (!PROSE.test(path) || isTestCode(path)));
    return { none: readable[0], prose: rest[0], source: rest.find((path) => !languageOf(path)) };
  });

  for (const [whole, row] of suite) {
    const key = keyOf(whole);
    const [own, shared] = [recordsOf(project).get(key), stored.inputs[key]];
    const usages = [own, shared, storedBefore.inputs[key]].filter((usage) => usage !== undefined);
    const touched = usages.flatMap(({ uses }) => uses).find(touches);
    const reason =
      reached.get(whole) ||
      (touched && `${touched} changed, which its test used when it last ran`) ||
      (hasNewSettings && 'the settings changed');
    if (reason) reasons.set(whole, reason);
    if (reason || readable.length === 0) continue;
    const unobserved = usages.find((usage) => usage.unobserved)?.unobserved;
    const isKnown = own?.blocked
      ? false
      : (own && own.stamp === stampOf(row, head, own)) || (shared && shared.seal === sealOf(key, shared));
    const suspect = !isKnown && suspects()[row[3]];
    if (unobserved) {
      reasons.set(whole, `${readable[0]} changed, and its test ${unobserved}, so it might read that`);
      widened.set(whole, unobserved);
    } else if (suspect) reasons.set(whole, `${suspect} changed, and no run here has shown what its tests read`);
  }
  return { reasons, widened };
}

/** Whether one of the files last failed only beside others, whose stored passes would now leave it to run alone. */
export const needsCompany = (project: Project, files: Iterable<Behavior>): boolean =>
  [...files].some((whole) => recordsOf(project).get(keyOf(whole))?.blocked === 'together');

export function recordUsage(
  project: Project,
  head: Snapshot,
  [whole, row]: readonly [Behavior, Row],
  usage: Usage,
  blocked: FileRecord['blocked'],
): void {
  const record = { uses: usage.uses, unobserved: usage.unobserved, stamp: stampOf(row, head, usage), blocked };
  const records = recordsOf(project);
  if (JSON.stringify(records.get(keyOf(whole))) !== JSON.stringify(record)) records.set(keyOf(whole), record);
}
