import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sourceId } from './source-id.ts';
import { startedScript } from './started.ts';

/** Set by the bundler. Absent when troth runs from its source. */
declare const TROTH_VERSION: string | undefined;
declare const TROTH_BUILD_ID: string | undefined;

const clone = (): string => fileURLToPath(new URL('../..', import.meta.url));

/** A test's cache does not outlive it, and a test that read all of the source would depend on all of it. */
function idOfSource(): string {
  return dirname(startedScript() ?? '') === join(clone(), 'scripts') ? `source-${sourceId(clone())}` : 'source';
}

export const VERSION = typeof TROTH_VERSION === 'undefined' ? '0.0.0-source' : TROTH_VERSION;

/** Changes with any change to troth's code, so that no build trusts another's cache. */
export const BUILD_ID = typeof TROTH_BUILD_ID === 'undefined' ? idOfSource() : TROTH_BUILD_ID;

export const BUNDLE = typeof TROTH_BUILD_ID === 'undefined' ? join(clone(), 'dist') : __dirname;
