import { lineFinder } from '../../graph/tokens.ts';
import { sample } from '../../output/words.ts';
import { nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import { digest } from '../../store/digest.ts';
import { decode, type Snapshot } from '../../store/snapshot.ts';
import { anchorAt, splitLines } from '../anchor.ts';

const MAX_FILE_BYTES = 5_000_000;
/** Few, since a file's size is not known until it is read. */
const BATCH = 100;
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
  /** Why it was not searched. */
  readonly skipped?: 'binary' | 'large';
}

async function search(project: Project, path: string, bytes: Buffer): Promise<FileSecrets> {
  if (bytes.subarray(0, 8000).includes(0)) return { secrets: [], skipped: 'binary' };
  if (bytes.length > MAX_FILE_BYTES) return { secrets: [], skipped: 'large' };
  const text = decode(bytes);
  const found = (await project.schemas.secrets()).findSecrets(text, path);
  const lines = found.length > 0 ? splitLines(text) : [];
  const lineAt = lineFinder(text);
  const secrets = found.flatMap(({ rule, title, start, end }) => {
    const line = lineAt(start);
    if (ALLOWED_HERE.test(lines[line - 1] ?? '') || ALLOWED_NEXT.test(lines[line - 2] ?? '')) return [];
    const value = text.slice(start, end).replace(/\s/g, '');
    return [{ rule, title, line, anchor: anchorAt(lines, line), digest: digest(value) }];
  });
  return { secrets };
}

/** The secrets in those of the files that the snapshot has. The rules load only for a file that the cache has not seen. */
export async function readSecrets(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
): Promise<Map<string, FileSecrets>> {
  const shelf = project.cache.shelf<FileSecrets>('secrets');
  const keyOf = (path: string): string => `${snapshot.files.get(path)}${nameOf(path)}`;
  const present = paths.filter((path) => snapshot.files.has(path));
  const unseen = present.filter((path) => shelf.get(keyOf(path)) === undefined);
  for (let start = 0; start < unseen.length; start += BATCH) {
    const batch = unseen.slice(start, start + BATCH);
    for (const [index, bytes] of snapshot.read(batch).entries()) {
      const path = batch[index] as string;
      shelf.set(keyOf(path), await search(project, path, bytes));
    }
  }
  return new Map(present.map((path) => [path, shelf.get(keyOf(path)) as FileSecrets]));
}

export function describeSkipped(files: ReadonlyMap<string, FileSecrets>): string[] {
  const large = [...files].flatMap(([path, { skipped }]) => (skipped === 'large' ? [path] : []));
  return large.length > 0 ? [`larger than 5 MB, so not searched: ${sample(large)}`] : [];
}
