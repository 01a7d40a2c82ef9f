// The first file that every entry of the bundle loads. It is built by itself, and loads `core.cjs`.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { memoize } from '../../lib/base/collections.ts';
import { privateFolder } from '../../lib/repo/private-folder.ts';
import type { launch } from './launch.ts';

declare const TROTH_BUILD_ID: string;

interface Core {
  readonly launch: typeof launch;
}

const CORE = join(__dirname, 'core.cjs');
const CHECKSUM_BYTES = 20;
const KEPT_FILES = 100;

const unsaved: (() => void)[] = [];

/** The names of the chunks and packages that this run has asked for. */
const imported = new Set<string>();

interface Compiled {
  readonly code: Buffer;
  /** What was imported by the runs whose functions are in `code`. */
  readonly imports: readonly string[];
}

const checksum = (bytes: Uint8Array): Buffer => createHash('sha1').update(bytes).digest();

/** V8 checks its own version and flags, but would run damaged code. */
function readCompiled(file: string): Compiled | undefined {
  if (!statSync(file, { throwIfNoEntry: false })) return undefined;
  const stored = readFileSync(file);
  if (!checksum(stored.subarray(CHECKSUM_BYTES)).equals(stored.subarray(0, CHECKSUM_BYTES))) return undefined;
  const end = stored.lastIndexOf('\n');
  return { code: stored.subarray(CHECKSUM_BYTES, end), imports: stored.toString('latin1', end + 1).split(' ') };
}

function saveCompiled(file: string, { code, imports }: Compiled): void {
  const folder = dirname(file);
  const newestFirst = readdirSync(folder)
    .map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(KEPT_FILES)) rmSync(path, { force: true });
  const body = Buffer.concat([code, Buffer.from(`\n${imports.join(' ')}`)]);
  writeFileSync(`${file}.${process.pid}`, Buffer.concat([checksum(body), body]));
  renameSync(`${file}.${process.pid}`, file);
}

/** The compiled code is a cache: when it cannot be read or written, troth only starts more slowly. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The first `import()` starts Node's loader of ES modules, which Node's own modules do not need. */
async function importOutside(specifier: string): Promise<unknown> {
  if (!isBuiltin(specifier)) return import(specifier);
  return Object.create(require(specifier), { default: { value: require(specifier) } });
}

/**
 * Compiling takes longer than most commands do, so Node keeps the functions of a file that were seen to be called.
 * `label` names them. A run that imports something for the first time has taken a new path, such as reading a test, so
 * its functions are added to those of the core.
 */
function loadCompiled(path: string, label: string): unknown {
  const name = [label, TROTH_BUILD_ID, statSync(path).mtimeMs, process.version, process.arch].join('-');
  const file = attempt(() => join(privateFolder('code'), name));
  const stored = file === undefined ? undefined : attempt(() => readCompiled(file));
  const script = new Script(readFileSync(path, 'latin1'), { filename: path, cachedData: stored?.code });
  const known = script.cachedDataRejected ? undefined : stored?.imports;
  unsaved.push(() => {
    const added = path === CORE ? [...imported].filter((each) => !known?.includes(each)) : [];
    if (file && (!known || added.length > 0))
      saveCompiled(file, { code: script.createCachedData(), imports: [...(known ?? []), ...added] });
  });
  // Code that comes from a cache cannot use `import()` itself.
  const loaded = { exports: {}, importOutside, imported };
  script.runInThisContext()(loaded, loaded.exports, requireCompiled, __dirname, path);
  return loaded.exports;
}

const loadPackage = memoize((path: string) => {
  imported.add(basename(path));
  return loadCompiled(join(__dirname, path), basename(path));
});

function requireCompiled(specifier: string): unknown {
  return specifier.startsWith('./packages/') ? loadPackage(specifier) : require(specifier);
}

/** `entry` is the name of the script that was started, less its extension. `input` is stdin, if that has been read. */
export function start(entry: string, input?: string): Promise<void> {
  // Deno and Bun keep compiled code by themselves, and coverage tools follow only what `require` loads.
  const isPlain = process.versions.deno || process.versions.bun || process.env.NODE_V8_COVERAGE;
  const command = { troth: process.argv[2], hook: process.argv[3] }[entry] ?? entry;
  const label = /^[a-z-]{1,32}$/.test(command) ? command : entry;
  process.once('exit', () => unsaved.map(attempt));
  const core = (isPlain ? require(CORE) : loadCompiled(CORE, label)) as Core;
  return core.launch(entry, input);
}
