import { runnerNamed } from '../../lib/runners/runners.ts';
import { openBatch } from '../../lib/runs/batch.ts';
import { trueReport } from '../../lib/runs/true-report.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { createFolder } from './repo.ts';

/** What an adapter reports of those of the paths that are its test files, or of all of them under a command. */
export async function runAdapter(repo, name, paths, runner = {}) {
  const settings = { runners: { [name]: runner } };
  const adapter = runnerNamed(name, settings);
  const companions = paths.filter((path) => path.endsWith('.py'));
  const files = runner.command ? paths : paths.filter(adapter.isTestFile);
  const project = openProject({ cwd: repo.root, env: repo.env });
  const snapshot = await project.workTree();
  const targets = files.map((file) => ({ adapter, file, companions, snapshot }));
  const place = { root: repo.root, cwd: repo.root, scratch: createFolder().root };
  const { batch, endings } = openBatch(project, settings, targets, place);
  const report = await adapter.run(batch);
  return 'failure' in report ? report : trueReport(name, report, endings).filter(({ file }) => file !== '');
}

/** As in `Suite test (row) [hook] passed retried`. */
export const lineOf = ({ titles, row, around, elsewhere, outcome, retried }) =>
  [...titles, elsewhere && 'elsewhere', row && `(${row})`, around && `[${around}]`, outcome, retried && 'retried']
    .filter(Boolean)
    .join(' ');

export async function reportOf(...args) {
  const report = await runAdapter(...args);
  if ('failure' in report) throw new Error([report.failure, ...(report.detail ?? [])].join('\n'));
  return report.map(lineOf);
}
