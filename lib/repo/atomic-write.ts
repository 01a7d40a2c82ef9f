import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorMessage, TrothError } from '../base/errors.ts';
import { projectPath } from '../base/paths.ts';
import { encodeOver } from '../base/text.ts';

/** Replaces a file whole or not at all, keeping its mode. Returns false when it already had this content. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): boolean {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    const before = exists ? readFileSync(target) : undefined;
    const bytes = before && typeof content === 'string' ? encodeOver(before, content) : Buffer.from(content);
    if (before?.equals(bytes)) return false;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, bytes);
    const finalMode = mode ?? (exists ? statSync(target).mode : undefined);
    if (finalMode !== undefined) chmodSync(draft, finalMode);
    renameSync(draft, target);
    return true;
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new TrothError(`could not write ${path}: ${errorMessage(error)}`);
  }
}

/** By project root, what the holder of the writers' lock checks before each write. */
export const writeGuards = new Map<string, () => void>();

/** Writes a project path, refusing one that leads out of the project, also by way of a symbolic link. */
export function writeProjectFile(root: string, path: string, content: string | Uint8Array, mode?: number): boolean {
  writeGuards.get(root)?.();
  let existing = join(root, path);
  while (!existsSync(existing)) existing = dirname(existing);
  if (projectPath(root, realpathSync.native(existing)) === undefined) {
    throw new TrothError(`will not write ${path}: it leads outside the project`);
  }
  return writeAtomically(join(root, path), content, mode);
}
