import type { NewAdr } from '../../../schemas/adr.ts';
import { TrothError } from '../../base/errors.ts';
import { nameOf } from '../../base/paths.ts';
import { DECISIONS_FOLDER, loadAdrs, requireAdr } from '../../records/adrs.ts';
import { idsPastBranches } from '../../records/branch-ids.ts';
import { slugify } from '../../records/ids.ts';
import { planEdits } from '../../records/spec-files.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import type { Project } from '../../repo/project.ts';

interface CreatedAdr {
  readonly id: string;
  readonly file: string;
  /** The file of the decision that was marked as superseded. */
  readonly edited: string | undefined;
  readonly notes: readonly string[];
}

/** An accepted successor retires the old decision in the same step. A proposed one leaves it binding. */
export async function createAdr(project: Project, draft: Omit<NewAdr, 'id'>): Promise<CreatedAdr> {
  const snapshot = await project.workTree();
  const { adrs, problems } = await loadAdrs(project, snapshot);
  const old = draft.supersedes === undefined ? undefined : requireAdr(adrs, draft.supersedes);
  if (old?.superseded_by[0])
    throw new TrothError(
      `${old.id} is already superseded by ${old.superseded_by[0]}`,
      `Supersede ${old.superseded_by[0]} instead.`,
    );
  // A record that cannot be read still has its number in its name.
  const unread = problems.map(({ file }) => nameOf(file).replace(/^\d/, 'ADR-$&'));
  const id = idsPastBranches(project, 'ADR', DECISIONS_FOLDER, [...adrs.map((adr) => adr.id), ...unread])();
  const file = `${DECISIONS_FOLDER}/${[id, slugify(draft.title)].filter(Boolean).join('-')}.md`;
  const { formatAdr, markSuperseded } = await project.schemas.adr();
  const retiring = draft.status === 'accepted' && old && !old.foreign ? old.file : undefined;
  const retire = planEdits(project, snapshot, retiring ? [[retiring, (source) => markSuperseded(source, id)]] : []);
  writeProjectFile(project.root, file, formatAdr({ ...draft, id, supersedes: old?.id }));
  retire();
  const stillBinds = old?.status === 'accepted' && !retiring;
  return {
    id,
    file,
    edited: retiring,
    notes: stillBinds ? [`${old.id} binds until you mark it superseded in ${old.file}`] : [],
  };
}
