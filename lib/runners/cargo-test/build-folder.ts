import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { joinPath } from '../../base/paths.ts';
import type { Crates } from '../../languages/rust/crates/crates.ts';
import type { Package } from '../../languages/rust/crates/packages.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import { filesUnder, type Snapshot } from '../../repo/snapshot.ts';
import type { Batch } from '../runner.ts';

// cargo takes a build for fresh if no source is newer, and knows a crate by its place in its workspace. So two trees
// never share a folder, and a file that changed without its time showing it has its package built again.

export interface BuildFolder {
  readonly path: string;
  /** The packages whose last build may be of other sources, though cargo cannot tell. */
  readonly stale: readonly Package[];
  /** To be called once cargo has built, or failed to. */
  close(): void;
}

/** When the last run ended, and each file's content and time of change as it started. */
interface Seen {
  readonly ended: number;
  readonly files: Readonly<Record<string, string>>;
}

/** A file that is written gets both of its times at once. One that is moved, unpacked or restored keeps an older one. */
const SLACK_MS = 1000;

function readSeen(path: string): Seen {
  try {
    const { ended, files } = JSON.parse(readFileSync(path, 'utf8'));
    return { ended: Number(ended), files: { ...files } };
  } catch {
    return { ended: 0, files: {} };
  }
}

/** In the work tree it is the project's own `target`, if there is one and git ignores it, so that nothing is built twice. */
export function openBuildFolder(
  batch: Batch,
  snapshot: Snapshot,
  crates: Crates,
  packages: readonly Package[],
  inputs: readonly string[],
): BuildFolder {
  const [{ workspace }, built] = [packages[0] as Package, [...new Set(packages.flatMap(crates.neededBy))]];
  const [home, kept] = [
    join(batch.root, workspace),
    join(batch.kept(), `cargo-${digest(join(batch.root, workspace)).slice(0, 12)}`),
  ];
  const isOwn =
    batch.root === batch.project.root &&
    existsSync(join(home, 'target')) &&
    filesUnder(snapshot, joinPath(workspace, 'target')).length === 0;
  const path = isOwn ? join(home, 'target') : join(kept, 'target');
  mkdirSync(kept, { recursive: true });
  // Without the lockfile of the last run, each run in a copy would ask the registry again.
  const [lock, keptLock] = [join(home, 'Cargo.lock'), join(kept, 'Cargo.lock')];
  const makesLock = batch.root !== batch.project.root && !existsSync(lock);
  if (makesLock && existsSync(keptLock)) copyFileSync(keptLock, lock);

  const record = join(kept, isOwn ? 'seen-in-place.json' : 'seen.json');
  const [seen, files, stale] = [readSeen(record), {} as Record<string, string>, new Set<Package>()];
  for (const file of inputs) {
    const { ctimeMs = 0, mtimeMs = 0 } = statSync(join(batch.root, file), { throwIfNoEntry: false }) ?? {};
    files[file] = `${snapshot.files.get(file)} ${ctimeMs}`;
    const isUntold = files[file] !== seen.files[file] && (mtimeMs < ctimeMs - SLACK_MS || mtimeMs <= seen.ended);
    if (!isUntold || !existsSync(path)) continue;
    // Any package may include a file that lies in none of them.
    const owners = [crates.packageAround(file), ...crates.membershipsOf(file).map(({ target }) => target.owner)];
    const known = built.filter((each) => owners.includes(each));
    for (const owner of known.length > 0 || /(^|\/)Cargo\.(toml|lock)$/.test(file) ? known : built) stale.add(owner);
  }
  return {
    path,
    stale: [...stale],
    close() {
      if (makesLock && existsSync(lock)) copyFileSync(lock, keptLock);
      writeAtomically(record, JSON.stringify({ ended: Date.now(), files: { ...seen.files, ...files } }));
    },
  };
}
