import { blobId } from '../../../lib/base/digest.ts';
import type { Snapshot } from '../../../lib/repo/snapshot.ts';
import { openProject } from '../../support/open-project.ts';
import { ENV } from './repo.ts';

/** The project at a folder, for calling `lib/` directly. */
export const projectAt = (cwd: string) =>
  openProject({ cwd, env: ENV, terminal: { stdout: false, stderr: false }, stdout() {}, stderr() {} });

/** A snapshot with some files replaced in memory. `null` deletes one. */
export function overlay(snapshot: Snapshot, changes: Readonly<Record<string, string | null>>): Snapshot {
  const files = new Map(snapshot.files);
  const contents = new Map<string, Buffer>();
  for (const [path, content] of Object.entries(changes)) {
    if (content === null) files.delete(path);
    else {
      const bytes = Buffer.from(content);
      contents.set(path, bytes);
      files.set(path, blobId(bytes));
    }
  }
  function read(paths: readonly string[]) {
    const stored = snapshot.read(paths.filter((path) => !contents.has(path)));
    return paths.map((path) => contents.get(path) ?? (stored.shift() as Buffer));
  }
  return { ...snapshot, files, read };
}
