import { readFileSync } from 'node:fs';
import { uncommittedFindings } from '../lib/gates/findings.ts';
import { pushedRanges } from '../lib/hooks/pushed-ranges.ts';
import { requireRepository } from '../lib/project.ts';
import { changeBetween } from '../lib/store/change.ts';
import { commitSnapshot } from '../lib/store/git-snapshots.ts';
import type { Hook } from './hook.ts';
import { judge } from './judge.ts';

/** Catches what `--no-verify`, a rebase or a cherry-pick let by. */
export default (async (project, _args, io) => {
  const repository = requireRepository(project);
  let exit = 0;
  for (const { ref, base, head } of pushedRanges(repository, readFileSync(0, 'utf8'))) {
    const change = changeBetween(commitSnapshot(repository, base), commitSnapshot(repository, head), { tip: head });
    exit = (await judge(project, change, `troth, ${ref}`, io, await uncommittedFindings(project, change.head))) || exit;
  }
  return exit;
}) satisfies Hook;
