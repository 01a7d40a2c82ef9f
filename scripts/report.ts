import { relative } from 'node:path';
import { count } from '../lib/base/output/words.ts';
import { gatherReport } from '../lib/flows/report/gather.ts';
import { reportHtml } from '../lib/flows/report/html.ts';
import { writeAtomically } from '../lib/repo/atomic-write.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Write one HTML page, for offline use, of specs, behaviors, the code graph and findings',
  example: 'troth report --base origin/main --out report.html',
  writes: true,
  options: {
    out: { type: 'file', value: 'FILE', required: true, output: 'report', help: 'the file to write' },
    base: { type: 'text', value: 'REV', help: 'also show what has changed since this revision' },
  },
  async run(project, { out, base }, io) {
    const data = await gatherReport(project, base);
    writeAtomically(out, reportHtml(project.bundle, data));
    const [behaviors, files, findings] = [data.behaviors.length, data.files.length, data.findings.length];
    return {
      data: { file: out, behaviors, files, findings, notes: data.notes },
      text: `${relative(io.cwd, out)}: ${count(behaviors, 'behavior')}, ${count(files, 'file')}, ${count(findings, 'finding')}`,
    };
  },
});

runIfStarted(import.meta.url);
