import { rmSync, statSync } from 'node:fs';
import { TrothError } from '../lib/base/errors.ts';
import { markIfSettled } from '../lib/flows/artifacts/settled.ts';
import { amendOf } from '../lib/flows/hooks/amending.ts';
import { check } from '../lib/gates/check.ts';
import { type Change, changeBetween, openChange } from '../lib/repo/change.ts';
import { indexFile } from '../lib/repo/git/repository.ts';
import { indexSnapshot } from '../lib/repo/git-snapshots.ts';
import { type Project, requireRepository } from '../lib/repo/project.ts';
import { lostWords } from '../lib/skills/docs/names/lost-words.ts';
import { announce } from './announce.ts';
import type { Hook } from './hook.ts';

/** Git replaces the index whenever it writes it. */
function versionOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join();
}

/** Said by the commit that loses the name, and so not again by a merge. It never stops a commit. */
async function tellOfStaleDocs(project: Project, change: Change, lost: ReadonlySet<string>): Promise<void> {
  if (lost.size === 0 || change.merging.length > 0) return;
  try {
    const notice = await (await import('../lib/skills/docs/names/notice.ts')).lostNamesNotice(project, change, lost);
    if (notice) project.progress(`troth: ${notice}`);
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    project.progress(`troth: the docs were not checked for lost names: ${error.message}`);
  }
}

const gate: Hook = async (project, _args, io) => {
  const repository = requireRepository(project);
  const version = versionOf(indexFile(repository));
  const change = { ...(await openChange(project, { staged: true })), atCommit: true };
  const amended = await amendOf(project, change);
  const lost = lostWords(project, change);
  const result = await check(project, change, { amended });
  const exit = await announce(project, result, 'troth', io);
  if (exit === 1) await (await import('../lib/flows/wrap-up/memory.ts')).noteBlocks(project, change, result.findings);
  if (exit !== 0) return exit;
  await tellOfStaleDocs(project, change, lost);
  if (versionOf(indexFile(repository)) === version) {
    markIfSettled(project, change.head);
    return 0;
  }
  const { isGenerated } = await import('../lib/records/generated.ts');
  // What was staged in the meantime would enter the commit unchecked.
  if ([...changeBetween(change.head, indexSnapshot(repository)).paths].every(isGenerated)) return 0;
  throw new TrothError('the staged files changed while they were being checked', 'Commit again.');
};

/** Also gates a merge that has no conflict. A refusal takes back the shim's mark, so that it vouches for no later commit. */
export default (async (project, args, io) => {
  let exit = 2;
  try {
    exit = await gate(project, args, io);
    return exit;
  } finally {
    if (exit !== 0)
      rmSync((await import('../lib/flows/hooks/managers.ts')).gateMark(requireRepository(project)), { force: true });
  }
}) satisfies Hook;
