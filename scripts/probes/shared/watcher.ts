import { closeSync as close, openSync as open, writeSync as write } from 'node:fs';
import inspector from 'node:inspector';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import type { Sighting } from '../../../lib/runners/shared/trace.ts';
import { TRIAL_VARIABLE } from '../../../lib/runners/shared/trial.ts';
import { findCaller } from './caller.ts';
import { startCoverage } from './coverage.ts';
import { type Access, intercept, NATIVE, unwatchedModules } from './intercept.ts';
import { SCRATCH } from './scratch.ts';
import { theSwitch } from './switch.ts';

// Taken now, since a test may put a mock in their place.
const { closeSync, openSync, writeSync } = { closeSync: close, openSync: open, writeSync: write };
const { stringify } = JSON;
/** Rewritten code tells for itself what it ran. */
const IS_TRIAL = !!process.env[TRIAL_VARIABLE];

/** Writes each sighting once, and at once: a runner may end its workers without warning. */
class TraceFile {
  private static opened = 0;
  private readonly name = `trace-${process.pid}-${threadId}-${TraceFile.opened++}.jsonl`;
  private readonly seen = new Set<string>();
  private descriptor: number | undefined;

  add(sighting: Sighting): void {
    if (IS_TRIAL) return;
    const line = `${stringify(sighting)}\n`;
    if (this.seen.has(line)) return;
    this.seen.add(line);
    this.descriptor ??= openSync(join(SCRATCH, this.name), 'a');
    writeSync(this.descriptor, line);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** Watches one thread of a test runner. */
export class Watcher {
  private readonly runners = new TraceFile();
  private tests: TraceFile | undefined;
  private takeCoverage: (() => string[]) | undefined;
  private readonly running = new Map<string, { file: string; files: Set<string> }>();
  private lastGroup: unknown;
  private isBusy = false;

  /** Outside tests, only `.env` files and what the project's own code does are kept, as in a config or a global setup. */
  watchesRunner = false;

  constructor() {
    if (IS_TRIAL) {
      // Before any of the project's code can take hold of the functions that this fences.
      theSwitch();
      return;
    }
    intercept((access, what) => {
      if (this.isBusy || !(this.tests || this.watchesRunner)) return;
      this.isBusy = true;
      try {
        this.saw(access, what);
      } finally {
        this.isBusy = false;
      }
    });
  }

  private saw(access: Access, what: string): void {
    const caller = findCaller();
    const isEnvFile = access === 'open' && /[\\/]\.env[^\\/]*$/.test(what);
    if (!this.tests && caller.kind !== 'project' && !isEnvFile) return;
    if (caller.kind === 'tooling' && what !== NATIVE) {
      if (access === 'open') this.note({ kind: 'load', what });
      return;
    }
    const kind = ({ open: 'read', look: 'read', write: 'write', escape: 'unobserved', name: 'named' } as const)[access];
    const [current] = this.running.values();
    this.note({ kind, what, during: current?.file, by: caller.kind === 'project' ? caller.file : undefined });
  }

  note(sighting: Sighting): void {
    (this.tests ?? this.runners).add(sighting);
  }

  /** For what holds for every test file of the run. */
  noteForAll(sighting: Sighting): void {
    this.runners.add(sighting);
  }

  /** Starts a trace for tests that share their modules, unless one is open. */
  open(): void {
    if (this.tests || IS_TRIAL) return;
    this.takeCoverage ??= startCoverage();
    this.tests = new TraceFile();
  }

  /** Notes what has been loaded and run since the last time. This is the costly step. */
  collect(): void {
    const [current] = this.running.values();
    for (const what of this.takeCoverage?.() ?? []) {
      this.tests?.add({ kind: 'load', what, during: current?.file });
      for (const { files } of this.running.values()) files.add(what);
    }
    for (const name of unwatchedModules()) this.tests?.add({ kind: 'unobserved', what: `uses node:${name}` });
    this.lastGroup = undefined;
  }

  /** `group` is the test's suite, if that is known. Between two tests of one suite, nothing runs that is not theirs. */
  begin(file: string, key: string, group?: unknown): void {
    if (group === undefined || group !== this.lastGroup || this.running.size > 0) this.collect();
    this.note({ kind: 'test-file', what: file });
    this.running.set(key, { file, files: new Set() });
  }

  /** Tests that overlap share what ran meanwhile. */
  end(key: string, group?: unknown): void {
    const test = this.running.get(key);
    if (!test) return;
    this.collect();
    this.lastGroup = group;
    this.running.delete(key);
    this.note({ kind: 'ran', what: key, during: test.file, files: [...test.files] });
  }

  close(): void {
    this.collect();
    this.tests?.close();
    this.tests = undefined;
  }
}

/** The thread's one watcher. It hangs on a built-in module, which is the same for every probe and in every sandbox. */
export function theWatcher(): Watcher {
  const home = inspector as unknown as Record<symbol, Watcher>;
  const key = Symbol.for('troth.watcher');
  home[key] ??= new Watcher();
  return home[key];
}

/** Keeps a preload out of what a test forks, which would otherwise inherit the flag. */
export function forgetPreload(): void {
  process.execArgv = process.execArgv.filter((flag) => !/^--require=.*-preload\.cjs$/.test(flag));
}
