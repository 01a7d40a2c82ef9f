import { lines, shortId } from '../lib/base/output/words.ts';
import { planUndo, undo } from '../lib/flows/artifacts/undo.ts';
import { subjectOf } from '../lib/repo/git/commits.ts';
import { requireRepository } from '../lib/repo/project.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Take back your last commit along with its artifact commit, leaving your changes staged',
  example: 'troth undo',
  writes: true,
  options: { 'dry-run': { type: 'flag', help: 'say what would be taken back' } },
  async run(project, input) {
    const repository = requireRepository(project);
    const plan = planUndo(repository);
    const isDry = input['dry-run'];
    if (!isDry) undo(repository, plan);
    const artifacts = plan.head === plan.code.id ? null : plan.head;
    const what = `${shortId(plan.code.id)} "${subjectOf(plan.code)}"${artifacts ? ' and its artifact commit' : ''}`;
    return {
      data: { code_commit: plan.code.id, artifact_commit: artifacts, head: plan.parent ?? null, dry_run: isDry },
      text: isDry
        ? `Would take back ${what}`
        : lines(`✓ took back ${what}; your changes are staged`, '  To commit them again:  git commit -c ORIG_HEAD'),
    };
  },
});

runIfStarted(import.meta.url);
