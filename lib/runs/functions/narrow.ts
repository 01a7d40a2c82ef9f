import { groupBy } from '../../base/collections.ts';
import { sample } from '../../base/output/words.ts';
import { type Behavior, isUnspecified } from '../../records/specs.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { mayHaveCompany } from '../company.ts';
import { readInputs, type TestFile } from '../inputs.ts';
import { openStoredRuns, type StoredRun } from '../stored-runs.ts';
import { secondsOf } from '../times.ts';
import { editedIn, lostIn, namesOf, uncompiled, vouchesFor } from './holding.ts';

export interface Narrowed {
  /** The keys of the test files for which the change edits nothing that runs. */
  readonly spared: ReadonlySet<string>;
  /** For some of the others, a reason that names the function. */
  readonly reasons: ReadonlyMap<string, string>;
  /** The keys of those for which a function that changed is known to run. */
  readonly struck: ReadonlySet<string>;
}

async function reasonFrom(
  project: Project,
  { base, head, paths }: Change,
  { functions = {} }: StoredRun,
): Promise<string | undefined> {
  for (const path of editedIn(head, functions).filter((each) => paths.has(each))) {
    const lost = await lostIn(project, head, functions, path);
    // The first id is that of the top level, with which all the others change.
    if (lost.length === 0 || functions[path]?.[1].startsWith(lost[0] as string)) continue;
    const names = await namesOf(project, base, path, lost);
    if (names.length > 0) return `${sample([...new Set(names)], 3)} changed in ${path}, and ran for its tests`;
  }
  return undefined;
}

/** Of some tests that a change may affect by its files, finds those for which one stored run fits both its sides. */
export async function narrow(project: Project, change: Change, chosen: readonly Behavior[]): Promise<Narrowed> {
  const { base, head } = change;
  const [now, before] = [await readInputs(project, head, chosen), await readInputs(project, base, chosen)];
  const [atHead, atBase] = [await openStoredRuns(project, head), await openStoredRuns(project, base)];
  const olds = new Map(before.testFiles.map((target) => [target.key, target]));
  const [spared, reasons] = [new Map<TestFile, StoredRun>(), new Map<string, string>()];
  for (const target of now.testFiles) {
    const old = olds.get(target.key);
    const earlier = old ? await atBase.fitting(old) : [];
    // An accepted test that is red blocks every change that reaches it. One that lacked its company stopped short.
    const mayBeRed = target.behaviors.every(isUnspecified) && !mayHaveCompany(target.file, target.adapter.name);
    const isSound = ({ tests }: StoredRun): boolean => mayBeRed || tests.every(({ outcome }) => outcome !== 'failed');
    for (const run of earlier.slice(0, 1).filter(isSound)) if (await atHead.fits(target, run)) spared.set(target, run);
    const reason = earlier[0] && !spared.has(target) && (await reasonFrom(project, change, earlier[0]));
    if (reason) reasons.set(target.key, reason);
  }
  const struck = new Set(reasons.keys());

  const waiting: (readonly [path: string, target: TestFile])[] = [];
  for (const [target, { functions }] of spared)
    for (const path of await uncompiled(project, head, target, functions)) waiting.push([path, target]);
  for (const [path, own] of groupBy(waiting, ([each]) => each)) {
    const shows = (target: TestFile): boolean => target.code.includes(path) && vouchesFor(target, path);
    const cheapest = own
      .map(([, target]) => target)
      .sort((a, b) => secondsOf(project, a.key) - secondsOf(project, b.key));
    // Where the compiler has been asked and has refused, every file that loads it will fail.
    const isShown = now.testFiles.some((target) => !spared.has(target) && shows(target));
    const needed = cheapest[0]?.adapter.compiles ? cheapest : isShown ? [] : [cheapest.find(shows) ?? cheapest[0]];
    for (const target of needed as TestFile[]) {
      spared.delete(target);
      reasons.set(target.key, `${path} changed, and this run shows whether it compiles`);
    }
  }
  for (const [target, run] of spared) atHead.noteUsage(target, run);
  return { spared: new Set([...spared.keys()].map(({ key }) => key)), reasons, struck };
}
