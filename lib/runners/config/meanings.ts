import type { SyntaxTree } from '../../syntax/tree.ts';
import type { Entry, IsWanted } from './entries.ts';

/** What a setting does to the choice of tests, to the code that runs before them, or to what a failure does. */
export type Meaning =
  | 'only-globs'
  | 'skip-globs'
  | 'only-path-regex'
  | 'skip-path-regex'
  | 'only-title-regex'
  | 'skip-title-regex'
  | 'tags'
  | 'keywords'
  | 'skip-ids'
  | 'never-fails'
  | 'exit-code'
  | 'base-folder'
  | 'set-up'
  | 'aliases'
  | 'command-line';

export interface RunnerConfig {
  /** The names of its own config files, and of those that it shares with other tools. */
  readonly files?: RegExp;
  readonly sharedFiles?: readonly string[];
  /** The reader for those that are code. Any other is read by the format that its extension names, or else as INI. */
  readonly code?: () => Promise<{ codeEntries(tree: SyntaxTree, isWanted: IsWanted): Entry[] }>;
  /** Stands in for the extension of a file that has none. */
  readonly bareExtension?: string;
  /** The keys or sections that its settings stand in. '' is the top of one of its own files. */
  readonly sections?: RegExp;
  /** Whether a glob may match at any depth. */
  readonly floats?: true;
  /** Whether a pattern for titles also sees the file's name and the tags. */
  readonly grepsTags?: true;
  /** Globs of the set-up files that it loads unasked. */
  readonly defaultSetUp?: readonly string[];
  /** The keys that only its `finder` reads. */
  readonly finderKeys?: readonly string[];
  /** Its keys and flags. */
  readonly settings: Readonly<Partial<Record<Meaning, readonly string[]>>>;
}

export function meaningOf(runner: RunnerConfig, name: string): Meaning | undefined {
  return (Object.keys(runner.settings) as Meaning[]).find((meaning) => runner.settings[meaning]?.includes(name));
}
