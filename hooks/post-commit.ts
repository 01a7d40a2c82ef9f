import { commitArtifacts, describeArtifactCommit } from '../lib/flows/artifacts/artifact-commit.ts';
import { describeDeferral, WRAP_UP_VARIABLE } from '../lib/flows/artifacts/deferral.ts';
import type { Hook } from './hook.ts';

/**
 * Also runs after a merge. The shim has ruled out the commits that get no artifact commit. The user's commit is already
 * made, so nothing here may fail it.
 */
export default (async (project) => {
  if (project.env[WRAP_UP_VARIABLE]) return 0;
  try {
    const made = await commitArtifacts(project, 'hook');
    if (made) project.progress(`troth: ${describeArtifactCommit(made)}`);
  } catch (error) {
    project.progress(describeDeferral(error));
  }
  return 0;
}) satisfies Hook;
