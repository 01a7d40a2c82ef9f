import { availableParallelism } from 'node:os';
import { readText } from '../../repo/snapshot.ts';
import type { SetUp } from '../runner.ts';

const OPTIONS = /^\s*addopts\s*[=:].*(\n([ \t]+.*|\]))*/m;
const PROCESSES = /(?:^|[\s"'=])(?:-n|--numprocesses)["',\s=]*(\d+|auto|logical)\b/;

/** The processes of pytest-xdist cannot be watched, so troth starts as many of its own, under the same names. */
export function workers({ snapshot, settings, configuration }: SetUp): Record<string, string>[] {
  const configs = configuration.filter((path) => /\.(ini|toml|cfg)$/.test(path));
  const options = [
    settings?.args?.join(' '),
    ...configs.map((path) => OPTIONS.exec(readText(snapshot, path) ?? '')?.[0]),
  ].join(' ');
  const [, asked] = PROCESSES.exec(options) ?? [];
  // Groups may span files, and must share a process.
  if (!asked || /loadgroup|--dist\W+each/.test(options)) return [];
  const length = Math.min(availableParallelism(), /\d/.test(asked) ? Number(asked) : Number.POSITIVE_INFINITY);
  return Array.from({ length }, (_, index) => ({
    PYTEST_XDIST_WORKER: `gw${index}`,
    PYTEST_XDIST_WORKER_COUNT: String(length),
  }));
}
