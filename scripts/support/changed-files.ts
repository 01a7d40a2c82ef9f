import { TrothError } from '../../lib/base/errors.ts';
import { impactOfChange, impactOfPaths, type Load } from '../../lib/graph/impact.ts';
import { openChange } from '../../lib/repo/change.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { Input } from './cli/command.ts';

export const CHANGED_FILES = {
  files: {
    type: 'paths',
    positional: true,
    value: 'FILE',
    help: 'the changed files or folders (default: the uncommitted changes)',
  },
  base: { type: 'text', value: 'REV', help: 'take the files changed since this revision' },
} as const;

export async function openImpact(project: Project, { files, base }: Input<typeof CHANGED_FILES>, load?: Load) {
  if (files.length > 0 && base) throw new TrothError('give files or --base, not both');
  const change = files.length > 0 ? undefined : await openChange(project, { base });
  const snapshot = change?.head ?? (await project.workTree());
  return {
    snapshot,
    impact: await (change ? impactOfChange(project, change, load) : impactOfPaths(project, snapshot, files, load)),
  };
}
