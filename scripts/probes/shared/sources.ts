import fs from 'node:fs';
import paths from 'node:path';
import { threadId } from 'node:worker_threads';
import { filesOnStack } from './caller.ts';
import { pathOf, SCRATCH } from './scratch.ts';
import { isWatched, withProbes } from './weave.ts';

// A module loader gets a watched script with its probes. Everyone else gets the file as it is.

const PASSES_ON = /^$|^node:(internal\/)?fs|[\\/]graceful-fs[\\/]|[\\/](troth-)?probes[\\/][\w-]+\.[cm]js$/;
const LOADER = /^node:internal\/modules\/|[\\/]node_modules[\\/](tsx|jest-runtime|@jest[\\/]transform)[\\/]/;
/** It is a loader only in its runner's own process. In a test it is a bundler. */
const SERVER = /[\\/]node_modules[\\/](rolldown-)?vite[\\/]/;
/** These read a file to index it, or to show a line of it. */
const ONLY_LOOKS =
  /^node:|[\\/]node_modules[\\/](@?jest[^\\/]*|@?vitest|mocha|(@cspotcode[\\/])?source-map-support)[\\/]/;
/** With this loaded, an edit to a type or to a body that never runs can fail a test. */
const TYPE_CHECKER = /[\\/]node_modules[\\/]typescript[\\/]lib[\\/]typescript\.js$/;

export interface Reader {
  readonly isRunner: boolean;
  /** A watched file is taken as text. Empty for every file. */
  onText(path: string): void;
}

// Taken now, since a test may put mocks in their place.
const [{ readFileSync, writeFileSync }, { join }] = [fs, paths];

type Read = (...args: unknown[]) => unknown;

const readerOf = (): string => filesOnStack().find((file) => !PASSES_ON.test(file)) ?? '';

export function serveSources(reader: Reader): void {
  function editFor(given: unknown): ((content: unknown) => unknown) | undefined {
    const path = pathOf(String(given));
    if (TYPE_CHECKER.test(path)) reader.onText('');
    if (!isWatched(path)) return undefined;
    const caller = readerOf();
    if (LOADER.test(caller) || (reader.isRunner && SERVER.test(caller)))
      return (content) => {
        const text = withProbes(path, String(content));
        return text === undefined ? content : typeof content === 'string' ? text : Buffer.from(text);
      };
    if (!ONLY_LOOKS.test(caller)) reader.onText(path);
    return undefined;
  }
  const wrap = (
    owner: object,
    name: string,
    finish: (result: unknown, edit: (content: unknown) => unknown) => unknown,
  ): void => {
    const apply = (target: Read, self: unknown, args: unknown[]): unknown => {
      const edit = typeof args[0] === 'string' || Object(args[0]).href ? editFor(args[0]) : undefined;
      const result = Reflect.apply(target, self, args);
      return edit ? finish(result, edit) : result;
    };
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name) as Read, { apply }));
  };
  wrap(fs, 'readFileSync', (content, edit) => edit(content));
  wrap(fs.promises, 'readFile', (content, edit) => (content as Promise<unknown>).then(edit));
  // Node's loader of ES modules keeps a `readFileSync` of its own, which still opens the file through this.
  let copies = 0;
  fs.openSync = new Proxy(fs.openSync, {
    apply(target, self, [given, ...rest]) {
      const path = Object(given).href ? pathOf(String(given)) : '';
      const isLoading = isWatched(path) && /^node:internal\/modules\/esm\//.test(readerOf());
      const text = isLoading ? withProbes(path, readFileSync(path, 'utf8')) : undefined;
      const copy = text && join(SCRATCH, `module-${process.pid}-${threadId}-${copies++}`);
      if (copy) writeFileSync(copy, text);
      return Reflect.apply(target, self, [copy || given, ...rest]);
    },
  });
}
