import { join } from 'node:path';
import type { Listed } from '../../../lib/runners/shared/series.ts';
import { SCRATCH } from '../shared/scratch.ts';

/** The trials of one test file, which the main process posts to its worker. */
export interface Turn {
  readonly trials: readonly Listed[];
  /** The file as vitest spells it. */
  readonly moduleId: string;
  readonly isLastPart: boolean;
  /** The worker may then wait for another turn. */
  readonly mayStay: boolean;
  readonly ignoresStrays: boolean;
}

export const TURN = join(SCRATCH, 'turn.json');
