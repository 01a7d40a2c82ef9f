import { readFileSync } from 'node:fs';
import { checkPush } from '../lib/flows/hooks/check-push.ts';
import { pushedRanges } from '../lib/flows/hooks/pushed-ranges.ts';
import { requireRepository } from '../lib/repo/project.ts';
import { announce } from './announce.ts';
import type { Hook } from './hook.ts';

/** Catches what `--no-verify`, a rebase or a cherry-pick let by. */
export default (async (project, _args, io) => {
  let exit = 0;
  for (const range of pushedRanges(requireRepository(project), readFileSync(0, 'utf8'))) {
    const result = await checkPush(project, range);
    if (!result) continue;
    if (result.findings.length > 0) project.progress(`troth, ${range.ref}:`);
    exit = (await announce(project, result, `troth, ${range.ref}`, io)) || exit;
  }
  return exit;
}) satisfies Hook;
