import { groupBy } from '../base/collections.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { LANGUAGES } from './languages.ts';

export const MODULE = new RegExp(LANGUAGES.flatMap(({ moduleSuffix }) => moduleSuffix?.source ?? []).join('|'));

/** The modules that one import could mean share a stem: `a.ts`, `a.js` and `a/index.js`. */
export const stemOf = (path: string): string => path.replace(MODULE, '');

const byStem = perSnapshot((_: undefined, { files, links }) =>
  groupBy([...files.keys(), ...links.keys()].sort(), stemOf),
);

/** The files and links that an import of a path could mean. */
export const withStemOf = (snapshot: Snapshot, path: string): readonly string[] =>
  byStem(undefined, snapshot).get(stemOf(path)) ?? [];
