import { commitArtifacts, describeArtifactCommit } from '../lib/artifacts/artifact-commit.ts';
import { isPlainCommit, reasonToWait } from '../lib/artifacts/deferral.ts';
import { errorMessage } from '../lib/errors.ts';
import { requireCommit } from '../lib/git/repository.ts';
import { oneLine } from '../lib/output/words.ts';
import { requireRepository } from '../lib/project.ts';
import { commitSnapshot } from '../lib/store/git-snapshots.ts';
import { readSettings } from '../lib/store/settings.ts';
import type { Hook } from './hook.ts';

/** The user's commit is already made, so nothing here may fail it. No test runs: the gate's results are reused. */
export default (async (project) => {
  const repository = requireRepository(project);
  try {
    if (reasonToWait(repository) || !isPlainCommit(repository)) return 0;
    const { artifacts } = await readSettings(project, commitSnapshot(repository, requireCommit(repository, 'HEAD')));
    const made = artifacts?.commit === 'manual' ? undefined : await commitArtifacts(project, 'never');
    if (made) project.progress(`troth: ${describeArtifactCommit(made)}`);
  } catch (error) {
    project.progress(`troth: generated files wait for "troth sync": ${oneLine(errorMessage(error))}`);
  }
  return 0;
}) satisfies Hook;
