import { groupBy } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type Mutant, mutantsIn } from '../../runs/mutants/mutants.ts';
import { allTestFiles } from '../status/weak-tests.ts';
import type { Fate } from './prove.ts';

/** A mutant that `prove` last saw survive. It is shown for as long as its file stays the same, and decides nothing. */
export interface Survivor {
  readonly mutant: Mutant;
  readonly isReached: boolean;
  /** Every test file that loads it was run, and not only those that were asked about. */
  readonly isWhole: boolean;
  /** A test file has changed since. */
  readonly isDated: boolean;
}

interface Entry extends Pick<Survivor, 'isReached' | 'isWhole'> {
  readonly id: string;
  readonly tests: string;
}

const shelfOf = ({ cache }: Project) => cache.shelf<{ content: string | undefined; entries: Entry[] }>('survivors');

function entriesOf(project: Project, snapshot: Snapshot, file: string): Entry[] {
  const stored = shelfOf(project).get(file);
  return stored && stored.content === snapshot.files.get(file) ? stored.entries : [];
}

async function digestOfTests(project: Project, snapshot: Snapshot): Promise<string> {
  const files = await allTestFiles(project, snapshot);
  return digest(JSON.stringify(files.toSorted().map((file) => snapshot.files.get(file))));
}

export async function keepSurvivors(
  project: Project,
  snapshot: Snapshot,
  fates: readonly Fate[],
  isWhole: boolean,
): Promise<void> {
  const tests = await digestOfTests(project, snapshot);
  for (const [file, own] of groupBy(fates, ({ mutant }) => mutant.file)) {
    const entries = new Map(entriesOf(project, snapshot, file).map((entry) => [entry.id, entry]));
    for (const {
      mutant: { id },
      fate,
    } of own) {
      const known = entries.get(id);
      const saysMore = isWhole || !known?.isWhole || known.tests !== tests;
      if (fate === 'noticed' || fate === 'invalid') entries.delete(id);
      else if (fate !== 'untried' && saysMore) entries.set(id, { id, isReached: fate === 'survived', isWhole, tests });
    }
    shelfOf(project).set(file, { content: snapshot.files.get(file), entries: [...entries.values()] });
  }
}

export async function storedSurvivors(project: Project, snapshot: Snapshot): Promise<Survivor[]> {
  const current = await digestOfTests(project, snapshot);
  const survivors: Survivor[] = [];
  for (const file of snapshot.files.keys()) {
    const entries = new Map(entriesOf(project, snapshot, file).map((entry) => [entry.id, entry]));
    if (entries.size === 0) continue;
    for (const mutant of (await mutantsIn(project, snapshot, file)) ?? []) {
      const entry = entries.get(mutant.id);
      if (entry)
        survivors.push({
          mutant,
          isReached: entry.isReached,
          isWhole: entry.isWhole,
          isDated: entry.tests !== current,
        });
    }
  }
  return survivors;
}
