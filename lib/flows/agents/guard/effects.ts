import type { Environment } from '../../../repo/git/git.ts';

/** What a tool call would do, as far as the guard cares. */
export type Effect =
  /** `how` is the part of the command that gets around the hooks. */
  | { readonly kind: 'skip'; readonly how: string }
  | { readonly kind: 'declare' }
  /** The path is absolute, and may hold a shell's wildcards. To remove a folder is to remove all that is in it. */
  | { readonly kind: 'write' | 'remove'; readonly path: string };

/** Where a command runs, and how to follow what it runs in turn. */
export interface Scope {
  readonly cwd: string;
  readonly env: Environment;
  /** Git's aliases that the script has made so far. */
  readonly aliases: Map<string, string>;
  script(text: string): Effect[];
}

export const skip = (how: string): Effect[] => [{ kind: 'skip', how }];

export const isOption = (word: string): boolean => word.startsWith('-');
