import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { projectPath } from '../../base/paths.ts';
import type { Batch, Report, ReportedTest, RunnerFailure, SeriesReport } from '../runner.ts';
import { forkedSeries, runProbe } from '../shared/python/run.ts';
import { notInstalled } from '../shared/reports.ts';
import { readJsonLines } from '../shared/trace.ts';
import type { Trial } from '../shared/trial.ts';
import { placeFinder } from './find.ts';
import { isManage, type Launch, type Site } from './sites.ts';

const PROBE = 'run_django.py';
const OBSTACLE = 'django-obstacle.jsonl';

/** What kept Django from the tests and is no fault of the code, as the probe tells it. */
interface Obstacle {
  readonly kind: keyof typeof OBSTACLES;
  readonly words: string;
}

const INSTALL = "Install the project's dependencies, or set runners.django.program in knowledge-base/settings.json.";
const OBSTACLES = {
  django: notInstalled('Django', INSTALL),
  package: { failure: 'Django could not load the project', fix: INSTALL },
  settings: {
    failure: 'Django could not be started',
    fix: 'Set DJANGO_SETTINGS_MODULE, or the variable that the settings need, in runners.django.env in knowledge-base/settings.json.',
  },
  database: {
    failure: "Django's test database could not be started",
    fix: 'Start the database server, or name other settings in runners.django.args in knowledge-base/settings.json.',
  },
  runner: {
    failure: "the project's TEST_RUNNER ran no suite of unittest",
    fix: 'Give its tests another adapter, or set runners.django.command in knowledge-base/settings.json.',
  },
} satisfies Record<string, RunnerFailure>;

/** A file that no site has runs under the settings that the environment names. */
export const launchOf = ({ project, snapshot, root }: Batch, file: string): Site | undefined =>
  placeFinder(project, snapshot)(projectPath(root, file) ?? '')?.site;

function writeOrder({ root, cwd, scratch, settings }: Batch, launch: Launch | undefined): void {
  const { script = '', labels = [], flags = [], env = {} } = launch ?? {};
  const folder = launch && settings.cwd === undefined ? join(root, launch.folder) : cwd;
  const { PYTHONPATH = '', ...variables } = env;
  const order = {
    folder,
    script: script && join(root, script),
    // A later flag wins, and the user's come last.
    args: [...(script && !isManage(script) ? [] : ['test']), ...labels, ...flags],
    env: { ...variables, ...settings.env },
    path: PYTHONPATH.split(/[:;]/)
      .flatMap((each) => (each ? join(folder, each) : []))
      .join(delimiter),
    // tox would have installed the package.
    fallbacks: [folder, cwd, join(cwd, 'src')].filter((each) => existsSync(each)),
  };
  writeFileSync(join(scratch, 'django-run.json'), JSON.stringify(order));
  rmSync(join(scratch, OBSTACLE), { force: true });
}

/** One package may hold several sites, each of which needs a process of its own. */
export async function run(batch: Batch): Promise<Report> {
  const tests: ReportedTest[] = [];
  const trace = join(batch.scratch, 'trace-python.jsonl');
  for (const [launch, files] of groupBy(batch.files, (file) => launchOf(batch, file))) {
    if (existsSync(trace))
      renameSync(trace, join(batch.scratch, `trace-site-${batch.files.indexOf(files[0] as string)}.jsonl`));
    writeOrder(batch, launch);
    const report = await runProbe({ ...batch, files }, 'Django', PROBE);
    const [obstacle] = readJsonLines<Obstacle>(join(batch.scratch, OBSTACLE));
    if (obstacle)
      return { ...OBSTACLES[obstacle.kind], detail: obstacle.words.split('\n').filter((line) => line.trim()) };
    if ('failure' in report) return report;
    tests.push(...report.flatMap((test) => (test.file ? test : files.map((file) => ({ ...test, file })))));
  }
  return tests;
}

export async function series(batch: Batch, trials: readonly Trial[]): Promise<SeriesReport> {
  const reports: SeriesReport[] = [];
  for (const [launch, some] of groupBy(trials, ({ file }) => launchOf(batch, file))) {
    writeOrder(batch, launch);
    reports.push(await forkedSeries(batch, some, PROBE));
  }
  return new Map(reports.flatMap((report) => [...report]));
}
