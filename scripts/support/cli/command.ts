import { EXIT_CODES, type Judgment, toReport } from '../../../lib/base/finding.ts';
import { formatReport } from '../../../lib/base/output/findings.ts';
import type { Environment } from '../../../lib/repo/git/git.ts';
import type { OutputKind } from '../../../lib/repo/outputs.ts';
import type { Project } from '../../../lib/repo/project.ts';

/**
 * A `path` is typed relative to the working folder and arrives as a project path; a `file` may lie anywhere and
 * arrives absolute. The plural kinds may be repeated, and take several words where the verb has no arguments.
 */
interface Values {
  flag: boolean;
  text: string;
  texts: string[];
  /** A whole number, from 0. */
  number: number;
  decimal: number;
  date: string;
  /** A date that stays unset when not given. */
  stamp: string;
  path: string;
  paths: string[];
  file: string;
}

export type OptionType = keyof Values;

export interface Option {
  readonly type: OptionType;
  readonly help: string;
  /** The placeholder in help, such as `REV`. */
  readonly value?: string;
  readonly required?: true;
  readonly choices?: readonly string[];
  /** Given by position, in the order of declaration, rather than as `--name`. */
  readonly positional?: true;
  /** It names a file to write, which may replace only one of this kind. */
  readonly output?: OutputKind;
}

export type Options = Readonly<Record<string, Option>>;

type ValueOf<O extends Option> = O extends { choices: readonly (infer C)[] }
  ? O['type'] extends 'texts'
    ? C[]
    : C
  : Values[O['type']];

/** A flag is false, a list empty and a date today when not given. */
export type Input<O extends Options> = {
  readonly [K in keyof O]: O[K] extends { required: true } | { type: 'flag' | 'texts' | 'paths' | 'date' }
    ? ValueOf<O[K]>
    : ValueOf<O[K]> | undefined;
};

export interface Result {
  /** What `--format json` prints. */
  readonly data: unknown;
  readonly text: string;
  readonly exit?: 0 | 1 | 2;
  /** Printed on stderr in every format. */
  readonly warnings?: readonly string[];
  /** A printer for each of the verb's `formats`. */
  readonly formats?: Readonly<Record<string, () => string | Promise<string>>>;
}

/** The world of one run. Tests and the MCP server pass their own. */
export interface Io {
  readonly cwd: string;
  readonly env: Environment;
  /** Whether a person is at each stream. */
  readonly terminal: { readonly stdout: boolean; readonly stderr: boolean };
  /** Reads all of stdin. Absent where there is none to read. */
  readonly stdin?: (() => string) | undefined;
  stdout(text: string): void;
  stderr(text: string): void;
  /** Asks a yes-or-no question. Absent when nobody is there to answer. */
  readonly confirm?: ((question: string) => Promise<boolean>) | undefined;
  /** Asks for a line of text, and gives nothing if the person ends the input instead. Absent likewise. */
  readonly ask?: ((question: string) => Promise<string | undefined>) | undefined;
}

export interface Verb<O extends Options = Options> {
  readonly summary: string;
  readonly example: string;
  /** Whether it may change the work tree or the history, and so runs under the writers' lock. The cache does not count. */
  readonly writes?: true;
  readonly options: O;
  /** Output formats beside text and json. */
  readonly formats?: readonly string[];
  run(project: Project, input: Input<O>, io: Io, commands: CommandTable): Promise<Result>;
}

/** A command without verbs has the one verb ''. `fallback` is the verb to run when none is named. */
export interface Command {
  readonly summary: string;
  readonly verbs: Readonly<Record<string, Verb>>;
  readonly fallback?: string;
  /** For a command that speaks another program's protocol: reports an error in that, and gives the exit code. */
  onError?(error: unknown, args: readonly string[], io: Io): Promise<number>;
}

/** Each command's loader, by name. It is handed to a verb, since the table imports the verbs that describe it. */
export type CommandTable = Readonly<Record<string, () => Promise<{ default: Command }>>>;

export function verb<const O extends Options>(declaration: Verb<O>): Verb {
  return declaration as Verb;
}

export function singleVerb<const O extends Options>(declaration: Verb<O>): Command {
  return { summary: declaration.summary, verbs: { '': verb(declaration) }, fallback: '' };
}

/** A gate's judgment as a result. `extra` adds keys to its JSON. */
export function gateResult(judgment: Judgment, passed: string, extra: object = {}): Result {
  const report = toReport(judgment);
  return { data: { ...report, ...extra }, text: formatReport(report, passed), exit: EXIT_CODES[report.status] };
}

export const CHANGE_OPTIONS = {
  staged: { type: 'flag', help: 'judge the index rather than the work tree' },
  base: { type: 'text', value: 'REV', help: 'compare with the merge base of this revision (default: HEAD)' },
  head: { type: 'text', value: 'REV', help: 'judge this commit rather than the work tree; needs --base' },
} as const;

export const DATE_OPTION = { type: 'date', value: 'YYYY-MM-DD', help: 'the date to record (default: today)' } as const;
