import { nextTask, posted } from '../../../lib/runners/shared/mailbox.ts';
import type { Listed } from '../../../lib/runners/shared/series.ts';
import { TIMED_OUT } from '../../../lib/runners/shared/trial.ts';
import { keepGlobals } from '../shared/globals.ts';
import { begin, doubt, end } from '../shared/series.ts';
import { theSwitch } from '../shared/switch.ts';
import { type File, isObsolete, reported } from './tasks.ts';
import { TURN, type Turn } from './turn.ts';

// Loads once in a worker. What it leaves there switches to the next trial, before each run of the worker's test file.
// The worker reports by itself: telling the main process of each test would cost more than running it.

interface Task {
  mode: string;
  readonly file: Task;
  readonly tasks?: readonly Task[];
  readonly result?: { readonly state: string; readonly errors?: readonly { readonly message?: string }[] };
  readonly fails?: boolean;
  readonly retry?: unknown;
}

interface Api {
  afterEach(run: (context: { task: Task }) => void): void;
  readonly vi: Readonly<Record<'useRealTimers' | 'unstubAllGlobals' | 'unstubAllEnvs', () => void>>;
}

interface Worker {
  nextTrial?(): void;
  /** Its calls to the main process. */
  rpc: object;
  readonly config: { isolate: boolean; testTimeout: number };
  /** It runs these one after another, also those that are added on the way. */
  readonly ctx: { readonly files: unknown[] };
}

const { afterEach, vi }: Api = await import(process.env.TROTH_VITEST as string);
const worker: Worker = Reflect.get(globalThis, '__vitest_worker__');
// The worker then drops its modules and mocks between runs.
worker.config.isolate = true;
const { testTimeout } = worker.config;
const undoing = [vi.useRealTimers, vi.unstubAllGlobals, vi.unstubAllEnvs, keepGlobals()];
const [nextTick, { memoryUsage }] = [setImmediate, process];
/** What tests leak adds up over thousands of trials. */
const hasRoom = (): boolean => memoryUsage().heapUsed < 500e6;

let turn = posted<Turn>(TURN);
let [started, hasStrays] = [0, false];
let file: File | undefined;

function skipTheRest(task: Task): void {
  if (!task.result) task.mode = 'skip';
  task.tasks?.forEach(skipTheRest);
}

worker.nextTrial = () => {
  for (const undo of undoing) undo();
  const trial = turn.trials[started++] as Listed;
  begin(trial);
  theSwitch().start(trial);
  worker.config.testTimeout = Math.min(testTimeout || Number.MAX_SAFE_INTEGER, trial.patience ?? testTimeout);
  if (trial.patience)
    afterEach(({ task: { result, fails, retry, file: whole } }) => {
      const hasWaited = result?.errors?.some(({ message = '' }) => TIMED_OUT.test(message));
      if (result?.state === 'fail' && (trial.bail || hasWaited) && !fails && !retry) skipTheRest(whole);
    });
};

async function finish(ran: File): Promise<void> {
  // A promise that nothing handles is told of only now.
  await new Promise((go) => nextTick(go));
  const trial = turn.trials[started - 1] as Listed;
  if (ran.result) ran.result.errors = ran.result.errors?.filter((error) => !isObsolete(error));
  const tests = [...reported(ran, ran, [])];
  end(trial, tests, turn.isLastPart);
  // An error outside any test may come from the trial before, so neither is vouched for.
  if (hasStrays && !turn.ignoresStrays) doubt(turn.trials.slice(Math.max(0, started - 2), started));
  // Only a whole file that passes shows that the trials have left nothing behind.
  const isClean = !hasStrays && !trial.tests && tests.every(({ outcome }) => outcome !== 'failed');
  hasStrays = false;
  const next = started === turn.trials.length && turn.mayStay && isClean && hasRoom() && (await nextTask<Turn>(TURN));
  if (!next) return;
  [turn, started] = [next, 0];
  worker.ctx.files.push(...next.trials.map(() => ({ filepath: next.moduleId })));
}

const unsaid = async (): Promise<void> => {};
const OWN_CALLS: Readonly<Record<string | symbol, unknown>> = {
  onQueued: unsaid,
  onUserConsoleLog: unsaid,
  onAfterSuiteRun: unsaid,
  snapshotSaved: unsaid,
  async onCollected([collected]: readonly File[]): Promise<void> {
    file = collected;
  },
  async onUnhandledError(): Promise<void> {
    hasStrays = true;
  },
  async onTaskUpdate(_results: unknown, events: readonly (readonly [id: string, name: string])[]): Promise<void> {
    const ran = file;
    if (!ran || !events.some(([id, name]) => id === ran.id && /^suite-(finished|failed-early)$/.test(name))) return;
    file = undefined;
    await finish(ran);
  },
};
worker.rpc = new Proxy(worker.rpc, {
  get: (calls, name) => (Object.hasOwn(OWN_CALLS, name) ? OWN_CALLS[name] : Reflect.get(calls, name)),
});
