import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUNDLE, ENV } from '../support/repo.ts';

/** Corpora and peers stay here between runs. */
export const DOWNLOADS = process.env.TROTH_BENCH_DOWNLOADS ?? join(tmpdir(), '..', '..', 'troth-bench');
mkdirSync(DOWNLOADS, { recursive: true });

/** Extra certificates triple Node's own start-up, which would flatter every ratio to it. */
const BARE = { NODE_EXTRA_CA_CERTS: undefined };

/** A whole process to time. `before` runs untimed ahead of each round. */
export function program(command, args, { cwd, before, exit = 0, env } = {}) {
  return () => {
    before?.();
    const start = performance.now();
    const result = spawnSync(command, args, { cwd, env: { ...ENV, ...BARE, ...env }, maxBuffer: 2 ** 30 });
    const elapsed = performance.now() - start;
    if (result.status !== exit)
      throw new Error(`${command} ${args.join(' ')} exited ${result.status}: ${result.stderr}`);
    return elapsed;
  };
}

export const troth = (args, options) => program(process.execPath, [join(BUNDLE, 'troth.cjs'), ...args], options);

export const bareNode = program(process.execPath, ['-e', '0']);

/** The median milliseconds of each subject. They take turns, so that a busy moment slows all of them alike. */
export function medians(subjects, rounds = 11) {
  const times = Object.fromEntries(Object.keys(subjects).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const [name, run] of Object.entries(subjects)) times[name].push(run());
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, all.sort((a, b) => a - b)[rounds >> 1]]));
}

/** Prints one ratio beside its target, which is an upper limit. */
export function report(label, time, reference, limit) {
  const ratio = time / reference;
  const verdict = limit === undefined ? '' : `  target ${limit}×: ${ratio <= limit ? 'met' : 'MISSED'}`;
  console.log(
    `${label.padEnd(64)} ${ratio.toFixed(2).padStart(6)}×  (${time.toFixed(0)} ms / ${reference.toFixed(0)} ms)${verdict}`,
  );
}
