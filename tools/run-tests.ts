// Node 20's test runner expands no globs. Arguments narrow the run to files whose path holds one of them.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

const filters = process.argv.slice(2);
const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => join('test', path))
  .filter((path) => path.endsWith('.test.ts') && !path.includes('fixtures'))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
  .sort();
if (files.length === 0) throw new Error(`no test file matches ${filters.join(', ')}`);

const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${availableParallelism()}`];
// No test uses TLS, and loading extra certificates can double the start-up of each of the many processes.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { env, stdio: 'inherit' }).status ?? 1;
