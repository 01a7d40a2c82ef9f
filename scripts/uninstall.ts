import { count, lines } from '../lib/base/output/words.ts';
import { uninstallAgentFiles } from '../lib/flows/agents/uninstall.ts';
import { isVendored } from '../lib/flows/hooks/managers.ts';
import { uninstallHooks } from '../lib/flows/hooks/uninstall.ts';
import { requireRepository } from '../lib/repo/project.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: "Take troth out of the git hooks and the agents' files, leaving them as they were; knowledge-base/ stays",
  example: 'troth uninstall',
  writes: true,
  options: {},
  async run(project) {
    const repository = requireRepository(project);
    const agents = await uninstallAgentFiles(project);
    const restored = [...uninstallHooks(repository), ...agents.restored];
    return {
      data: { restored },
      warnings: agents.notes,
      text: lines(
        restored.length > 0 ? `✓ took troth out of ${count(restored.length, 'file')}` : '✓ no hook calls troth here',
        restored.map((path) => `  ${path}`),
        isVendored(repository.top) && 'The vendored bundle stays. To remove it:  git rm -r .troth',
      ),
    };
  },
});

runIfStarted(import.meta.url);
