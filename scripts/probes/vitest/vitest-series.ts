import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { groupBy } from '../../../lib/base/collections.ts';
import type { Trial } from '../../../lib/runners/shared/trial.ts';
import { FILES } from '../shared/journal.ts';
import { SCRATCH } from '../shared/scratch.ts';
import { begin, doubt, end, TRIALS } from '../shared/series.ts';
import { theSwitch } from '../shared/switch.ts';
import { type File, isObsolete, reported } from './tasks.ts';

// Drives vitest 3 or later. One worker runs a test file once for each of its trials, with fresh modules each time.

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
  readonly state: { getUnhandledErrors(): readonly unknown[] };
  standalone?(): Promise<void>;
  init(): Promise<void>;
  globTestSpecifications(filters: string[]): Promise<Specification[]>;
  runTestSpecifications(specifications: readonly Specification[]): Promise<unknown>;
  close(): Promise<void>;
}

Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
const entry = createRequire(process.env.TROTH_VITEST as string).resolve('vitest/node');
const { createVitest, parseCLI } = await import(pathToFileURL(entry).href);

let turn = { trials: [] as readonly Trial[], done: 0, strays: 0, isLastPart: true };

/** An error outside any test may come from the trial before, so neither is vouched for. */
function doubtStrays(): void {
  const strays = vitest.config.dangerouslyIgnoreUnhandledErrors ? 0 : vitest.state.getUnhandledErrors().length;
  if (strays > turn.strays) doubt(turn.trials.slice(Math.max(0, turn.done - 2), turn.done));
  turn.strays = strays;
}

const reporter = {
  onTestModuleEnd({ task }: { task: File }): void {
    const trial = turn.trials[turn.done++];
    if (!trial) return;
    if (task.result) task.result.errors = task.result.errors?.filter((error) => !isObsolete(error));
    end(trial, [...reported(task, task, [])], turn.isLastPart);
    doubtStrays();
    const next = turn.trials[turn.done];
    if (next) begin(next);
  },
};

// vitest runs a set-up file again only if it transforms it, as it does one in the project. This is troth's copy of that.
const NEXT_TRIAL = join(process.cwd(), '.troth-next-trial.js');
writeFileSync(NEXT_TRIAL, 'globalThis.__vitest_worker__.nextTrial();\n');

const { options } = parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
const vitest: Vitest = await createVitest('test', { ...options, watch: false, reporters: [reporter] });
const oneWorker = { isolate: false, maxWorkers: 1, minWorkers: 1 };
const untilVersion4 = { poolOptions: { forks: { singleFork: true }, threads: { singleThread: true } } };
for (const config of new Set([vitest, ...vitest.projects].map((each) => each.config))) {
  Object.assign(config, oneWorker, vitest.standalone ? {} : untilVersion4);
  config.snapshotOptions.updateSnapshot = 'none';
  config.setupFiles = [process.env.TROTH_SETUP as string, NEXT_TRIAL, ...config.setupFiles];
  config.sequence.setupFiles = 'list';
}
await (vitest.standalone?.() ?? vitest.init());

const specifications = await vitest.globTestSpecifications([...FILES]);
for (const trials of groupBy(TRIALS, (trial) => (trial.isolated ? trial : trial.file)).values()) {
  const own = specifications.filter(
    ({ moduleId, pool }) => join(moduleId) === trials[0]?.file && pool !== 'typescript',
  );
  if (own.some(({ pool }) => pool !== 'forks' && pool !== 'threads')) continue;
  writeFileSync(join(SCRATCH, 'turn.json'), JSON.stringify(trials));
  for (const specification of own) {
    turn = { trials, done: 0, strays: 0, isLastPart: specification === own.at(-1) };
    begin(trials[0] as Trial);
    await vitest.runTestSpecifications(trials.map(() => specification));
    doubtStrays();
    if (turn.done < trials.length) process.exit();
  }
}
// A global set-up that runs product code does so here, where no trial's mutant is on.
if (theSwitch().hasRun) doubt(TRIALS);
await vitest.close();
process.exit(0);
