import { groupBy } from '../base/collections.ts';
import { findTests, type Locator } from '../languages/locator.ts';
import { readOutline } from '../languages/outlines.ts';
import { isTestCode } from '../languages/test-files.ts';
import type { Behavior } from '../records/specs.ts';
import { type Change, changeBetween } from '../repo/change.ts';
import { findCommit } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import type { Project } from '../repo/project.ts';
import { adoptionIn } from '../repo/range.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { type Comparison, compareWithPast, type Trouble } from '../runs/regressions.ts';
import { forBase } from '../runs/replay/aside.ts';
import { type FileVerdicts, verdictsByFile } from '../runs/test-verdicts.ts';

/** One trouble in one file of the head. */
export interface Suspect {
  readonly whole: Behavior;
  readonly run: FileVerdicts;
  readonly trouble: Trouble;
}

export const idOf = ({ whole, trouble }: Suspect): string =>
  trouble.kind === 'around'
    ? [whole.id, trouble.entries[0].around, ...trouble.entries[0].titles].join('\0')
    : trouble.test.test.id;

/** The commit whose tests the head's are held to. */
export function heldTo(project: Project, change: Change): Snapshot {
  const { repository } = project;
  const { base } = change;
  if (!repository) return base;
  if (base.kind !== 'commit') return commitSnapshot(repository, findCommit(repository, 'HEAD'));
  // A first push has no base, and what was red before the project took up troth is not new.
  const adoption = base.files.size === 0 ? adoptionIn(project, change) : undefined;
  return adoption ? commitSnapshot(repository, findCommit(repository, `${adoption.commit}^`)) : base;
}

interface Origin {
  readonly file: string;
  readonly locator?: string | undefined;
}

/** Tells where a suspect's test or file stood at the base, and whether the intent gate asks for a record of it. */
async function originFinder(project: Project, change: Change) {
  const { base, head, paths, deleted } = change;
  const read =
    base.files.size > 0 && paths.size > 0
      ? await (await import('../guarantees/read-change.ts')).readChange(project, change)
      : { changes: [], free: [] };
  const keyOf = ({ test }: Behavior): string => `${test?.file}\0${test?.fragment}`;
  const followed = [...read.changes, ...read.free].flatMap(({ behavior, successor }) =>
    successor?.test && behavior.test ? [[successor, behavior] as const] : [],
  );
  const predecessors = new Map(followed.map(([now, old]) => [keyOf(now), old]));
  const oldFiles = new Map(followed.map(([now, old]) => [now.test?.file, old.test?.file]));
  const declarable = new Set(read.changes.map(({ behavior, successor }) => keyOf(successor ?? behavior)));
  return async ({ whole: { id: file }, trouble }: Suspect): Promise<Origin | undefined> => {
    const test = trouble.kind === 'around' ? undefined : trouble.test;
    // An edit that skips a test is the intent gate's to judge, and a record lets it through.
    if (test && trouble.kind === 'unpassed' && declarable.has(keyOf(test.test))) return undefined;
    const old = test && predecessors.get(keyOf(test.test));
    if (old) return { file: (old.test as Locator).file, locator: old.locator };
    const moved = deleted.find((path) => isTestCode(path) && base.files.get(path) === head.files.get(file));
    const oldFile = base.files.has(file) ? file : (moved ?? oldFiles.get(file));
    if (oldFile === undefined) return undefined;
    const [outline, fragment] = [await readOutline(project, base, oldFile), test?.unit && test.test.test?.fragment];
    const isNew = outline && !outline.problem && fragment && findTests(outline, fragment).length === 0;
    return isNew ? undefined : { file: oldFile, locator: test && oldFile + test.test.id.slice(file.length) };
  };
}

/** `company` are files that must run beside the suspects' own, as they did at the head. */
async function compareAt(
  project: Project,
  change: Change,
  suspects: readonly Suspect[],
  company: readonly Behavior[],
): Promise<Map<Suspect, Comparison>> {
  const { base } = change;
  const originOf = await originFinder(project, change);
  const origins = new Map<Suspect, Origin | undefined>();
  for (const suspect of suspects) origins.set(suspect, await originOf(suspect));
  const filesOf = (some: readonly Suspect[]): Map<string, string> =>
    new Map(
      some.flatMap((each) => {
        const origin = origins.get(each);
        return origin ? [[origin.file, each.whole.adapter as string] as const] : [];
      }),
    );
  const compare = (suspect: Suspect, runs: ReadonlyMap<string, FileVerdicts>): Comparison => {
    const { file = '', locator = '' } = origins.get(suspect) ?? {};
    const run = runs.get(file);
    return compareWithPast(suspect.trouble, suspect.run, run && { run, test: run.tests.get(locator) });
  };
  const others = company.filter(({ id }) => base.files.has(id)).map(({ id, adapter = '' }) => [id, adapter] as const);
  const files = new Map([...others, ...filesOf(suspects)]);
  const runs = await verdictsByFile(forBase(project), base, files, others.length > 0 ? 'always' : 'unseen');
  const found = new Map(suspects.map((suspect) => [suspect, compare(suspect, runs)]));

  // A server or the clock may have changed since a remembered run, so it decides only where it failed in the same words.
  const doubted = suspects.filter(
    (each) => runs.get(origins.get(each)?.file ?? '')?.reused && !found.get(each)?.isAlike,
  );
  const again = await verdictsByFile(forBase(project), base, filesOf(doubted), 'always');
  for (const suspect of doubted) {
    const second = compare(suspect, again);
    const couldNotRun = again.get(origins.get(suspect)?.file ?? '')?.failure;
    if (!couldNotRun && (second.isAlike || second.standing !== 'old')) found.set(suspect, second);
  }
  return found;
}

/** Holds each suspect to the base. In a merge, one that the base lacks is held to the side that brought it. */
export async function compareWithBase(
  project: Project,
  change: Change,
  suspects: readonly Suspect[],
  company: readonly Behavior[] = [],
): Promise<Map<Suspect, Comparison>> {
  const found = new Map<Suspect, Comparison>();
  for (const base of [heldTo(project, change), ...change.merging]) {
    const open = groupBy(suspects, (each) => found.get(each)?.standing ?? 'new').get('new') ?? [];
    if (open.length === 0) break;
    const from = base === change.base ? change : changeBetween(base, change.head);
    for (const [suspect, comparison] of await compareAt(project, from, open, company)) found.set(suspect, comparison);
  }
  return found;
}
