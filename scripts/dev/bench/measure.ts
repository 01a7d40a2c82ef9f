import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { $, fs, type ProcessOutput } from 'zx';
import { SYNC } from '../programs.ts';
import { BUNDLE, ENV } from '../sandbox/repo.ts';

/** Corpora and peers stay here between runs. */
export const DOWNLOADS = process.env.TROTH_BENCH_DOWNLOADS ?? join(tmpdir(), '..', '..', 'troth-bench');
fs.ensureDirSync(DOWNLOADS);

/** Extra certificates triple Node's own start-up, which would flatter every ratio to it. */
const BARE = { NODE_EXTRA_CA_CERTS: undefined };

export interface Setting {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Runs untimed ahead of each round. */
  readonly before?: () => unknown;
  readonly exit?: number;
  readonly input?: string;
}

/** Runs once, and gives the milliseconds that it took. */
export type Subject = () => number;

/** Runs a program, whatever its exit code. The clock covers the process alone, and none of zx's own work. */
export function attempt(
  words: readonly string[],
  { cwd, env, input }: Setting = {},
): { result: ProcessOutput; wall: number } {
  let wall = 0;
  const spawnSync = ((...args: Parameters<typeof SYNC.spawnSync>) => {
    const start = performance.now();
    const ended = SYNC.spawnSync(...args);
    wall = performance.now() - start;
    return ended;
  }) as typeof SYNC.spawnSync;
  const result = $({ ...SYNC, spawnSync, cwd, input, env: { ...ENV, ...BARE, ...env } })`${words}`;
  return { result, wall };
}

/** The output of a step that must succeed. */
export function run(cwd: string, ...words: string[]): string {
  const { ok, stdout, stdall } = $({ ...SYNC, cwd, env: ENV })`${words}`;
  if (!ok) throw new Error(`${words.join(' ')} failed: ${stdall}`);
  return stdout.trim();
}

/** A whole process to time. */
export function program(command: string, args: readonly string[], setting: Setting = {}): Subject {
  return () => {
    setting.before?.();
    const { result, wall } = attempt([command, ...args], setting);
    if (result.exitCode !== (setting.exit ?? 0))
      throw new Error(`${command} ${args.join(' ')} exited ${result.exitCode}: ${result.stdall}`);
    return wall;
  };
}

export const troth = (args: readonly string[], setting?: Setting, bundle = BUNDLE): Subject =>
  program(process.execPath, [join(bundle, 'troth.cjs'), ...args], setting);

export const bareNode = program(process.execPath, ['-e', '0']);

/**
 * The median milliseconds of each subject. They take turns, so that a busy moment slows all of them alike.
 * `TROTH_BENCH_ROUNDS` overrules the number of rounds.
 */
export function medians<Name extends string>(subjects: Record<Name, Subject>, usual = 11): Record<Name, number> {
  const rounds = Number(process.env.TROTH_BENCH_ROUNDS ?? usual);
  const all = Object.entries<Subject>(subjects).map(([name, subject]) => ({ name, subject, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) for (const { subject, times } of all) times.push(subject());
  const entries = all.map(({ name, times }) => [name, times.sort((a, b) => a - b)[rounds >> 1]]);
  return Object.fromEntries(entries);
}

/** Prints one ratio beside its target, which is an upper limit. */
export function report(label: string, time: number, reference: number, limit?: number): void {
  const ratio = time / reference;
  const verdict = limit === undefined ? '' : `  target ${limit}×: ${ratio <= limit ? 'met' : 'MISSED'}`;
  console.log(
    `${label.padEnd(64)} ${ratio.toFixed(2).padStart(6)}×  (${time.toFixed(0)} ms / ${reference.toFixed(0)} ms)${verdict}`,
  );
}
