import { gained, groupBy } from '../base/collections.ts';
import { joinPath } from '../base/paths.ts';
import { type GuaranteeChange, type GuaranteeChanges, withLosses } from '../guarantees/changes.ts';
import { guardedTestsIn } from '../guarantees/unspecified.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Runner } from '../runners/runner.ts';
import { type Step, scriptLoss, stepsAround } from '../runs/script-steps.ts';

/** No run shows what the test script or a config stops doing where troth does not start the runner, so they are read. */
export async function withScriptLosses(
  project: Project,
  { base, head }: Change,
  read: GuaranteeChanges,
  runner: Runner,
  files: readonly string[],
): Promise<GuaranteeChanges> {
  const { command, reach } = runner.lastResort as NonNullable<Runner['lastResort']>;
  const [{ reachOf }, { lineDiff }] = [await reach(), await project.schemas.patch()];
  const free = new Map(read.free.map((each) => [each.behavior.id, each]));
  const losses: GuaranteeChange[] = [];
  for (const [folder, own] of groupBy(files, (file) => runner.packageOf(base, file))) {
    const stepAt = (snapshot: Snapshot) => stepsAround(snapshot, folder, { ...runner, command }).runner;
    const reachAt = (snapshot: Snapshot, step: Step | undefined) =>
      reachOf({ project, snapshot, folder: step?.folder ?? folder }, runner, step?.command ?? '');
    const [old, current] = [stepAt(base), stepAt(head)];
    if (!old || !command.test(old.command)) continue;
    const [before, after] = [await reachAt(base, old), await reachAt(head, current)];
    const [filter] = gained(before.filters, after.filters);
    const isOfConfig = old.command === current?.command;
    const what = isOfConfig ? "its runner's config" : 'the test script';
    const ofAll = scriptLoss([base, old], [head, current]) ?? (filter && `${what} now has \`${filter}\``);
    const named = new Map(own.filter(before.names).map((file) => [file, runner.name]));
    for (const behavior of await guardedTestsIn(project, base, named)) {
      const successor = free.get(behavior.id)?.successor ?? behavior;
      const isNamed = after.names(successor.test?.file as string);
      const isMoved = successor.test?.file !== behavior.test?.file;
      const evidence = ofAll || (!isNamed && `${isMoved ? 'the test script' : what} no longer names its file`);
      if (!evidence) continue;
      const file = (isOfConfig && after.file) || joinPath(old.folder, 'package.json');
      const lines = async () => lineDiff([old.command], current ? [current.command] : []);
      const about = { behavior, successor, file, lines, causes: [file], evidence };
      losses.push({ ...about, verdict: 'weaker', rule: 'test-changed', message: 'its harness changed' });
    }
  }
  return withLosses(read, losses);
}
