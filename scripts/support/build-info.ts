import { fileURLToPath } from 'node:url';

/** Set by the bundler. Absent when troth runs from its source, as in its own tests. */
declare const TROTH_VERSION: string | undefined;
declare const TROTH_BUILD_ID: string | undefined;

export const VERSION = typeof TROTH_VERSION === 'undefined' ? '0.0.0-source' : TROTH_VERSION;

/** Changes with any change to troth's code, so that no build trusts another's cache. */
export const BUILD_ID = typeof TROTH_BUILD_ID === 'undefined' ? 'source' : TROTH_BUILD_ID;

export const BUNDLE = BUILD_ID === 'source' ? fileURLToPath(new URL('../../dist', import.meta.url)) : __dirname;
