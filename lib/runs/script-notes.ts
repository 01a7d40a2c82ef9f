import { groupBy, sortedUnique } from '../base/collections.ts';
import { joinPath } from '../base/paths.ts';
import type { Behavior } from '../records/specs.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { builtInRunner } from '../runners/runners.ts';
import { needsBuild } from './build.ts';
import { stepsAround } from './script-steps.ts';
import type { Usage } from './uses.ts';

/** Names what `npm test` would run and troth did not, so that a pass is not taken for that command's. */
export function unrunStepNotes(
  snapshot: Snapshot,
  observations: ReadonlyMap<Behavior, { readonly usage?: Usage | undefined }>,
): string[] {
  const tests = [...observations].flatMap(([{ adapter: name, test }, { usage }]) => {
    const adapter = builtInRunner(name);
    return adapter && test ? [{ adapter, folder: adapter.packageOf(snapshot, test.file), usage }] : [];
  });
  const unrun = [...groupBy(tests, ({ adapter, folder }) => `${adapter.name}\0${folder}`).values()].flatMap((batch) => {
    const { adapter, folder } = batch[0] as (typeof tests)[number];
    const { preparing, others } = stepsAround(snapshot, folder, adapter);
    return batch.some(({ usage }) => needsBuild(preparing, usage)) ? others : [...preparing, ...others];
  });
  return [...groupBy(unrun, ({ folder }) => joinPath(folder, 'package.json'))].map(([manifest, steps]) => {
    const commands = sortedUnique(steps.map(({ command }) => `\`${command}\``));
    return `not run, though the test script of ${manifest} does: ${commands.join(', ')}`;
  });
}
