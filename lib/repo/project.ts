import type { Schemas } from '../../schemas/index.ts';
import { TrothError } from '../base/errors.ts';
import type { Parser } from '../syntax/tree.ts';
import type { TreeSitter, Unusable } from '../syntax/tree-sitter.ts';
import type { Cache } from './cache.ts';
import type { Environment, Repository } from './git/git.ts';
import type { Snapshot } from './snapshot.ts';

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly input?: string;
  /** It may ask the person for something, such as a passphrase, so it keeps the terminal and gets no `input`. */
  readonly isInteractive?: boolean | undefined;
  readonly timeoutSeconds: number;
  /** Stops it sooner, as the time limit would. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProgramResult {
  readonly outcome: 'exited' | 'timed-out' | 'not-started';
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export type RunProgram = (program: Program) => Promise<ProgramResult>;

/** One project, with everything that `lib/` cannot import for itself. */
export interface Project {
  /** Absolute, with symbolic links resolved. */
  readonly root: string;
  /** Absent in a plain folder. */
  readonly repository: Repository | undefined;
  readonly env: Environment;
  readonly cache: Cache;
  /** The file formats. Each loads on first use, so a warm command loads no parser. */
  readonly schemas: Schemas;
  /** The folder of the running bundle, which also holds the hook shim and the probes that test runners load. */
  readonly bundle: string;
  readonly runProgram: RunProgram;
  /** Lets other writers go on during a long wait, as for a worker or a person. `runProgram` does so by itself. */
  aside<T>(wait: () => Promise<T>): Promise<T>;
  /** One of the bundle's parsers, by the name of its grammar. Each loads on first use. */
  parser(grammar: string): Promise<Parser>;
  /** The project's own tree-sitter packages, or why they cannot be used. */
  treeSitter(): Promise<TreeSitter | Unusable>;
  /** Reads the work tree afresh, so that it shows what a command has just written. */
  workTree(): Promise<Snapshot>;
  /** Tells a waiting person what is going on. Never part of a result. `quoted` are the lines that hold the user's text. */
  progress(message: string, quoted?: readonly string[]): void;
  /** Shows on a terminal how far a wait of about so many seconds has come, until the function that it gives is called. */
  waiting(seconds: number): () => void;
}

export function requireRepository(project: Project): Repository {
  if (!project.repository) throw new TrothError(`${project.root} is not in a git repository`, 'git init');
  return project.repository;
}
