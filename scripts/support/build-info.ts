import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Set by the bundler. Absent when troth runs from its source, as in its own tests. */
declare const TROTH_BUILD: { readonly version: string; readonly id: string } | undefined;

const built = typeof TROTH_BUILD === 'undefined' ? undefined : TROTH_BUILD;
const here = dirname(fileURLToPath(import.meta.url));

export const VERSION = built?.version ?? '0.0.0-source';

/** Changes with any change to troth's code, so that no build trusts another's cache. */
export const BUILD_ID = built?.id ?? 'source';

export const BUNDLE = built ? (basename(here) === 'chunks' ? dirname(here) : here) : join(here, '..', '..', 'dist');
