import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { groupBy, memoize } from '../../../lib/base/collections.ts';
import { isDone, nextTask, post } from '../../../lib/runners/shared/mailbox.ts';
import type { Listed } from '../../../lib/runners/shared/series.ts';
import { doubt, ORDER, TRIALS } from '../shared/series.ts';
import { theSwitch } from '../shared/switch.ts';
import { TURN, type Turn } from './turn.ts';

// Drives vitest 3 or later. A worker runs a test file once for each of its trials, with fresh modules each time.

interface Config {
  setupFiles: string[];
  readonly pool: string;
  readonly dangerouslyIgnoreUnhandledErrors?: boolean;
  readonly sequence: { setupFiles: string };
  readonly snapshotOptions: { updateSnapshot: string };
}

interface Specification {
  readonly moduleId: string;
  readonly pool: string;
  readonly project: { readonly config: Config };
}

interface Vitest {
  readonly config: Config;
  readonly projects: readonly { readonly config: Config }[];
  readonly version: string;
  standalone?(): Promise<void>;
  init(): Promise<void>;
  globTestSpecifications(filters: string[]): Promise<Specification[]>;
  runTestSpecifications(specifications: readonly Specification[]): Promise<unknown>;
  close(): Promise<void>;
}

Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
const entry = createRequire(process.env.TROTH_VITEST as string).resolve('vitest/node');
const { createVitest, parseCLI } = await import(pathToFileURL(entry).href);

// vitest runs a set-up file again only if it transforms it, as it does one in the project. This is troth's copy of that.
const NEXT_TRIAL = join(process.cwd(), '.troth-next-trial.js');
writeFileSync(NEXT_TRIAL, 'globalThis.__vitest_worker__.nextTrial();\n');

const { options } = parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
const vitest: Vitest = await createVitest('test', { ...options, watch: false, reporters: [{}] });
const oneWorker = { isolate: false, maxWorkers: 1, minWorkers: 1 };
const untilVersion4 = { poolOptions: { forks: { singleFork: true }, threads: { singleThread: true } } };
for (const config of new Set([vitest, ...vitest.projects].map((each) => each.config))) {
  Object.assign(config, oneWorker, vitest.standalone ? {} : untilVersion4);
  config.snapshotOptions.updateSnapshot = 'none';
  config.setupFiles = [process.env.TROTH_SETUP as string, NEXT_TRIAL, ...config.setupFiles];
  config.sequence.setupFiles = 'list';
}
await (vitest.standalone?.() ?? vitest.init());

/** A worker takes the files of one project that ask for the same environment. */
const environmentOf = memoize((file: string) =>
  String(readFileSync(file, 'utf8').match(/@(vitest|jest)-environment.*/g)),
);
const sharesWorker = (a: Specification, b: Specification): boolean =>
  a.project === b.project && environmentOf(a.moduleId) === environmentOf(b.moduleId);

let worker: { readonly specification: Specification; readonly run: Promise<unknown> } | undefined;

async function dismissWorker(): Promise<void> {
  if (worker) post(TURN, null);
  await worker?.run;
  worker = undefined;
}

async function runTurn(specification: Specification, turn: Turn): Promise<void> {
  if (worker && !(turn.mayStay && sharesWorker(worker.specification, specification))) await dismissWorker();
  post(TURN, turn);
  worker ??= { specification, run: vitest.runTestSpecifications(turn.trials.map(() => specification)) };
  if (!(await isDone(TURN, worker.run))) await dismissWorker();
}

const specificationsOf = memoize(async (file: string) =>
  (await vitest.globTestSpecifications([file])).filter(
    ({ moduleId, pool }) => join(moduleId) === file && pool !== 'typescript',
  ),
);

for (let series: readonly Listed[] | null = TRIALS; series; series = await nextTask<Listed[]>(ORDER)) {
  for (const trials of groupBy(series, (trial) => (trial.isolated ? trial : trial.file)).values()) {
    const own = await specificationsOf(trials[0]?.file as string);
    if (own.some(({ pool }) => pool !== 'forks' && pool !== 'threads')) continue;
    for (const specification of own)
      await runTurn(specification, {
        trials,
        moduleId: specification.moduleId,
        isLastPart: specification === own.at(-1),
        mayStay: own.length === 1 && !trials[0]?.isolated && Number.parseInt(vitest.version, 10) >= 4,
        ignoresStrays: !!vitest.config.dangerouslyIgnoreUnhandledErrors,
      });
  }
  // A global set-up that runs product code does so here, where no trial's mutant is on.
  if (theSwitch().hasRun) doubt(series);
}
await dismissWorker();
await vitest.close();
process.exit(0);
