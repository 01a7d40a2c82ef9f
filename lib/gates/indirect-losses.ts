import { nameOf } from '../base/paths.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../guarantees/changes.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { unstartedFiles } from '../runners/guarded-files.ts';
import { withSharedValues } from './shared-values.ts';

async function withScript(project: Project, change: Change, read: GuaranteeChanges): Promise<GuaranteeChanges> {
  const { base, head, paths } = change;
  const isMoved = ({ behavior, successor }: GuaranteeChange): boolean => behavior.test?.file !== successor?.test?.file;
  const mayMatter =
    read.free.some(isMoved) ||
    [...paths].some((path) => /^(package\.json|ava\.config\..*|\.taprc)$/.test(nameOf(path)));
  const unstarted = mayMatter && (await unstartedFiles(project, base, [base, head]));
  if (!unstarted) return read;
  return (await import('./unstarted-script.ts')).withScriptLosses(project, change, read, ...unstarted);
}

/** Adds what reading shows a test to lose by an edit outside its guarded text. */
export async function withIndirectLosses(
  project: Project,
  change: Change,
  read: GuaranteeChanges,
): Promise<GuaranteeChanges> {
  return withScript(project, change, await withSharedValues(project, change, read));
}
