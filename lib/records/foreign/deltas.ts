import type { Block } from '../../../schemas/foreign/openspec.ts';
import { collectRecords } from '../../repo/derive.ts';
import { git } from '../../repo/git/git.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { filesUnder, perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { OPENSPEC_DELTA } from './files.ts';
import type { Requirement } from './requirements.ts';

/** What an OpenSpec change does to one requirement: it modifies or removes it. */
export interface Delta {
  /** The change's folder below `openspec/changes`. */
  readonly change: string;
  readonly isOpen: boolean;
  readonly capability: string;
  readonly file: string;
  readonly block: Block;
  /** The same for a copy of it, wherever that lies. */
  readonly identity: string;
}

const wordsOf = ({ statement, scenarios }: Block): string =>
  JSON.stringify([statement, scenarios.map(({ name, text }) => [name, text])]);

async function deltasIn(project: Project, snapshot: Snapshot, files: readonly string[]): Promise<Delta[]> {
  const { records } = await collectRecords(project, snapshot, 'openspec', files);
  return records.flatMap(({ file, blocks }) => {
    const [, change = '', capability = ''] = OPENSPEC_DELTA.exec(file) ?? [];
    return blocks
      .filter(({ kind }) => kind === 'modified' || kind === 'removed')
      .map((block) => ({
        change,
        isOpen: !change.startsWith('archive/'),
        capability,
        file,
        block,
        identity: [capability, block.kind, block.name, wordsOf(block)].join('\0'),
      }));
  });
}

export const loadDeltas = perSnapshot((project: Project, snapshot: Snapshot) =>
  deltasIn(
    project,
    snapshot,
    filesUnder(snapshot, 'openspec/changes').filter((path) => OPENSPEC_DELTA.test(path)),
  ),
);

export const isAbout = (
  { capability, block }: Delta,
  { feature, parent }: Pick<Requirement, 'feature' | 'parent'>,
): boolean => capability === feature && block.formerName === parent?.name;

/** The open changes that would modify or remove a requirement, in words. The code may follow those already. */
export async function pendingFor(project: Project, snapshot: Snapshot, requirement: Requirement): Promise<string[]> {
  const open = (await loadDeltas(project, snapshot)).filter((delta) => delta.isOpen && isAbout(delta, requirement));
  return open.map(({ change, block, file }) => `${block.kind} by the open change ${change} (${file}:${block.line})`);
}

export async function whyOf(project: Project, snapshot: Snapshot, { change }: Delta): Promise<string> {
  const { records } = await collectRecords(project, snapshot, 'openspec', [`openspec/changes/${change}/proposal.md`]);
  return records[0]?.why ?? '';
}

/** Whether a delta only repeats what the spec of a snapshot says. */
export async function changesNothing(
  project: Project,
  snapshot: Snapshot,
  { capability, block }: Delta,
): Promise<boolean> {
  const { records } = await collectRecords(project, snapshot, 'openspec', [`openspec/specs/${capability}/spec.md`]);
  const current = records[0]?.blocks.find(({ name }) => name === block.formerName);
  return block.kind === 'modified' && !!current && wordsOf(current) === wordsOf(block);
}

/** The project just before a delta of a commit came to read as it does, if the history reaches that far. */
export async function snapshotBefore(project: Project, commit: string, delta: Delta): Promise<Snapshot | undefined> {
  const repository = requireRepository(project);
  const log = git(repository, ['log', '--format=%H', '--no-patch', '--no-show-signature', commit, '--', delta.file]);
  for (const edit of log.split('\n').filter(Boolean)) {
    const parent = findCommit(repository, `${edit}^`);
    if (!parent) return undefined;
    const before = commitSnapshot(repository, parent);
    if (!(await loadDeltas(project, before)).some(({ identity }) => identity === delta.identity)) return before;
  }
  return undefined;
}
