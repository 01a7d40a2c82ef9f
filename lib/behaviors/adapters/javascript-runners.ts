import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { ProgramResult } from '../../project.ts';
import { decode } from '../../store/snapshot.ts';
import type { RunnerFailure } from './adapter.ts';

// What the runners of JavaScript tests have in common.

export const NODE = process.versions.deno || process.versions.bun ? 'node' : process.execPath;

export function isJavaScriptTest(path: string): boolean {
  return (
    /\.[cm]?[jt]sx?$/.test(path) &&
    !/\.d\.[cm]?ts$/.test(path) &&
    /[._-](test|spec)\.\w+$|(^|\/)(tests?|__tests__|spec)[/.-]/.test(path)
  );
}

export interface Manifest {
  readonly bin?: string | Readonly<Record<string, string>>;
  readonly scripts?: Readonly<Record<string, string>>;
}

export function readManifest(folder: string): Manifest {
  try {
    return JSON.parse(decode(readFileSync(join(folder, 'package.json'))));
  } catch {
    // The runner will say what is wrong with it, if it matters.
    return {};
  }
}

/** The folder of the project's own copy of a package. */
export function findInstalled(from: string, name: string): string | undefined {
  for (let folder = from; ; folder = dirname(folder)) {
    const candidate = join(folder, 'node_modules', name);
    if (existsSync(join(candidate, 'package.json'))) return realpathSync(candidate);
    if (folder === dirname(folder)) return undefined;
  }
}

export function binOf(packageFolder: string, name: string): string {
  const { bin } = readManifest(packageFolder);
  return join(packageFolder, (typeof bin === 'string' ? bin : bin?.[name]) ?? '');
}

export function notInstalled(name: string): RunnerFailure {
  return {
    failure: `${name} is not installed in this project`,
    fix: "Install the project's dependencies, for example: npm ci",
  };
}

export function noReport(name: string, { outcome, stdout, stderr }: ProgramResult): RunnerFailure {
  const detail = stripVTControlCharacters(stderr.trim() || stdout.trim())
    .split('\n')
    .filter((line) => line.trim() !== '');
  if (outcome === 'timed-out')
    return {
      failure: `${name} was stopped at the time limit`,
      fix: 'Mend the test that hangs, or raise tests.timeout in knowledge-base/settings.json.',
    };
  return {
    failure: `${name} ${outcome === 'not-started' ? 'could not be started' : 'ended without a report'}`,
    detail,
    fix: `Run ${name} by hand to see why.`,
  };
}

/** The records that a probe wrote, one JSON value to a line. */
export function readJsonLines<T>(path: string): T[] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}
