import { isInProject, pathOf } from './scratch.ts';

/** Module loaders, compilers and runners. They look for many files that no test cares about. */
const TOOLING =
  /^node:internal\/modules\/|[\\/]node_modules[\\/](tsx|ts-node|ts-jest|vite|vite-node|vitest|@vitest[\\/](?!spy)[^\\/]+|jest(?!-mock)[^\\/]*|@jest|babel-jest|@babel|@swc-node|mocha|jasmine(-core)?|@cucumber|(@cspotcode[\\/])?source-map-support)[\\/]/;
/** Vite runs a config file from a bundled copy. */
const BUNDLED_CONFIG = /\.timestamp-[^\\/]*\.mjs$/;
const MAX_FRAMES = 60;

/** `library` is code in a dependency, running with neither of the others beneath it. */
export type Caller = { readonly kind: 'tooling' | 'library' } | { readonly kind: 'project'; readonly file: string };

export function filesOnStack(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = MAX_FRAMES;
  Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? '');
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(stack) ? stack : [];
}

/** On whose behalf the running code acts: the nearer of the project and the tooling. */
export function findCaller(): Caller {
  for (const file of filesOnStack().map(pathOf)) {
    if (TOOLING.test(file)) return { kind: 'tooling' };
    const isProbe = /[\\/]probes[\\/][\w-]+\.[cm]js$/.test(file);
    if ((isInProject(file) && !isProbe) || BUNDLED_CONFIG.test(file)) return { kind: 'project', file };
  }
  return { kind: 'library' };
}
