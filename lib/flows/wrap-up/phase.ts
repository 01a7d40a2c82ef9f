import type { Finding } from '../../base/finding.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import type { Pool } from '../../workers/pool.ts';

export interface Run {
  readonly project: Project;
  readonly date: string;
  readonly dryRun: boolean;
  readonly pool: Pool | undefined;
  /** The files that stay untracked. No worker may see them. */
  readonly outside: readonly string[];
  /** From where the work began to the work tree as it now is. */
  change(): Promise<Change>;
}

export interface PhaseResult {
  /** `blocked` and `unverified` stop the run. `not-judged` is a judgment that no worker was there to make. */
  readonly outcome: 'done' | 'skipped' | 'not-judged' | 'blocked' | 'unverified';
  readonly summary: string;
  /** What is left to a person, a line each. */
  readonly detail?: readonly string[];
  /** The edited tests, as JSON has them. */
  readonly changes?: readonly object[];
  readonly findings?: readonly Finding[];
  readonly notes?: readonly string[];
  readonly written?: readonly string[];
}

export const skipped = (summary: string): PhaseResult => ({ outcome: 'skipped', summary });
