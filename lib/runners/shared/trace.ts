import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from '../../syntax/functions.ts';

// What troth and its probes, which run inside the project's test runner, tell each other through the scratch folder.

/** Stands in `plan.json`, in the folder that the variable TROTH_RUN names. */
export interface Plan {
  /** Where the files under test are, and then the project itself if that is another folder. */
  readonly roots: readonly string[];
  readonly files: readonly string[];
  /** The folder of the probes. */
  readonly probes: string;
}

/**
 * A script whose calls are to be counted, as `watched.json` lists it beside the plan. `key` stands for it in its own
 * text, which has that `length`. `top` is where its first statement starts, and `sites` has one entry for each function.
 */
export type Watched = readonly [path: string, key: number, length: number, top: number, sites: readonly Site[]];

/** What a watched script calls. */
export const PROBE = '$troth';

/**
 * One thing that a probe saw. Paths are absolute.
 *
 * - `test-file`: this process runs the tests of that file. A trace that names none is the runner's own, and holds for all.
 * - `load`: a module was loaded, or the runner read a file.
 * - `read`, `write`: the tests' code opened or looked for a path. A last segment of `*` is a listing, and `**` a whole tree.
 * - `unobserved`: it did something whose reads cannot be seen, in words that follow "its test".
 * - `named`: the command line of a child process holds this file.
 * - `packages`: installed packages are taken from this folder.
 * - `ran`: these `functions` ran. `what` is the key of their test, once that has ended. Outside a test it is empty, and
 *   `by` is the module that was loading.
 * - `text`: a source file was taken as text, or ran unwatched, so all of it counts. Empty if that holds for every file.
 * - `child`: the watched process with this token was alive during `test`. `child-of` starts the trace of that process.
 */
export interface Sighting {
  readonly kind:
    | 'test-file'
    | 'load'
    | 'read'
    | 'write'
    | 'unobserved'
    | 'named'
    | 'packages'
    | 'ran'
    | 'text'
    | 'child'
    | 'child-of';
  readonly what: string;
  /** The file of the test that was running. */
  readonly during?: string | undefined;
  /** The project file whose code did it. */
  readonly by?: string | undefined;
  /** By file, the number of each function. Its top level is 0. */
  readonly functions?: Readonly<Record<string, readonly number[]>> | undefined;
  readonly seconds?: number | undefined;
  /** The test was seen to run a check of its own. A probe need not look for that. */
  readonly hasChecked?: true | undefined;
  readonly test?: string | undefined;
  /** Another process did it, so no module of this one remembers it. */
  readonly isChilds?: true | undefined;
}

/** The sightings of one process, in which tests share modules and whatever those remember. */
export type Trace = readonly Sighting[];

/** The records that a probe wrote, one JSON value to a line. */
export function readJsonLines<T>(path: string): T[] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

export function readTraces(scratch: string): Trace[] {
  return readdirSync(scratch)
    .filter((name) => /^trace-.*\.jsonl$/.test(name))
    .map((name) => readJsonLines<Sighting>(join(scratch, name)));
}
