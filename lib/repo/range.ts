import { isWithin, KNOWLEDGE_BASE } from '../base/paths.ts';
import type { Change } from './change.ts';
import { git, gitList } from './git/git.ts';
import { commitSnapshot } from './git-snapshots.ts';
import { type Project, requireRepository } from './project.ts';
import { readFromGit } from './reading.ts';
import type { Snapshot } from './snapshot.ts';

/** One version of a file, and the commit that wrote it. */
export interface Edit {
  readonly commit: string;
  readonly path: string;
  readonly id: string;
}

const known = new WeakMap<Change, Edit[]>();

function listEdits(project: Project, { base, merging, tip }: Change): Edit[] {
  if (!tip) return [];
  const repository = requireRepository(project);
  const published = [base, ...merging].flatMap(({ commit }) => (commit ? `^${commit}` : []));
  const commits = git(repository, ['rev-list', '--reverse', '--topo-order', tip, ...published, '--']);
  const args = ['diff-tree', '--stdin', '--root', '-r', '-c', '--raw', '--no-abbrev', '--no-renames', '-z'];
  const records = commits ? gitList(repository, args, { input: `${commits}\n` }) : [];
  const edits: Edit[] = [];
  let commit = '';
  for (let index = 0; index < records.length; index++) {
    const record = records[index] as string;
    if (!record.startsWith(':')) {
      commit = record;
      continue;
    }
    // A colon for each parent, the modes, the ids, a status; then the path. The commit's own mode and id come last.
    const fields = record.split(' ');
    const path = records[++index] as string;
    if (fields[record.lastIndexOf(':') + 1]?.startsWith('100') && path.startsWith(repository.prefix))
      edits.push({ commit, path: path.slice(repository.prefix.length), id: fields.at(-2) as string });
  }
  return edits;
}

/** Every file that the commits of a change wrote, the oldest first. A merge wrote only what none of its parents has. */
export function editsIn(project: Project, change: Change): readonly Edit[] {
  if (!known.has(change)) known.set(change, listEdits(project, change));
  return known.get(change) as Edit[];
}

/** The name of an edit in `versionsOf`. It ends as the file's path does, since formats go by that. */
export const versionName = ({ id, path }: Edit): string => `${id}/${path}`;

/** Many versions of files as one snapshot, so that they are read and cached together. */
export function versionsOf(project: Project, edits: readonly Edit[]): Snapshot {
  const files = new Map(edits.map((edit) => [versionName(edit), edit.id]));
  const idOf = (name: string): string => files.get(name) as string;
  return {
    kind: 'commit',
    files,
    links: new Map(),
    read: (names, budget) => readFromGit(requireRepository(project), names, idOf, budget),
  };
}

export function isGoverned(snapshot: Snapshot): boolean {
  for (const path of snapshot.files.keys()) if (isWithin(path, KNOWLEDGE_BASE)) return true;
  return false;
}

/** The commit of a change in which the project took up troth, if its base had not. */
export function adoptionIn(project: Project, change: Change): Snapshot | undefined {
  if (!change.tip || isGoverned(change.base)) return undefined;
  const first = editsIn(project, change).find(({ path }) => isWithin(path, KNOWLEDGE_BASE));
  return first && commitSnapshot(requireRepository(project), first.commit);
}
