import { gained, groupBy } from '../../base/collections.ts';
import { joinPath } from '../../base/paths.ts';
import { type GuaranteeChange, type GuaranteeChanges, withLosses } from '../../guarantees/changes.ts';
import { guardedTestsIn } from '../../guarantees/unspecified.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Runner } from '../../runners/runner.ts';
import { type Step, scriptLoss, stepsAround } from '../../runs/script-steps.ts';

/** No run shows what the test script stops doing where troth does not start the runner, so the script is read. */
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
      reachOf(step?.command ?? '', command, step?.folder ?? folder, [...snapshot.files.keys()]);
    const [old, current] = [stepAt(base), stepAt(head)];
    if (!old || !command.test(old.command)) continue;
    const [before, after] = [reachAt(base, old), reachAt(head, current)];
    const [filter] = gained(before.filters, after.filters);
    const ofAll = scriptLoss([base, old], [head, current]) ?? (filter && `the test script now has \`${filter}\``);
    const named = new Map(own.filter(before.names).map((file) => [file, runner.name]));
    for (const behavior of await guardedTestsIn(project, base, named)) {
      const successor = free.get(behavior.id)?.successor ?? behavior;
      const isNamed = after.names(successor.test?.file as string);
      const evidence = ofAll || (!isNamed && 'the test script no longer names its file');
      if (!evidence) continue;
      const file = joinPath(old.folder, 'package.json');
      const lines = async () => lineDiff([old.command], current ? [current.command] : []);
      const about = { behavior, successor, file, lines, causes: [file], evidence };
      losses.push({ ...about, verdict: 'weaker', rule: 'test-changed', message: 'its harness changed' });
    }
  }
  return withLosses(read, losses);
}
