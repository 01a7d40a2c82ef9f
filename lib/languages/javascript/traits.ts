import type { Unit } from '../../syntax/outline.ts';

export interface ScriptUnit extends Unit {
  /** For a hook in a loop or a condition, the suite that it joins. */
  readonly hookScope?: number | undefined;
  /** For a Cucumber hook, the tag expression that limits it. */
  readonly onlyFor?: string | undefined;
}
