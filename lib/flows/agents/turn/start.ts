import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../../base/digest.ts';
import { pathFrom } from '../../../base/paths.ts';
import { SHIM } from '../../../base/vocabulary/hooks.ts';
import { readChange } from '../../../guarantees/read-change.ts';
import { openChange } from '../../../repo/change.ts';
import { type Project, requireRepository } from '../../../repo/project.ts';
import { readHookSetup } from '../../hooks/managers.ts';
import { AGENTS } from '../agents.ts';
import { AGENT_SETTINGS } from '../guard/guarded-paths.ts';
import { branchTips, idIn, versionOfTest } from './change.ts';
import { NEW_TURN, readTurn, type Start, saveTurn } from './state.ts';

export const HOOKS_PATH = 'core.hooksPath';

/** What keeps the hooks on. Of an agent's settings only troth's part counts, since the agent stores permissions there. */
export function hookDigests(project: Project): Record<string, string> {
  const { active, folders, manager } = readHookSetup(requireRepository(project));
  const found: Record<string, string> = { [HOOKS_PATH]: digest(active) };
  const note = (file: string, part: (text: string, mode: number) => string): void => {
    const stats = statSync(file, { throwIfNoEntry: false });
    const kept = stats?.isFile() ? part(readFileSync(file, 'utf8'), stats.mode) : '';
    if (kept) found[pathFrom(project.root, file)] = digest(kept);
  };
  for (const folder of new Set([active, folders[manager]]))
    for (const name of ['pre-commit', 'pre-merge-commit', 'pre-push', SHIM])
      note(join(folder, name), (text, mode) => `${mode & 0o100}${text}`);
  for (const { hooksFile } of Object.values(AGENTS))
    note(join(project.root, hooksFile), (text) => text.match(/agent-hook \w+/g)?.join() ?? '');
  const switches = AGENT_SETTINGS.filter((path) => {
    const file = join(project.root, path);
    return (
      statSync(file, { throwIfNoEntry: false })?.isFile() &&
      /"disableAllHooks"\s*:\s*true/.test(readFileSync(file, 'utf8'))
    );
  });
  return { ...found, disableAllHooks: switches.join() };
}

export async function takeStart(project: Project): Promise<Start> {
  const change = await openChange(project);
  const { changes } = change.paths.size > 0 ? await readChange(project, change) : { changes: [] };
  return {
    commit: change.base.commit,
    refs: branchTips(requireRepository(project)),
    uncommitted: Object.fromEntries([...change.paths].map((path) => [path, idIn(change.head, path)])),
    tests: Object.fromEntries(changes.map((each) => [each.behavior.id, versionOfTest(each)])),
    hooks: hookDigests(project),
  };
}

/** Notes what is the person's own work, so that the agent does not answer for it. */
export async function startTurn(project: Project, session: string): Promise<void> {
  const repository = requireRepository(project);
  if (!readTurn(repository, session).isOpen)
    saveTurn(repository, session, { ...NEW_TURN, start: await takeStart(project), isOpen: true });
}
