import { count } from '../lib/base/output/words.ts';
import { verifyLinks } from '../lib/gates/links.ts';
import { loadSpecs } from '../lib/records/specs.ts';
import { gateResult, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Check that specs are valid, ids are unique and each locator names one real test',
  example: 'troth verify-links --format json',
  options: {},
  async run(project) {
    const snapshot = await project.workTree();
    const { specs, behaviors } = await loadSpecs(project, snapshot);
    return gateResult(
      await verifyLinks(project, snapshot),
      `${count(behaviors.length, 'behavior')} in ${count(specs.length, 'spec')}: every link holds`,
    );
  },
});

runIfStarted(import.meta.url);
