import { compareText, once } from '../../base/collections.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../../guarantees/changes.ts';
import { unspecifiedTests } from '../../guarantees/unspecified.ts';
import { isNamedAsTest } from '../../languages/test-files.ts';
import { isRunnable } from '../../records/manual.ts';
import { type Behavior, isUnspecified, loadSpecs, unspecified } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { mainTestFiles } from '../../runners/guarded-files.ts';
import { builtInRunner } from '../../runners/runners.ts';
import { mayHaveCompany } from '../../runs/company.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forBase, forMix, withReadableSettings } from '../../runs/replay/aside.ts';
import { followed } from '../../runs/replay/follow.ts';
import { type Causes, causesByFile } from '../../runs/replay/reach.ts';
import { crossed, type Sides } from '../../runs/replay/sides.ts';
import { guardedSuite, type Suite } from '../../runs/select-files.ts';

/** What the runs for one change share. Tests are always named as the base has them. */
export interface Trial {
  readonly project: Project;
  readonly sides: Sides;
  readonly base: Snapshot;
  /** What reading said, by the id of each test. */
  readonly read: ReadonlyMap<string, GuaranteeChange>;
  /** The accepted behaviors, and each guarded file as a whole. */
  readonly guarded: readonly Behavior[];
  readonly suite: Suite;
  /** Empty if only tests changed, since nothing is replayed then. */
  readonly causes: ReadonlyMap<string, Causes>;
  /** The base's tests on the head's product code: as they are, and `whole` with the change's renames and moves followed. */
  mixes(): Promise<{ readonly plain: Snapshot; whole(): Promise<Snapshot> }>;
  /** Puts its tests in the place of each whole file. */
  testsIn(guarded: readonly Behavior[]): Promise<Behavior[]>;
  successorOf(test: Behavior): Behavior;
  /** Those of some tests that pass at the base. */
  greenAtBase(tests: readonly Behavior[]): Promise<Behavior[]>;
  /** Those whose successors fail on the base's product code. A file that does not load there says nothing of a test. */
  redOnOldCode(tests: readonly Behavior[]): Promise<Behavior[]>;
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
  const suite = await guardedSuite(project, { ...sides.change, base: head, head: base });
  const guarded = [...accepted, ...suite.keys()];
  const current = new Map((await loadSpecs(project, head)).behaviors.map((each) => [each.id, each]));
  const successorOf = (test: Behavior): Behavior => read.get(test.id)?.successor ?? current.get(test.id) ?? test;
  const isReplayed = sides.product.length + sides.harness.size > 0;
  const causes = isReplayed ? await causesByFile(project, sides, base, guarded) : new Map<string, Causes>();
  return {
    project,
    sides,
    base,
    read,
    guarded,
    suite,
    causes,
    successorOf,
    mixes: once(async () => {
      if (sides.product.length === 0) return { plain: base, whole: async () => base };
      const plain = await withReadableSettings(project, await crossed(sides, 'head'));
      const renames = new Map([...read.values()].flatMap((each) => [...(each.renames ?? [])]));
      return { plain, whole: once(() => followed(project, sides, plain, renames)) };
    }),
    async testsIn(some) {
      const named = some.filter((each) => !isUnspecified(each));
      const files = new Map(some.filter(isUnspecified).map(({ id, adapter }) => [id, adapter as string]));
      return [...named, ...(await unspecifiedTests(project, base, files))];
    },
    async greenAtBase(tests) {
      const seen = await observe(forBase(project), base, tests, 'unproved');
      return tests.filter((test) => seen.get(test)?.verdict === 'passed');
    },
    async redOnOldCode(tests) {
      if (tests.length === 0) return [];
      const seen = await observe(forMix(project), await crossed(sides, 'base'), tests.map(successorOf), 'unseen');
      return tests.filter((test) => seen.get(successorOf(test))?.own?.some(({ outcome }) => outcome === 'failed'));
    },
    async atHead(tests) {
      // What turned a test green may be another file in the same process.
      const testFiles = await mainTestFiles(project, head, [base, head]);
      const company = tests.flatMap((test) => {
        const runner = builtInRunner(test.adapter);
        if (!runner || !mayHaveCompany(fileOf(test), test.adapter)) return [];
        const others = causes.get(fileOf(test))?.tests.filter((path) => path !== fileOf(test) && head.files.has(path));
        return (
          others
            ?.filter((path) => (isNamedAsTest(path) || testFiles.has(path)) && runner.isTestFile(path))
            .map((path) => [path, runner.name] as const) ?? []
        );
      });
      const all = [
        ...new Set(tests.map(successorOf)),
        ...[...new Map(company)].map(([file, adapter]) => unspecified(adapter, file)),
      ];
      const inOrder = all.sort((a, b) => compareText(fileOf(a), fileOf(b)));
      const seen = await observe(project, head, inOrder, company.length > 0 ? 'always' : 'unproved');
      return (test) => seen.get(successorOf(test));
    },
  };
}
