import type * as z from 'zod/mini';
import { describeIssue } from '../fields.ts';
import { failed, type Located, type Parsed } from '../parsed.ts';

/** One package of a lockfile. */
export interface Locked {
  /** What the other packages of its lockfile call it. */
  readonly key: string;
  readonly name: string;
  /** `own` is the project or one of its workspaces. `elsewhere` is a git repository, URL or archive. */
  readonly origin: 'registry' | 'own' | 'elsewhere';
  /** Absent if none is pinned. */
  readonly version?: string | undefined;
  /** The key of each dependency, by the name that code imports it under. */
  readonly needs: readonly (readonly [name: string, key: string])[];
  readonly line?: number | undefined;
}

export interface Lockfile {
  readonly packages: readonly Locked[];
  /** Other files of the same format that it takes in, from its folder. */
  readonly includes?: readonly string[];
  /** What a reader of the result should know about this file. */
  readonly notes?: readonly string[];
}

/** Reads a document that a tool wrote. Keys that troth has no use for are passed over. */
export function readLocked<T extends z.ZodMiniType>(
  document: Parsed<Located>,
  schema: T,
  read: (data: z.output<T>) => Locked[] | Parsed<never>,
): Parsed<Lockfile> {
  if (!document.ok) return document;
  const result = schema.safeParse(document.value.data, { reportInput: true });
  if (result.success) {
    const packages = read(result.data);
    return Array.isArray(packages) ? { ok: true, value: { packages } } : packages;
  }
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  return failed(document.value.lineOf(issue.path), describeIssue(issue));
}

export function newerFormat(version: string | number, newest: number): Parsed<never> | undefined {
  if (Number.parseInt(String(version), 10) <= newest) return undefined;
  return failed(1, `lockfile version ${version} is newer than this troth reads (${newest}); upgrade troth`);
}

/** Splits `name@rest` and `@scope/name@rest`. */
export function splitSpec(spec: string): [name: string, rest: string] {
  const at = spec.indexOf('@', 1);
  return at === -1 ? [spec, ''] : [spec.slice(0, at), spec.slice(at + 1)];
}

export const isVersion = (text: string): boolean => /^\d+\.\d+\.\d/.test(text);
