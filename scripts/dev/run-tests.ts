// Runs the short test files, with `--long` the others, and with any other arguments those whose path holds one.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { $, fs, glob, os } from 'zx';
import { SYNC } from './programs.ts';
import { shareOut } from './shares.ts';

/** Tests often wait for a program, so one more than there are cores. */
const AT_ONCE = os.availableParallelism() + 1;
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

/** The long files, with roughly the seconds that each takes. A wrong figure only makes the shares uneven. */
const LONG: Record<string, number> = fs.readJsonSync(new URL('long-tests.json', import.meta.url));
const USUAL_SECONDS = 3;
const nameOf = (file: string): string => file.slice('test/'.length, -'.test.ts'.length);
const secondsOf = (file: string): number => LONG[nameOf(file)] ?? USUAL_SECONDS;

const filters = process.argv.slice(2).filter((word) => word !== '--long');
const isWanted = (file: string): boolean =>
  filters.length > 0
    ? filters.some((filter) => file.includes(filter))
    : nameOf(file) in LONG === process.argv.includes('--long');
const files = (await glob('test/**/*.test.ts', { ignore: ['**/fixtures/**'] })).filter(isWanted).sort();
if (files.length === 0) throw new Error(`no test file matches ${filters.join(', ')}`);

const folder = fs.mkdtempSync(join(os.tmpdir(), 'troth-suite-'));
const entries = shareOut(files, secondsOf, PROCESSES).map((share, rank) => {
  // Node starts the files in the order of their names.
  const entry = join(folder, `${String(rank).padStart(3, '0')}.mjs`);
  fs.writeFileSync(entry, entryFor(share.sort()));
  return entry;
});

const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${AT_ONCE}`];
// No test uses TLS, and loading extra certificates can double the start-up of each of the many processes.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
process.exitCode = $({ ...SYNC, env, stdio: 'inherit' })`${process.execPath} ${flags} ${entries}`.exitCode ?? 1;
fs.removeSync(folder);
