import * as z from 'zod/mini';
import { cleaned } from '../fields.ts';
import type { Locked } from './lockfile.ts';

/** A range or a version. pnpm puts the version beside its range. */
const wanted = cleaned((value) => (value as { version?: unknown } | null)?.version ?? value, z.string());
const names = z.optional(z.catch(z.record(z.string(), z.catch(wanted, '')), {}));

/** The keys under which a package.json, and each lockfile after it, lists what a package needs. */
export const dependencyLists = {
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
};

type Lists = { readonly [K in keyof typeof dependencyLists]?: Record<string, string> | undefined };

/** Each listed package that `find` has a key for. */
export function needsIn(lists: Lists, find: (name: string, wanted: string) => string | undefined): Locked['needs'] {
  const all = {
    ...lists.peerDependencies,
    ...lists.devDependencies,
    ...lists.optionalDependencies,
    ...lists.dependencies,
  };
  return Object.entries(all).flatMap(([name, wanted]) => {
    const key = find(name, wanted);
    return key === undefined ? [] : [[name, key] as const];
  });
}
