import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isTrackingFile } from '../../records/tracking.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

/** Reads the tracking files now, and gives the means to put those among some paths back as they were. */
export function saveMarkers({ root }: Project, workTree: Snapshot): (paths: Iterable<string>) => void {
  const files = [...workTree.files.keys()].filter(isTrackingFile);
  const saved = new Map(workTree.read(files).map((bytes, at) => [files[at], bytes]));
  return (paths) => {
    for (const path of [...paths].filter(isTrackingFile)) {
      const bytes = saved.get(path);
      if (bytes) writeAtomically(join(root, path), bytes);
      else rmSync(join(root, path), { force: true });
    }
  };
}
