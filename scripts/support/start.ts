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

const checksum = (bytes: Uint8Array): Buffer => createHash('sha1').update(bytes).digest();

/** V8 checks its own version and flags, but would run damaged code. */
function readCompiled(file: string): Buffer | undefined {
  if (!statSync(file, { throwIfNoEntry: false })) return undefined;
  const stored = readFileSync(file);
  const code = stored.subarray(CHECKSUM_BYTES);
  return checksum(code).equals(stored.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
}

function saveCompiled(file: string, code: Buffer): void {
  const folder = dirname(file);
  const newestFirst = readdirSync(folder)
    .map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(KEPT_FILES)) rmSync(path, { force: true });
  writeFileSync(`${file}.${process.pid}`, Buffer.concat([checksum(code), code]));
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
 * `label` names them.
 */
function loadCompiled(path: string, label: string): unknown {
  const name = [label, TROTH_BUILD_ID, statSync(path).mtimeMs, process.version, process.arch].join('-');
  const file = attempt(() => join(privateFolder('code'), name));
  const cachedData = file === undefined ? undefined : attempt(() => readCompiled(file));
  const source = `(function (module, exports, require, __dirname, __filename) {${readFileSync(path, 'latin1')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  if (file && (!cachedData || script.cachedDataRejected))
    unsaved.push(() => saveCompiled(file, script.createCachedData()));
  // Code that comes from a cache cannot use `import()` itself.
  const loaded = { exports: {}, importOutside };
  script.runInThisContext()(loaded, loaded.exports, requireCompiled, __dirname, path);
  return loaded.exports;
}

const loadPackage = memoize((path: string) => loadCompiled(join(__dirname, path), basename(path)));

function requireCompiled(specifier: string): unknown {
  return specifier.startsWith('./packages/') ? loadPackage(specifier) : require(specifier);
}

/** `entry` is the name of the script that was started, less its extension. */
export function start(entry: string): Promise<void> {
  // Deno and Bun keep compiled code by themselves, and coverage tools follow only what `require` loads.
  const isPlain = process.versions.deno || process.versions.bun || process.env.NODE_V8_COVERAGE;
  const command = { troth: process.argv[2], hook: process.argv[3] }[entry] ?? entry;
  const label = /^[a-z-]{1,32}$/.test(command) ? command : entry;
  process.once('exit', () => unsaved.map(attempt));
  const core = (isPlain ? require(CORE) : loadCompiled(CORE, label)) as Core;
  return core.launch(entry);
}
