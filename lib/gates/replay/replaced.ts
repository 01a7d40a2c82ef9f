import { allOf } from '../../base/collections.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { lastName } from '../../runs/functions/calls.ts';
import { readTables } from '../../runs/functions/tables.ts';
import type { Subject } from '../../runs/mutants/strength.ts';
import { adaptersOf, surveyed } from '../../runs/mutants/subjects.ts';
import { targetsFor } from '../../runs/mutants/targets.ts';
import { diffOfFiles } from '../../runs/replay/sides.ts';
import type { SourceFunction } from '../../syntax/functions.ts';
import { fileOf, type Trial } from './trial.ts';

/** A function of the product, in its file. */
type Placed = SourceFunction & { readonly file: string };

/** For each test file, the functions that it loads and that go by one of the names that it now sets. */
async function namesakesIn(
  { project, sides, guarded }: Trial,
  standIns: ReadonlyMap<string, ReadonlySet<string>>,
): Promise<Map<string, Placed[]>> {
  const { head } = sides.change;
  const found = new Map<string, Placed[]>();
  const tests = guarded.filter((test) => standIns.has(fileOf(test)));
  for (const { file, product } of await targetsFor(project, head, adaptersOf(tests))) {
    const namesakes = [...(await readTables(project, head, product))].flatMap(([path, { functions }]) =>
      functions.flatMap((each) => (standIns.get(file)?.has(lastName(each)) ? { ...each, file: path } : [])),
    );
    if (namesakes.length > 0) found.set(file, namesakes);
  }
  return found;
}

function runBy({ survey, test }: Subject, functions: readonly Placed[]): Placed[] {
  const reached = survey.reachedBy(test);
  return functions.filter(({ file, lines: [first, last] }) =>
    reached.some((mutant) => mutant.file === file && mutant.line >= first && mutant.line <= last),
  );
}

/** The old tests that no longer run a function, for which their file now sets a stand-in. `isOpen` says which to ask about. */
export async function replacedSubjects(
  trial: Trial,
  standIns: ReadonlyMap<string, ReadonlySet<string>>,
  isOpen: (id: string) => boolean,
): Promise<GuaranteeChange[]> {
  const { project, sides, successorOf } = trial;
  const namesakes = await namesakesIn(trial, standIns);
  const all = await trial.testsIn(trial.guarded.filter((test) => namesakes.has(fileOf(test))));
  const tests = all.filter(({ id }) => isOpen(id));
  if (tests.length === 0) return [];
  const [before, after] = await allOf([
    surveyed(project, await (await trial.mixes()).whole(), tests),
    surveyed(project, sides.change.head, tests.map(successorOf)),
  ]);
  return tests.flatMap((behavior): GuaranteeChange[] => {
    const [file, successor] = [fileOf(behavior), successorOf(behavior)];
    const [old, current] = [before(behavior), after(successor)];
    if (!old || !current || old.test.doubt || current.test.doubt) return [];
    const ran = runBy(old, namesakes.get(file) ?? []);
    const still = runBy(current, ran);
    const lost = ran.find((each) => !still.includes(each));
    if (!lost) return [];
    return [
      {
        behavior,
        successor,
        verdict: 'weaker',
        evidence: `it no longer runs ${lost.name} in ${lost.file}:${lost.lines[0]}, which an added line replaces`,
        rule: 'test-changed',
        message: 'the test code around it changed',
        file,
        lines: () => diffOfFiles(project, sides, [file]),
        causes: [file],
      },
    ];
  });
}
