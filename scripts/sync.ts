import { TrothError } from '../lib/base/errors.ts';
import { commitArtifacts, describeArtifactCommit } from '../lib/flows/artifacts/artifact-commit.ts';
import { reasonToWait } from '../lib/flows/artifacts/deferral.ts';
import { requireRepository } from '../lib/repo/project.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Bring the generated files up to date with HEAD, in a commit of their own',
  example: 'troth sync',
  writes: true,
  options: {},
  async run(project) {
    const reason = reasonToWait(requireRepository(project));
    if (reason) throw new TrothError(`cannot add a commit while ${reason}`, 'git status');
    const made = await commitArtifacts(project, 'sync');
    return {
      data: made ?? { commit: null, files: [] },
      text: made ? `✓ ${describeArtifactCommit(made)}` : '✓ the generated files are up to date',
    };
  },
});

runIfStarted(import.meta.url);
