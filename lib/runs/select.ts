import { isMarkdown } from '../base/paths.ts';
import { readDoubts } from '../records/behavior-file.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { rowsFor, type Selection, selectFiles } from './select-files.ts';

function recordReason(behavior: Behavior, old: Behavior | undefined): string | undefined {
  if (old?.state !== behavior.state) return `it is newly ${behavior.state}`;
  const isSame = old.locator === behavior.locator && old.adapter === behavior.adapter && old.entry === behavior.entry;
  return isSame ? undefined : 'its locator, adapter or entry changed';
}

/** A test that exercised no project file has no fingerprint, but what it uses is as well known as any other's. */
function coverageReason(doubt: string | undefined, oldDoubt: string | undefined): string | undefined {
  if (doubt === 'test-failed' || oldDoubt === 'test-failed') return 'its test was red';
  return doubt === '' || doubt === 'no-coverage' ? undefined : 'its coverage is unknown';
}

/** Chooses a behavior with its test file, and whenever its record changed or its test is in doubt. */
export async function selectBehaviors(
  project: Project,
  change: Change,
  behaviors: readonly Behavior[],
): Promise<Selection> {
  const { base, head, paths } = change;
  const byFile = await selectFiles(
    project,
    change,
    paths.size > 0 ? await rowsFor(project, head, behaviors) : new Map(),
  );
  if (behaviors.length === 0) return byFile;
  const changesSpecs = [...paths].some((path) => isMarkdown(path) && /(^|\/)specs\//.test(path));
  const before = changesSpecs && new Map((await loadSpecs(project, base)).behaviors.map((old) => [old.id, old]));
  const [{ doubts }, old] = [await readDoubts(project, head), await readDoubts(project, base)];
  const [reasons, widened] = [new Map<Behavior, string>(), new Map<Behavior, string>()];
  for (const behavior of behaviors) {
    const [ofRecord, ofFile] = [
      before && recordReason(behavior, before.get(behavior.id)),
      byFile.reasons.get(behavior),
    ];
    const [doubt, why] = [coverageReason(doubts[behavior.id], old.doubts[behavior.id]), byFile.widened.get(behavior)];
    const reason = ofRecord || (why ? (doubt ?? ofFile) : (ofFile ?? doubt));
    if (reason) reasons.set(behavior, reason);
    if (why && reason === ofFile) widened.set(behavior, why);
  }
  return { reasons, widened, spared: byFile.spared };
}
