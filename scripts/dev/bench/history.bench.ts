// Gives real commits to troth, with nothing set up and the projects' own runners, and prints every block to be read.
// It downloads nothing: each project must stand under TROTH_BENCH_DOWNLOADS as a clone that can run its tests.
// TROTH_BENCH_HISTORY=hono,flask picks projects, TROTH_BENCH_COMMITS is a number or a list of ids, and
// TROTH_BENCH_COMMAND=verify-intent leaves out the run of the tests that no replay needs.
import { join } from 'node:path';
import { echo, fs } from 'zx';
import { groupBy } from '../../../lib/base/collections.ts';
import type { GateReport } from '../../../lib/base/finding.ts';
import { BUNDLE } from '../sandbox/repo.ts';
import { attempt, DOWNLOADS, run } from './measure.ts';

const PROJECTS: Readonly<Record<string, string>> = {
  hono: '28a9c128',
  flask: '2ac89889',
  chi: '735ae2b',
  express: 'a3714473',
  starlette: 'cb8f84f5',
  httpx: 'ae1b9f66',
  commander: '63eed4aa',
  attrs: 'c1dc5dcb',
  luxon: 'b6b9d037',
  click: '2c8cd3ac',
  dayjs: '0f6c19e3',
  marshmallow: '341b927f',
  yup: 'cdb4bff',
  'enhanced-resolve': 'ac7d7c5',
  jinja: '5ef70112',
  'express-validator': 'b05efad',
  werkzeug: '1b00618e',
  structlog: '025edaf',
  immer: '3629a51',
  yaml: '90c1b80',
  cachetools: '28d4506',
  sqlparse: '60cdc64',
  pyjwt: 'dcc27a9',
  koa: '988ebec',
  'python-dotenv': 'bca6644',
  tomlkit: 'd8ed1e3',
  tenacity: 'c650fb4',
  humanize: 'c3a124c',
  'webpack-sources': 'cb3733d',
  'schema-utils': 'b9ca275',
  schedule: '82a43db',
  'loader-utils': '06fcc0a',
  ufo: '11308c0',
  pflag: '5fdac2d',
  'body-parser': 'b1f3d58',
  normalizr: 'c2ab080',
  pluggy: 'e382e72',
  h11: '62c5068',
  wtforms: '62bbb07',
  'tailwind-merge': 'a72f2f4',
  'jest-dom': '213256f',
  itsdangerous: '672971d',
  pyflakes: '59ec459',
  parse: '7384477',
  'python-semver': 'd8813b6',
  morgan: '203c758',
  mistune: 'b5dd994',
  tinydb: '2283a2b',
  dataloader: 'b70dea3',
  schema: '310a123',
  toolz: '568c2b8',
  'django-filter': 'ec717ea1',
  'strsim-rs': '43d4443',
};
const { TROTH_BENCH_HISTORY, TROTH_BENCH_COMMITS = '100', TROTH_BENCH_COMMAND = 'check' } = process.env;
const SHOWN = { findings: 6, lines: 10, characters: 150 };

type Answer = GateReport & { readonly changes?: readonly Record<'verdict' | 'evidence', string>[] };

function judge(cwd: string, commit: string): Answer {
  run(cwd, 'git', 'checkout', '--quiet', '--force', '--detach', commit);
  const words = [
    process.execPath,
    join(BUNDLE, 'troth.cjs'),
    TROTH_BENCH_COMMAND,
    '--base',
    'HEAD~1',
    '--format',
    'json',
  ];
  const { result, wall } = attempt(words, { cwd });
  const answer: Answer = { status: 'unverified', findings: [], ...JSON.parse(result.stdout || '{}') };
  const subject = run(cwd, 'git', 'log', '-1', '--format=%h %s');
  const verdicts = [...groupBy(answer.changes ?? [], ({ verdict }) => verdict)].map(
    ([name, all]) => `${all.length} ${name}`,
  );
  echo(
    `${answer.status.padEnd(10)} ${(wall / 1000).toFixed(1).padStart(5)} s  ${subject.slice(0, 90)}  [${verdicts.join(', ')}]`,
  );
  if (answer.status === 'unverified' && answer.findings.length === 0) echo(`    ${result.stdall.slice(0, 500)}`);
  const doubts = (answer.changes ?? []).filter(({ verdict }) => !/^(same|stronger|equivalent)$/.test(verdict));
  for (const text of [...new Set(doubts.map(({ verdict, evidence }) => `${verdict}: ${evidence}`))].slice(
    0,
    SHOWN.findings,
  ))
    echo(`    ${text.slice(0, SHOWN.characters * 2)}`);
  for (const { rule, file, line, message, detail = [] } of answer.findings.slice(0, SHOWN.findings)) {
    echo(`    ${rule} ${file ?? ''}:${line ?? ''} ${message}`);
    for (const text of detail.slice(0, SHOWN.lines)) echo(`        ${text.slice(0, SHOWN.characters)}`);
  }
  return answer;
}

for (const name of TROTH_BENCH_HISTORY?.split(',') ?? Object.keys(PROJECTS)) {
  const cwd = join(DOWNLOADS, name);
  if (!fs.existsSync(cwd)) {
    echo(`${name}: not measured, since it is not in ${DOWNLOADS}`);
    continue;
  }
  const newest = PROJECTS[name] ?? run(cwd, 'git', 'rev-parse', 'HEAD');
  const commits = /^\d{1,4}$/.test(TROTH_BENCH_COMMITS)
    ? run(cwd, 'git', 'rev-list', '--first-parent', '--reverse', '-n', TROTH_BENCH_COMMITS, newest).split('\n')
    : TROTH_BENCH_COMMITS.split(',');
  const answers = commits.map((commit) => judge(cwd, commit));
  run(cwd, 'git', 'checkout', '--quiet', '--force', '--detach', newest);
  const counts = [...groupBy(answers, ({ status }) => status)].map(([status, all]) => `${all.length} ${status}`);
  echo(
    `${name}, ${commits.length} commits, ${answers.filter(({ changes }) => changes?.length).length} edit a guarded test: ${counts.join(', ')}`,
  );
}
