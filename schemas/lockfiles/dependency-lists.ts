import * as z from 'zod/mini';
import { cleaned } from '../fields.ts';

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

export function listed(lists: Lists): Record<string, string> {
  return { ...lists.peerDependencies, ...lists.devDependencies, ...lists.optionalDependencies, ...lists.dependencies };
}
