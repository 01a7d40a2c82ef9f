import { digest } from '../../../base/digest.ts';
import { isMarkdown, isWithin, KNOWLEDGE_BASE } from '../../../base/paths.ts';
import type { GuaranteeChange } from '../../../guarantees/changes.ts';
import { type Change, changeBetween, openChange } from '../../../repo/change.ts';
import { git, type Repository } from '../../../repo/git/git.ts';
import { commitSnapshot } from '../../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../../repo/project.ts';
import { readEach, type Snapshot } from '../../../repo/snapshot.ts';
import { overlaid } from '../../../runs/copy/overlay.ts';
import type { Start } from './state.ts';

/** A larger file of the person's, such as a dump, is not held in memory, and counts as changed. */
const MAX_CARRIED_BYTES = 1e6;

export const idIn = ({ files, links }: Snapshot, path: string): string => files.get(path) ?? links.get(path) ?? '';

export const isRecordFile = (path: string): boolean =>
  isWithin(path, `${KNOWLEDGE_BASE}/intents`) && (isMarkdown(path) || path.endsWith('.sig'));

/** Equal for two readings of a test if nobody has edited it in between. */
export const versionOfTest = (change: GuaranteeChange): string =>
  digest(JSON.stringify(change.excerpts?.().after.map(({ lines }) => lines) ?? change.evidence));

export function branchTips(repository: Repository): Record<string, string> {
  const listing = git(repository, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads', 'refs/remotes']);
  return Object.fromEntries(listing.split('\n').flatMap((line) => (line ? [line.split(' ')] : [])));
}

/**
 * The commits on which the turn's own commits stand. What a branch held before the turn, or a fetch has brought since,
 * is not the agent's work, so it may switch branches and pull.
 */
function foundations(repository: Repository, start: Start, tip: string): string[] {
  const wasPushed = (ref: string): boolean =>
    git(repository, ['log', '--walk-reflogs', '--no-show-signature', '-1', '--format=%gs', ref, '--']) ===
    'update by push';
  const fetched = Object.entries(branchTips(repository))
    .filter(([ref, id]) => /^refs\/remotes\/(?!.*\/HEAD$)/.test(ref) && start.refs[ref] !== id && !wasPushed(ref))
    .map(([, id]) => id);
  const others = [start.commit ?? [], Object.values(start.refs), fetched].flat().map((id) => `^${id}`);
  const listing = git(repository, ['rev-list', '--boundary', '--ignore-missing', '--stdin'], {
    input: `${[tip, ...others].join('\n')}\n`,
  });
  if (listing === '') return [tip];
  const boundary = listing.split('\n').flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
  return boundary.length > 1 ? git(repository, ['merge-base', '--independent', ...boundary]).split('\n') : boundary;
}

/** A commit with some paths as they are in the work tree. It keeps the commit's id, from which history is read. */
function withPathsOf(base: Snapshot, head: Snapshot, paths: readonly string[]): Snapshot {
  const small = [
    ...readEach(
      head,
      paths.filter((path) => head.files.has(path)),
      MAX_CARRIED_BYTES,
    ),
  ].filter(([, bytes]) => bytes);
  const deleted = paths.filter((path) => !head.files.has(path)).map((path) => [path, undefined] as const);
  return Object.assign(overlaid(base, new Map([...small, ...deleted])), { kind: base.kind, commit: base.commit });
}

export interface TurnChange {
  /** From before the turn's commits to the work tree, less the files that only the person has changed. */
  readonly change: Change;
  /** The paths that are not as the turn found them. */
  readonly touched: readonly string[];
  /** The turn's commits alone, where the work tree has since changed a file of theirs. */
  readonly committed: Change | undefined;
}

/** A file that the turn touched is compared with its committed version, since only that is a promise. */
export async function turnChange(project: Project, start: Start | undefined): Promise<TurnChange> {
  const repository = requireRepository(project);
  const now = await openChange(project);
  const { head } = now;
  const tip = now.base.commit;
  const roots = start && tip && tip !== start.commit ? foundations(repository, start, tip) : [tip];
  const [first, ...merged] = roots.toSorted((a, b) => Number(b === start?.commit) - Number(a === start?.commit));
  const history = {
    tip: first === tip ? undefined : tip,
    merging: [...now.merging, ...merged.map((id) => commitSnapshot(repository, id))],
  };
  const whole = history.tip ? changeBetween(commitSnapshot(repository, first), head, history) : now;
  const isTheirs = (path: string): boolean => start?.uncommitted[path] === idIn(head, path);
  // A record from before the turn stays new, so that it still covers its change.
  const theirs = [...whole.paths].filter((path) => isTheirs(path) && !isRecordFile(path));
  const committed = history.tip && now.paths.size > 0 ? changeBetween(whole.base, now.base, history) : undefined;
  return {
    change: theirs.length > 0 ? changeBetween(withPathsOf(whole.base, head, theirs), head, history) : whole,
    touched: [...whole.paths].filter((path) => !isTheirs(path)),
    committed: committed && [...now.paths].some((path) => committed.paths.has(path)) ? committed : undefined,
  };
}
