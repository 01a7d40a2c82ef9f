import type { ChildProcess } from 'node:child_process';
import { closeSync as close, openSync as open, writeSync as write } from 'node:fs';
import inspector from 'node:inspector';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { PROBE, type Sighting } from '../../../lib/runners/shared/trace.ts';
import { TRIAL_VARIABLE } from '../../../lib/runners/shared/trial.ts';
import { findCaller } from './caller.ts';
import { followChildren } from './children.ts';
import { startCoverage } from './coverage.ts';
import { type Access, intercept, type Listener, NATIVE, unwatchedModules } from './intercept.ts';
import { SCRATCH } from './scratch.ts';
import { serveSources } from './sources.ts';
import { theSwitch } from './switch.ts';
import { END, isWatched, PATHS, probedIn } from './weave.ts';

// Taken now, since a test may put a mock in their place.
const { closeSync, openSync, writeSync } = { closeSync: close, openSync: open, writeSync: write };
const [{ stringify }, settled, now] = [JSON, Promise.resolve(), process.uptime];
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
    try {
      this.descriptor ??= openSync(join(SCRATCH, this.name), 'a');
      writeSync(this.descriptor, line);
    } catch (error) {
      // A process that a test started may outlive the run.
      if (Object(error).code !== 'ENOENT') throw error;
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

interface Running {
  readonly file: string;
  readonly since: number;
  readonly functions: Map<string, Set<number>>;
}

/** Watches one thread of a test runner. */
export class Watcher {
  private readonly runners = new TraceFile();
  private tests: TraceFile | undefined;
  private takeCoverage: (() => string[]) | undefined;
  private readonly running = new Map<string, Running>();
  /** The test file whose suites are under way, and the modules that are loading. */
  private file: string | undefined;
  private loading: string[] = [];
  /** By the key of its file, each function that has been noted since any of those last changed. */
  private noted = new Map<number, Set<number>>();
  private readonly probed = new Set<string>();
  private readonly children = new Map<string, ChildProcess>();
  private isBusy = false;

  /** Outside tests, only `.env` files and what the project's own code does are kept, as in a config or a global setup. */
  isRunner = false;

  constructor() {
    if (IS_TRIAL) {
      // Before any of the project's code can take hold of the functions that this fences.
      theSwitch();
      return;
    }
    const listener: Listener = (access, what) => {
      if (this.isBusy || !(this.tests || this.isRunner)) return;
      this.isBusy = true;
      try {
        this.saw(access, what);
      } finally {
        this.isBusy = false;
      }
    };
    serveSources(this);
    intercept(listener);
    followChildren(listener, this);
    syncBuiltinESMExports();
    this.inhabit(globalThis);
  }

  /** Gives a realm the probe that watched scripts call. One that looks at a function's text depends on all of it. */
  inhabit(realm: typeof globalThis): void {
    if (IS_TRIAL || PATHS.size === 0 || Object.hasOwn(realm, PROBE)) return;
    const probe = (key: number, number: number): void => {
      if (!this.noted.get(key)?.has(number)) this.called(key, number);
    };
    Object.defineProperty(realm, PROBE, { value: probe });
    const { prototype } = realm.Function;
    prototype.toString = new Proxy(prototype.toString, {
      apply: (target, self) => {
        const text: string = Reflect.apply(target, self, []);
        for (const path of probedIn(text)) this.onText(path);
        return text;
      },
    });
  }

  onText(what: string): void {
    (what ? (this.tests ?? this.runners) : this.runners).add({ kind: 'text', what, during: this.during() });
  }

  private during(): string | undefined {
    const [current] = this.running.values();
    return current?.file ?? this.file;
  }

  private called(key: number, number: number): void {
    const path = PATHS.get(key);
    if (!path) return;
    if (number === END || number === 0) this.noted = new Map();
    if (number === END) return void this.loading.splice(Math.max(0, this.loading.lastIndexOf(path)));
    if (number === 0) {
      this.probed.add(path);
      this.note({ kind: 'load', what: path, during: this.during() });
      // A module that throws, or waits, never says that it has ended.
      if (this.loading.push(path) === 1) settled.then(() => this.enter(this.file));
    } else this.noted.set(key, (this.noted.get(key) ?? new Set<number>()).add(number));
    for (const { functions } of this.running.values())
      functions.set(path, (functions.get(path) ?? new Set<number>()).add(number));
    const by = this.loading.at(-1);
    if (by || this.running.size === 0)
      this.note({ kind: 'ran', what: '', during: this.during(), by, functions: { [path]: [number] } });
  }

  isOnBehalfOfTests(): boolean {
    const { kind } = findCaller();
    return kind === 'project' ? !!this.tests || this.isRunner : kind === 'library' && !!this.tests;
  }

  onChild(token: string, child?: ChildProcess): void {
    const [caller, [test]] = [findCaller(), this.running.keys()];
    if (child) this.children.set(token, child);
    this.note({
      kind: 'child',
      what: token,
      during: this.during(),
      test,
      by: caller.kind === 'project' ? caller.file : undefined,
    });
  }

  private saw(access: Access, what: string): void {
    const caller = findCaller();
    const isEnvFile = access === 'open' && /[\\/]\.env[^\\/]*$/.test(what);
    if (!this.tests && caller.kind !== 'project' && !isEnvFile) return;
    const [current] = this.running.values();
    if (caller.kind === 'tooling' && what !== NATIVE) {
      if (access === 'open') this.note({ kind: 'load', what, during: current?.file });
      return;
    }
    const kind = ({ open: 'read', look: 'read', write: 'write', escape: 'unobserved', name: 'named' } as const)[access];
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
    this.takeCoverage = startCoverage();
    this.tests = new TraceFile();
    this.enter(undefined);
  }

  /** Notes what was loaded with no probes. This is the costly step. */
  collect(): void {
    for (const what of this.takeCoverage?.().filter((path) => !this.probed.has(path)) ?? []) {
      this.tests?.add({ kind: 'load', what });
      if (isWatched(what)) this.onText(what);
    }
    for (const name of unwatchedModules()) this.tests?.add({ kind: 'unobserved', what: `uses node:${name}` });
  }

  /** For a runner that has several files in one process: what runs from now on, outside a test, is this one's. */
  enter(file: string | undefined): void {
    [this.file, this.loading, this.noted] = [file, [], new Map()];
  }

  begin(file: string, key: string): void {
    this.enter(this.file);
    this.note({ kind: 'test-file', what: file });
    this.running.set(key, { file, since: now(), functions: new Map() });
    for (const [token, { exitCode, signalCode }] of this.children)
      if (exitCode === null && signalCode === null) this.note({ kind: 'child', what: token, during: file });
      else this.children.delete(token);
  }

  /** Tests that overlap share what ran meanwhile. */
  end(key: string): void {
    const test = this.running.get(key);
    if (!test) return;
    this.running.delete(key);
    this.enter(this.file);
    const functions = Object.fromEntries([...test.functions].map(([path, numbers]) => [path, [...numbers]]));
    this.note({ kind: 'ran', what: key, during: test.file, functions, seconds: now() - test.since });
  }

  close(): void {
    // A test that never ended has run its functions all the same.
    for (const key of this.running.keys()) this.end(key);
    if (this.tests) this.collect();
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
