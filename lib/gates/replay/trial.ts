import type { GuaranteeChange, GuaranteeChanges } from '../../guarantees/changes.ts';
import { fileBehaviors, unspecifiedTests } from '../../guarantees/unspecified.ts';
import { isRunnable } from '../../records/manual.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { guardedFiles } from '../../runners/guarded-files.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forBase, withReadableSettings } from '../../runs/replay/aside.ts';
import { type Causes, causesByFile } from '../../runs/replay/reach.ts';
import type { Sides } from '../../runs/replay/sides.ts';

/** What the runs for one change share. Tests are always named as the base has them. */
export interface Trial {
  readonly project: Project;
  readonly sides: Sides;
  readonly base: Snapshot;
  /** What reading said, by the id of each test. */
  readonly read: ReadonlyMap<string, GuaranteeChange>;
  /** The accepted behaviors, and each guarded file as a whole. */
  readonly guarded: readonly Behavior[];
  readonly causes: ReadonlyMap<string, Causes>;
  /** Puts its tests in the place of each whole file. */
  testsIn(guarded: readonly Behavior[]): Promise<Behavior[]>;
  successorOf(test: Behavior): Behavior;
  /** Those of some tests that pass at the base. */
  greenAtBase(tests: readonly Behavior[]): Promise<Behavior[]>;
  /** The run is the one that the behaviors gate uses. */
  atHead(tests: readonly Behavior[]): Promise<(test: Behavior) => Observation | undefined>;
}

export const fileOf = ({ test }: Behavior): string => test?.file as string;

export async function openTrial(project: Project, sides: Sides, { changes, free }: GuaranteeChanges): Promise<Trial> {
  const { head } = sides.change;
  const base = await withReadableSettings(project, sides.change.base);
  const read = new Map([...free, ...changes].map((each) => [each.behavior.id, each]));
  const accepted = (await loadSpecs(project, base)).behaviors.filter(
    (each) => each.state === 'accepted' && each.test && isRunnable(each),
  );
  const guarded = [...accepted, ...fileBehaviors(await guardedFiles(project, base, [base, head]))];
  const current = new Map((await loadSpecs(project, head)).behaviors.map((each) => [each.id, each]));
  const successorOf = (test: Behavior): Behavior => read.get(test.id)?.successor ?? current.get(test.id) ?? test;
  return {
    project,
    sides,
    base,
    read,
    guarded,
    causes: await causesByFile(project, sides, base, guarded),
    successorOf,
    async testsIn(some) {
      const named = some.filter((each) => !isUnspecified(each));
      return [...named, ...(await unspecifiedTests(project, base, some.filter(isUnspecified)))];
    },
    async greenAtBase(tests) {
      const seen = await observe(forBase(project), base, tests, 'unproved');
      return tests.filter((test) => seen.get(test)?.verdict === 'passed');
    },
    async atHead(tests) {
      const seen = await observe(project, head, [...new Set(tests.map(successorOf))], 'unproved');
      return (test) => seen.get(successorOf(test));
    },
  };
}
