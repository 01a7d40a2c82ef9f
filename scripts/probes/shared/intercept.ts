import fs from 'node:fs';
import paths from 'node:path';
import { fileURLToPath } from 'node:url';
import workerThreads from 'node:worker_threads';
import { isInProject } from './scratch.ts';

/** `open` reads a file's content. `look` only asks what is there. `escape` starts something that cannot be watched, and `name` hands that a file. */
export type Access = 'open' | 'look' | 'write' | 'escape' | 'name';
export type Listener = (access: Access, what: string) => void;

export const NATIVE = 'loads a native add-on';

/** Native code that only compiles what it is handed. */
const COMPILERS = /swc|rolldown|rollup|oxc|unrs|lightningcss|fsevents|parcel/;

/** Node's own modules that open files in C. To load one in order to watch it would print a warning. */
export function unwatchedModules(): string[] {
  const loaded: readonly string[] = Reflect.get(process, 'moduleLoadList') ?? [];
  return ['sqlite', 'wasi'].filter((name) => loaded.includes(`NativeModule ${name}`));
}

// Taken now, since a test may put mocks in their place.
const { join, resolve } = paths;
const workingFolder = process.cwd.bind(process);

/** Calls `before` ahead of a function. A proxy keeps the function's name, length and properties. */
function spy(owner: object, name: string, before: (...args: unknown[]) => void): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const notify = (args: unknown[]): void => {
    try {
      before(...args);
    } catch {
      // An argument that is no path is for the real function to refuse.
    }
  };
  const proxy = new Proxy(original, {
    apply(target, self, args) {
      notify(args);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      notify(args);
      return Reflect.construct(target, args, newTarget);
    },
  });
  Reflect.set(owner, name, proxy);
}

function watchFiles(listener: Listener): void {
  const onPath = (access: Access, given: unknown, suffix = ''): void => {
    // Under jest, a URL or a Buffer comes from another realm, so `instanceof` cannot tell.
    const text = String(given);
    const path = resolve(workingFolder(), text.startsWith('file:') ? fileURLToPath(text) : text);
    const isDescriptor = typeof given === 'number' || text.startsWith('[object');
    if (!isDescriptor && isInProject(path)) listener(access, join(path, suffix));
  };
  const each = (names: readonly string[], before: (...args: unknown[]) => void): void => {
    for (const name of names) {
      spy(fs, name, before);
      spy(fs, `${name}Sync`, before);
      spy(fs.promises, name, before);
    }
  };
  each(['readFile', 'openAsBlob'], (path) => onPath('open', path));
  each(['open'], (path, flags) => onPath(typeof flags === 'string' && flags.includes('w') ? 'write' : 'open', path));
  each(['stat', 'lstat', 'access', 'exists'], (path) => onPath('look', path));
  each(['readdir', 'opendir'], (path, options) => onPath('look', path, Object(options).recursive ? '**' : '*'));
  each(['glob'], (_pattern, options) => onPath('look', Object(options).cwd ?? '.', '**'));
  each(['writeFile', 'appendFile', 'mkdir'], (path) => onPath('write', path));
  each(['mkdtemp'], (prefix) => onPath('write', `${prefix}*`));
  each(['copyFile', 'cp', 'rename', 'symlink', 'link'], (from, to) => {
    onPath('look', from);
    onPath('look', from, '**');
    onPath('write', to);
  });
  spy(process, 'loadEnvFile', (path = '.env') => onPath('open', path));
}

/** Tells `listener` what this thread does with the project's files. The calls themselves go on unchanged. */
export function intercept(listener: Listener): void {
  watchFiles(listener);
  spy(workerThreads, 'Worker', () => listener('escape', 'starts a worker thread'));
  spy(process, 'dlopen', (_module, path) => {
    if (!COMPILERS.test(String(path))) listener('escape', NATIVE);
  });
}
