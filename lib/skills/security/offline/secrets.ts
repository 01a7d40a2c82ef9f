import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { blobId, digest } from '../../../base/digest.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { sample } from '../../../base/output/words.ts';
import { nameOf } from '../../../base/paths.ts';
import { anchorAt, splitLines } from '../../../findings/line-anchor.ts';
import { lstatOrNothing } from '../../../repo/file-id.ts';
import type { Project } from '../../../repo/project.ts';
import { decode, readEach, type Snapshot } from '../../../repo/snapshot.ts';
import { mayHoldSecret } from './secret-hints.ts';

const MAX_FILE_BYTES = 5_000_000;
const ALLOWED_HERE = /secretlint-disable-line|gitleaks:allow/;
const ALLOWED_NEXT = /secretlint-disable-next-line/;

export interface FoundSecret {
  readonly rule: string;
  readonly title: string;
  readonly line: number;
  readonly anchor: string;
  /** Of the secret itself, to know it again in another place. */
  readonly digest: string;
}

export interface FileSecrets {
  readonly secrets: readonly FoundSecret[];
  /** The digests of what a comment says is no secret. */
  readonly allowed?: readonly string[];
  /** Why it was not searched. */
  readonly skipped?: 'binary' | 'large';
}

async function search(project: Project, path: string, bytes: Buffer | undefined): Promise<FileSecrets> {
  if (!bytes) return { secrets: [], skipped: 'large' };
  if (decode(bytes.subarray(0, 8000)).includes('\0')) return { secrets: [], skipped: 'binary' };
  const text = decode(bytes);
  const found = mayHoldSecret(text) ? (await project.schemas.secrets()).findSecrets(text, path) : [];
  if (found.length === 0) return { secrets: [] };
  const lines = splitLines(text);
  const lineAt = lineFinder(text);
  const secrets: FoundSecret[] = [];
  const allowed: string[] = [];
  for (const { rule, title, start, end } of found) {
    const line = lineAt(start);
    const value = digest(text.slice(start, end).replace(/\\[nr]|\s/g, ''));
    if (ALLOWED_HERE.test(lines[line - 1] ?? '') || ALLOWED_NEXT.test(lines[line - 2] ?? '')) allowed.push(value);
    else secrets.push({ rule, title, line, anchor: anchorAt(lines, line), digest: value });
  }
  return { secrets, allowed };
}

/** A staged file that the work tree still holds is read from there, so that a commit as a rule starts no git for it. */
function unchangedOnDisk({ root }: Project, path: string, id: string | undefined): Buffer | undefined {
  const stats = lstatOrNothing(join(root, path));
  const bytes = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(join(root, path)) : undefined;
  return bytes && blobId(bytes, id) === id ? bytes : undefined;
}

/**
 * The secrets in those of the files that the snapshot has. The rules load only for a file that may hold one. The cache
 * has an entry for each file of a project, so for a few files it costs more to load than it saves.
 */
export async function readSecrets(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
  { cached = true } = {},
): Promise<Map<string, FileSecrets>> {
  const shelf = cached ? project.cache.shelf<FileSecrets>('secrets') : new Map<string, FileSecrets>();
  const keyOf = (path: string): string => `${snapshot.files.get(path)}${nameOf(path)}`;
  const present = [...new Set(paths)].filter((path) => snapshot.files.has(path));
  const unseen: string[] = [];
  for (const path of present.filter((each) => shelf.get(keyOf(each)) === undefined)) {
    const bytes = snapshot.kind === 'index' && unchangedOnDisk(project, path, snapshot.files.get(path));
    if (bytes) shelf.set(keyOf(path), await search(project, path, bytes));
    else unseen.push(path);
  }
  for (const [path, bytes] of readEach(snapshot, unseen, MAX_FILE_BYTES))
    shelf.set(keyOf(path), await search(project, path, bytes));
  return new Map(present.map((path) => [path, shelf.get(keyOf(path)) as FileSecrets]));
}

export function describeSkipped(files: ReadonlyMap<string, FileSecrets>): string[] {
  const large = [...files].flatMap(([path, { skipped }]) => (skipped === 'large' ? [path] : []));
  return large.length > 0 ? [`larger than 5 MB, so not searched: ${sample(large)}`] : [];
}
