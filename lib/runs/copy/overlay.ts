import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { blobId } from '../../base/digest.ts';
import { foldersAbove } from '../../base/paths.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

/** What stands at some paths instead. A path with no bytes is deleted. */
export type Edits = ReadonlyMap<string, Buffer | string | undefined>;

interface Overlay {
  readonly under: Snapshot;
  readonly edits: ReadonlyMap<string, Buffer | undefined>;
}

const overlays = new WeakMap<Snapshot, Overlay>();

export const overlayOf = (snapshot: Snapshot): Overlay | undefined => overlays.get(snapshot);

/** A snapshot with some files changed. It is in no commit or folder, so its tests always run in a copy. */
export function overlaid(snapshot: Snapshot, changes: Edits): Snapshot {
  const { under = snapshot, edits: earlier = [] } = overlayOf(snapshot) ?? {};
  const edits = new Map(earlier);
  for (const [path, content] of changes) edits.set(path, typeof content === 'string' ? Buffer.from(content) : content);
  const [files, [anyId]] = [new Map(under.files), under.files.values()];
  for (const [path, bytes] of edits) bytes ? files.set(path, blobId(bytes, anyId)) : files.delete(path);
  const result: Snapshot = {
    kind: 'folder',
    files,
    links: under.links,
    read(paths, budget) {
      const kept = paths.filter((path) => !edits.has(path));
      const rest = under.read(kept, budget).reverse();
      const all = paths.map((path) => edits.get(path) ?? rest.pop());
      return (all.includes(undefined) ? all.slice(0, all.indexOf(undefined)) : all) as Buffer[];
    },
  };
  overlays.set(result, { under, edits });
  return result;
}

/** The edits that make some paths as a snapshot has them. */
export function takenFrom(snapshot: Snapshot, paths: readonly string[]): Edits {
  const present = paths.filter((path) => snapshot.files.has(path));
  const bytes = new Map(snapshot.read(present).map((each, index) => [present[index], each]));
  return new Map(paths.map((path) => [path, bytes.get(path)]));
}

/** A link in a copy may lead into the work tree, so one on the way to a file is taken away and never written through. */
export function writeOverlay(root: string, { edits }: Overlay): void {
  for (const [path, bytes] of edits) {
    const above = foldersAbove(path).filter(Boolean).toReversed();
    const obstacle = above.find(
      (each) => lstatSync(join(root, each), { throwIfNoEntry: false })?.isDirectory() !== true,
    );
    if (obstacle !== undefined) rmSync(join(root, obstacle), { force: true });
    const file = join(root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    rmSync(file, { force: true, recursive: true });
    if (!bytes) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes, { mode: stats?.isFile() ? stats.mode : 0o755 });
  }
}
