import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { withLineFeeds } from '../../base/line-ends.ts';
import { isTrackingFile } from '../../records/tracking.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { LEDGER_FILE } from '../../skills/security/ledger.ts';

/**
 * The uncommitted files that say only how far troth has got. The security ledger is one if nothing but its scanned
 * commit differs, unless a worker made that scan, which would otherwise be paid for again.
 */
export function markersOf({ base, head, paths }: Change, hasWorker: boolean): string[] {
  const findingsIn = (snapshot: Snapshot): string =>
    withLineFeeds(readText(snapshot, LEDGER_FILE) ?? '').replace(/^ *"scanned_commit": .*\n/m, '');
  return [...paths].filter((path) =>
    path === LEDGER_FILE ? !hasWorker && findingsIn(base) === findingsIn(head) : isTrackingFile(path),
  );
}

/** Reads the files that may become markers now, and gives the means to put some of them back as they were. */
export function saveMarkers({ root }: Project, workTree: Snapshot): (markers: readonly string[]) => void {
  const files = [...workTree.files.keys()].filter((path) => path === LEDGER_FILE || isTrackingFile(path));
  const saved = new Map(workTree.read(files).map((bytes, at) => [files[at], bytes]));
  return (markers) => {
    for (const path of markers) {
      const bytes = saved.get(path);
      if (bytes) writeAtomically(join(root, path), bytes);
      else rmSync(join(root, path), { force: true });
    }
  };
}
