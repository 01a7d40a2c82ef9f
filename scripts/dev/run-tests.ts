// Runs every test file, or those whose path holds one of the arguments.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { groupBy } from '../../lib/base/collections.ts';

/** Tests often wait for a program, so one more than there are cores. */
const AT_ONCE = availableParallelism() + 1;
/** Loading the source takes longer than most files' tests do, so files share a process. */
const PROCESSES = AT_ONCE * 3;

/** Its first test holds the others back until every file has done its set-up. */
function entryFor(files: readonly string[]): string {
  const imports = files.map((file) => `  await import(${JSON.stringify(pathToFileURL(file))});`);
  const title = JSON.stringify(`these files load: ${files.join(', ')}`);
  return [
    "import { test } from 'node:test';",
    'const loading = (async () => {',
    ...imports,
    '})();',
    `test(${title}, () => loading);`,
  ].join('\n');
}

const filters = process.argv.slice(2);
const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => join('test', path))
  .filter((path) => path.endsWith('.test.ts') && !path.includes('fixtures'))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
  .sort();
if (files.length === 0) throw new Error(`no test file matches ${filters.join(', ')}`);

const folder = mkdtempSync(join(tmpdir(), 'troth-suite-'));
const entries = [...groupBy(files, (file) => files.indexOf(file) % PROCESSES)].map(([number, share]) => {
  const entry = join(folder, `${number}.mjs`);
  writeFileSync(entry, entryFor(share));
  return entry;
});

const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${AT_ONCE}`];
// No test uses TLS, and loading extra certificates can double the start-up of each of the many processes.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
process.exitCode = spawnSync(process.execPath, [...flags, ...entries], { env, stdio: 'inherit' }).status ?? 1;
rmSync(folder, { recursive: true });
