import { groupBy } from '../../base/collections.ts';
import { locatorFor } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { testCases } from '../../syntax/outline.ts';
import type { Strength } from './strength.ts';

/** What `prove` last found of a test. It is shown for as long as the test's text stays, and decides nothing. */
export interface StoredStrength extends Omit<Strength, 'proof'> {
  readonly locator: string;
  readonly file: string;
}

type Entry = Omit<StoredStrength, 'file'> & { readonly digest: string };

const shelfOf = ({ cache }: Project) => cache.shelf<Entry[]>('test-strengths');

/** Gives the digest of each test of some files. One that only its runner knows has that of its file. */
async function digestsIn(
  project: Project,
  snapshot: Snapshot,
  files: Iterable<string>,
): Promise<(file: string, locator: string) => string> {
  const outlines = await readOutlines(project, snapshot, files);
  const digests = new Map(
    [...outlines].flatMap(([file, outline]) =>
      testCases(outline).map((test) => [locatorFor(file, outline, test), test.unit.digest]),
    ),
  );
  return (file, locator) => digests.get(locator) ?? snapshot.files.get(file) ?? '';
}

export async function keepStrengths(
  project: Project,
  snapshot: Snapshot,
  found: readonly StoredStrength[],
): Promise<void> {
  const byFile = groupBy(found, ({ file }) => file);
  const digestOf = await digestsIn(project, snapshot, byFile.keys());
  for (const [file, own] of byFile) {
    const fresh = own.map(({ locator, strength, reason }) => ({
      locator,
      strength,
      reason,
      digest: digestOf(file, locator),
    }));
    const kept = (shelfOf(project).get(file) ?? []).filter(({ locator, digest }) => digest === digestOf(file, locator));
    shelfOf(project).set(file, [...new Map([...kept, ...fresh].map((each) => [each.locator, each])).values()]);
  }
}

export async function storedStrengths(
  project: Project,
  snapshot: Snapshot,
  files: Iterable<string>,
): Promise<StoredStrength[]> {
  const known = [...files].filter((file) => shelfOf(project).get(file));
  const digestOf = await digestsIn(project, snapshot, known);
  return known.flatMap((file) =>
    (shelfOf(project).get(file) ?? []).flatMap(({ digest, ...entry }) =>
      digest === digestOf(file, entry.locator) ? { ...entry, file } : [],
    ),
  );
}
