import type { Task } from '../../../schemas/knowledge-task.ts';
import { compareText, sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { compileGlob } from '../../base/glob.ts';
import { cleanPath, isWithin, leavesProject } from '../../base/paths.ts';
import { parseJson } from '../../base/text.ts';
import { SAFE_NAME } from '../../base/vocabulary/knowledge.ts';
import { openChange } from '../../repo/change.ts';
import { fileSnapshot } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { readText } from '../../repo/snapshot.ts';
import { findFolder } from './place.ts';
import { readNamedFile } from './sources.ts';

/** A failure of exact resolution, with the code that a program reads. */
export class ResolutionError extends TrothError {
  readonly errorCode: string;

  constructor(errorCode: string, message: string, fix?: string) {
    super(message, fix);
    this.errorCode = errorCode;
  }
}

/** Gives the expected failures of some work an error code, unless they have one. */
export async function failingAs<T>(errorCode: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const needsCode = error instanceof TrothError && !(error instanceof ResolutionError);
    throw needsCode ? new ResolutionError(errorCode, error.message, error.fix) : error;
  }
}

export interface PathPattern {
  readonly kind: 'exact' | 'directory' | 'glob';
  readonly value: string;
}

export function requireTaskId(id: string | undefined): string {
  if (id && SAFE_NAME.test(id)) return id;
  const message = id
    ? `the task id "${id}" may hold only letters, digits, "-", "_" and "."`
    : 'the task has no "task_id"';
  throw new ResolutionError('invalid_task_id', message);
}

export function requirePhase(phase = 1): number {
  if (Number.isSafeInteger(phase)) return phase;
  throw new ResolutionError('invalid_phase', `the phase must be a whole number, not ${phase}`);
}

export async function readTask(project: Project, path: string): Promise<Task> {
  try {
    const task = await readNamedFile(project, path, 'knowledge-task');
    if (task) return task;
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    throw new ResolutionError(
      / {2}"phase" /.test(error.message) ? 'invalid_phase' : 'invalid_task_json',
      error.message,
    );
  }
  throw new ResolutionError('task_not_found', `there is no task at ${path}`);
}

function inProject(typed: string, errorCode: string): string {
  const path = cleanPath(typed);
  if (leavesProject(path)) throw new ResolutionError(errorCode, `"${typed}" is not a path in the project`);
  return path;
}

function kindOf(typed: string): PathPattern['kind'] {
  if (/[*?[]/.test(typed)) return 'glob';
  return /[\\/]$/.test(typed) ? 'directory' : 'exact';
}

export function toPatterns(typed: readonly string[]): PathPattern[] {
  const patterns = typed.map((text) => ({ kind: kindOf(text), value: inProject(text, 'invalid_task_json') }));
  const distinct = new Map(patterns.map((pattern) => [`${pattern.kind} ${pattern.value}`, pattern]));
  return [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, pattern]) => pattern);
}

/** A deliverable may be a sentence. It counts only if it looks like a path. */
export const looksLikePath = (text: string): boolean => !/\s/.test(text) && /[\\/*?[]|\.\w+$/.test(text);

/** A folder typed without its slash still covers its files: missing a required node is the worse mistake. */
export function matcherOf({ kind, value }: PathPattern): (path: string) => boolean {
  return kind === 'glob' ? compileGlob(value) : (path) => isWithin(path, value);
}

export const isDocumentation = ({ value }: PathPattern): boolean =>
  /^(doc|docs|documentation)(\/|$)|(^|\/)readme[^/]*$|\.(mdx?|rst|adoc|asciidoc)$/i.test(value);

interface ChangeSource {
  /** A file of paths: a JSON list, or one to a line. */
  readonly list: string | undefined;
  readonly base: string | undefined;
  readonly head: string | undefined;
}

function readPathList(file: string): string[] {
  const text = readText(fileSnapshot(file, file), file)?.trim();
  if (text === undefined) throw new ResolutionError('invalid_changed_paths', `there is no list of paths at ${file}`);
  if (!/^\[\s*"|^\{|^\[.*\]$/s.test(text)) return text.split(/\r\n?|\n/).filter((line) => line.trim());
  const data = parseJson(text) as { changed_paths?: unknown } | undefined;
  const paths = data?.changed_paths ?? data;
  if (Array.isArray(paths) && paths.every((path) => typeof path === 'string')) return paths;
  throw new ResolutionError(
    'invalid_changed_paths',
    `${file} must be a JSON list of paths, or have one path to a line`,
  );
}

export async function changedPaths(
  project: Project,
  task: Task,
  { list, base, head }: ChangeSource,
): Promise<string[]> {
  if (list && (base || head))
    throw new ResolutionError('ambiguous_diff_inputs', 'give --changed-paths or --base, not both');
  if (head && !base) throw new ResolutionError('invalid_diff', '--head needs --base');
  const change = base ? await failingAs('git_diff_failed', () => openChange(project, { base, head })) : undefined;
  // The loadout and the manifest of one run must not change the fingerprint of the next.
  const folder = findFolder(project.root);
  const fromGit = [...(change?.paths ?? [])].filter((path) => !isWithin(path, folder));
  const typed = [...task.changed_files, ...(list ? readPathList(list) : [])];
  return sortedUnique([...fromGit, ...typed.map((path) => inProject(path, 'invalid_changed_paths'))]);
}
