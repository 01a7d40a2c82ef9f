import { existsSync, realpathSync } from 'node:fs';

/** Under zx the program is zx itself, which names its script in a global. */
export function zxScript(): string | undefined {
  return 'ProcessPromise' in globalThis ? Reflect.get(globalThis, '__filename') : undefined;
}

/** The real path of the script that the user started. */
export function startedScript(): string | undefined {
  const path = zxScript() ?? process.argv[1];
  return path && existsSync(path) ? realpathSync(path) : undefined;
}
