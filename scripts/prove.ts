import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { TrothError } from '../lib/base/errors.ts';
import { redacted } from '../lib/base/output/redaction.ts';
import { projectPath } from '../lib/base/paths.ts';
import { formatProof, progressBar, proofJson, survivorsOf } from '../lib/flows/prove/format.ts';
import { mutationReport } from '../lib/flows/prove/mutation-report.ts';
import { prove } from '../lib/flows/prove/prove.ts';
import { openScope } from '../lib/flows/prove/scope.ts';
import { splitLocator } from '../lib/languages/locator.ts';
import { writeAtomically } from '../lib/repo/atomic-write.ts';
import { requireReplaceable } from '../lib/repo/outputs.ts';
import { singleVerb } from './support/cli/command.ts';
import { progressLine } from './support/cli/progress.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Show that tests can fail, by running them against small faults in the code',
  example: 'troth prove --base origin/main',
  options: {
    names: {
      type: 'texts',
      positional: true,
      value: 'ID|PATH',
      help: 'behaviors, tests, test files, source files or folders (default: all)',
    },
    base: { type: 'text', value: 'REV', help: 'only the lines and tests that changed since this revision' },
    'fail-on': { type: 'texts', value: 'WHAT', choices: ['hollow', 'survivor'], help: 'exit with 1 if there is one' },
    report: {
      type: 'file',
      value: 'FILE',
      output: 'mutation report',
      help: 'also write the report that mutation testing tools share',
    },
  },
  async run(project, input, io) {
    const names = input.names.map((name) => {
      if (/^BEH-\d+$/i.test(name)) return name;
      const [typed] = splitLocator(name);
      const path = projectPath(project.root, resolve(realpathSync(io.cwd), typed));
      if (path === undefined) throw new TrothError(`${typed} is outside the project`);
      return path + name.slice(typed.length);
    });
    if (input.report) requireReplaceable(input.report, 'mutation report');
    const scope = await openScope(project, { names, base: input.base });
    const line = progressLine(io);
    const proof = await prove(project, scope, (progress) => line.show(() => progressBar(progress()))).finally(
      line.clear,
    );
    if (input.report)
      writeAtomically(
        input.report,
        `${JSON.stringify(await redacted(project.schemas, mutationReport(proof, scope.snapshot)))}\n`,
      );
    const found = {
      hollow: proof.tests.some(({ strength }) => strength === 'hollow'),
      survivor: survivorsOf(proof).length > 0,
    };
    const exit = proof.isUnverified ? 2 : input['fail-on'].some((what) => found[what]) ? 1 : 0;
    return { data: proofJson(proof), text: formatProof(proof, scope.snapshot), exit };
  },
});

runIfStarted(import.meta.url);
