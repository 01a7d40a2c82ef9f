// Taking troth out of a file cannot show that it had no last line end, or an empty list of hooks. Such a file's bytes are
// noted in the git directory.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { decodeForEdit, encodeOver, parseJson } from '../../base/text.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import { requireParsed } from '../../repo/derive.ts';
import type { Repository } from '../../repo/git/git.ts';
import type { Project } from '../../repo/project.ts';
import { withoutBlock } from './block.ts';

/** A file with troth's part taken out. */
export async function stripped(project: Project, path: string, bytes: Buffer): Promise<Buffer> {
  if (!bytes.includes('troth') && !bytes.includes(0)) return bytes;
  if (path.endsWith('.md')) return withoutBlock(bytes);
  const { withoutTroth } = await project.schemas['agent-settings']();
  return encodeOver(bytes, requireParsed(path, withoutTroth(path, decodeForEdit(path, bytes))));
}

const noteFile = ({ gitDir, prefix }: Repository, path: string): string =>
  join(gitDir, 'troth', 'originals', digest(prefix + path));

export async function noteOriginal(project: Project, path: string, before: Buffer, after: Buffer): Promise<void> {
  if (!project.repository || !(await stripped(project, path, before)).equals(before)) return;
  const rest = await stripped(project, path, after);
  if (rest.length === 0 || !rest.equals(before))
    writeAtomically(
      noteFile(project.repository, path),
      JSON.stringify([digest(rest), before.toString('base64')]),
      0o600,
    );
}

/** The noted bytes of a file, if nothing but troth's part has changed since. */
export function originalOf(repository: Repository, path: string, rest: Buffer): Buffer | undefined {
  const file = noteFile(repository, path);
  const note = existsSync(file) ? parseJson(readFileSync(file, 'utf8')) : undefined;
  return Array.isArray(note) && note[0] === digest(rest) ? Buffer.from(String(note[1]), 'base64') : undefined;
}
