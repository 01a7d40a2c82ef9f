import { spawnSync } from 'node:child_process';
import { errorCode, TrothError } from '../../base/errors.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where and how git runs. */
export interface GitPlace {
  readonly cwd: string;
  readonly env: Environment;
}

/** `cwd` is the project root, so git's listings give project paths even when the project is a sub-folder. */
export interface Repository extends GitPlace {
  readonly top: string;
  /** The project's folder under `top`, ending in `/`; empty when they are the same. */
  readonly prefix: string;
  readonly gitDir: string;
  /** What linked work trees share. */
  readonly commonDir: string;
}

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Environment;
  readonly cwd?: string;
  /** Past this much output git is stopped, and the result has no status. */
  readonly maxBytes?: number;
}

export interface GitResult {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** The one place that starts git. A caller that uses this directly must look at `status`. */
export function spawnGit(place: GitPlace, args: readonly string[], options: GitOptions = {}): GitResult {
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd: options.cwd ?? place.cwd,
    env: { ...place.env, GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', LC_ALL: 'C', ...options.env },
    input: options.input,
    maxBuffer: options.maxBytes ?? 2 ** 31 - 1,
    windowsHide: true,
  });
  if (options.maxBytes !== undefined && errorCode(error) === 'ENOBUFS')
    return { status: null, stdout: Buffer.alloc(0), stderr: '' };
  if (errorCode(error) === 'ENOENT')
    throw new TrothError('git is not on the PATH', 'Install git, or add it to the PATH.');
  if (error && errorCode(error) !== 'EPIPE') throw new TrothError(`git could not be run: ${error.message}`);
  // Where git ends without reading its input, Deno gives no output at all.
  return { status, stdout: stdout ?? Buffer.alloc(0), stderr: String(stderr ?? '').trim() };
}

function failure(args: readonly string[], result: GitResult): TrothError {
  const verb = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
  return new TrothError(`git ${verb} failed: ${result.stderr || `exit ${result.status}`}`);
}

export function gitBytes(place: GitPlace, args: readonly string[], options?: GitOptions): Buffer {
  const result = spawnGit(place, args, options);
  if (result.status !== 0) throw failure(args, result);
  return result.stdout;
}

/** Git's output without its final newline. Any failure is an error. */
export function git(place: GitPlace, args: readonly string[], options?: GitOptions): string {
  return gitBytes(place, args, options).toString().replace(/\n$/, '');
}

/** For questions that git answers "no" with exit 1: an unset key, an unknown revision, no merge base. */
export function askGit(place: GitPlace, args: readonly string[], options?: GitOptions): string | undefined {
  const result = spawnGit(place, args, options);
  if (result.status === 1) return undefined;
  if (result.status !== 0) throw failure(args, result);
  return result.stdout.toString().replace(/\n$/, '');
}

/** The records of a command that was given `-z`. */
export function gitList(place: GitPlace, args: readonly string[], options?: GitOptions): string[] {
  return gitBytes(place, args, options).toString().split('\0').filter(Boolean);
}

export function readBlobs(place: GitPlace, ids: readonly string[]): Buffer[] {
  if (ids.length === 0) return [];
  const output = gitBytes(place, ['cat-file', '--batch', '--buffer'], { input: `${ids.join('\n')}\n` });
  let offset = 0;
  return ids.map((id) => {
    const start = output.indexOf(10, offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new TrothError(`git object ${id} is missing`, 'git fsck');
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}
