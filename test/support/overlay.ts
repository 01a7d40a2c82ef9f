import { blobId } from '../../lib/base/digest.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { ENV } from './repo.ts';

/** The project at a folder, for calling `lib/` directly. */
export const projectAt = (cwd) => openProject({ cwd, env: ENV, terminal: {}, stdout() {}, stderr() {} });

/** A snapshot with some files replaced in memory. `null` deletes one. */
export function overlay(snapshot, changes) {
  const files = new Map(snapshot.files);
  const contents = new Map();
  for (const [path, content] of Object.entries(changes)) {
    if (content === null) files.delete(path);
    else files.set(path, blobId(contents.set(path, Buffer.from(content)).get(path)));
  }
  function read(paths) {
    const stored = snapshot.read(paths.filter((path) => !contents.has(path)));
    return paths.map((path) => contents.get(path) ?? stored.shift());
  }
  return { ...snapshot, files, read };
}
