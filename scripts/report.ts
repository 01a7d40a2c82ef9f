import { join, relative } from 'node:path';
import { count } from '../lib/base/output/words.ts';
import { gatherReport } from '../lib/flows/report/gather.ts';
import { reportHtml } from '../lib/flows/report/html.ts';
import { writeAtomically } from '../lib/repo/atomic-write.ts';
import { requireReplaceable } from '../lib/repo/outputs.ts';
import type { Project } from '../lib/repo/project.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

/** Under the git directory, where it dirties nothing and cannot be committed. */
function defaultFile({ repository, root }: Project): string {
  if (!repository) return join(root, 'troth-report.html');
  return join(repository.gitDir, 'troth', `${repository.prefix.replaceAll('/', '+')}report.html`);
}

export default singleVerb({
  summary: 'Write one HTML page, for offline use, of changed tests, specs, the code graph and findings',
  example: 'troth report --base origin/main',
  writes: true,
  options: {
    out: {
      type: 'file',
      value: 'FILE',
      output: 'report',
      help: 'the file to write (default: troth/report.html in the git directory)',
    },
    base: {
      type: 'text',
      value: 'REV',
      help: 'open on the tests that changed since this revision, which may run some',
    },
    'no-run': { type: 'flag', help: 'run no test, and judge the changed tests by reading alone' },
  },
  async run(project, input, io) {
    const out = input.out ?? defaultFile(project);
    if (!input.out && !project.repository) requireReplaceable(out, 'report');
    const data = await gatherReport(project, input.base, input['no-run']);
    const changed = data.change?.entries
      .flatMap(({ edits }) => edits)
      .reduce((sum, { tests }) => sum + tests.length, 0);
    const review = changed === undefined ? '' : `${count(changed, 'test')} to review, `;
    writeAtomically(out, reportHtml(project.bundle, data));
    const [behaviors, files, findings] = [data.behaviors.length, data.files.length, data.findings.length];
    return {
      data: { file: out, behaviors, files, findings, notes: data.notes },
      text: `${relative(io.cwd, out)}: ${review}${count(behaviors, 'behavior')}, ${count(files, 'file')}, ${count(findings, 'finding')}`,
    };
  },
});

runIfStarted(import.meta.url);
