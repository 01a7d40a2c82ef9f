import { isVendored } from '../lib/hooks/managers.ts';
import { uninstallHooks } from '../lib/hooks/uninstall.ts';
import { count, lines } from '../lib/output/words.ts';
import { requireRepository } from '../lib/project.ts';
import { singleVerb } from './support/cli/command.ts';

export default singleVerb({
  summary: 'Take troth out of the git hooks, leaving them as they were; knowledge-base/ stays',
  example: 'troth uninstall',
  writes: true,
  options: {},
  async run(project) {
    const repository = requireRepository(project);
    const restored = uninstallHooks(repository);
    return {
      data: { restored },
      text: lines(
        restored.length > 0 ? `✓ took troth out of ${count(restored.length, 'file')}` : '✓ no hook calls troth here',
        restored.map((path) => `  ${path}`),
        isVendored(repository.top) && 'The vendored bundle stays. To remove it:  git rm -r .troth',
      ),
    };
  },
});
