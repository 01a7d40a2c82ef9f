import type { Settings } from '../../../schemas/settings.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Lanes } from './lanes.ts';
import type { Mutant } from './mutants.ts';
import type { Target } from './targets.ts';

/** What the parts of a lab share. */
export interface Bench {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly settings: Settings;
  readonly lanes: Lanes;
  /** Rewritten code knows a mutant by its number. */
  numberOf(mutant: Mutant): number;
  mutantOf(number: number): Mutant | undefined;
  /** A number that no mutant has, so that a test cannot tell a control from a trial. */
  readonly unused: number;
  mutantsOf(file: string): readonly Mutant[];
  /** A digest of which of a target's mutants have a switch. */
  scopeOf(target: Target): string;
  onRun(noticed?: Mutant): void;
}
