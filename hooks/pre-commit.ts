import { TrothError } from '../lib/errors.ts';
import { requireRepository } from '../lib/project.ts';
import { changeBetween, openChange } from '../lib/store/change.ts';
import { indexSnapshot } from '../lib/store/git-snapshots.ts';
import type { Hook } from './hook.ts';
import { judge } from './judge.ts';

export default (async (project, _args, io) => {
  const change = await openChange(project, { staged: true });
  const exit = await judge(project, change, 'troth', io);
  // What is staged while the tests run would enter the commit unchecked.
  if (exit === 0 && changeBetween(change.head, indexSnapshot(requireRepository(project))).paths.size > 0) {
    throw new TrothError('the staged files changed while they were being checked', 'Commit again.');
  }
  return exit;
}) satisfies Hook;
