import { groupBy, memoize } from '../../base/collections.ts';
import { sample } from '../../base/output/words.ts';
import type { Project } from '../../repo/project.ts';
import { hunt } from '../../runs/mutants/hunt.ts';
import { type Lab, withLab } from '../../runs/mutants/lab.ts';
import { type Mutant, mutantsIn } from '../../runs/mutants/mutants.ts';
import { keepStrengths } from '../../runs/mutants/stored-strengths.ts';
import { type Strength, type Subject, strengthOf } from '../../runs/mutants/strength.ts';
import type { Survey, Surveyed } from '../../runs/mutants/survey.ts';
import { type Notice, Tally } from '../../runs/mutants/tally.ts';
import { type Target, targetsFor } from '../../runs/mutants/targets.ts';
import { mostTelling } from '../../runs/mutants/telling.ts';
import { distance } from '../../runs/nearness.ts';
import type { Scope } from './scope.ts';
import { keepSurvivors } from './stored-survivors.ts';

export interface ProvedTest extends Strength {
  readonly locator: string;
  readonly behavior: string | undefined;
  readonly file: string;
  readonly line: number | undefined;
}

export interface Fate {
  readonly mutant: Mutant;
  /** A mutant that is `unreached` survives too. One is `untried` if a run failed before it had got there. */
  readonly fate: 'noticed' | 'survived' | 'unreached' | 'invalid' | 'untried';
  readonly notice?: Notice | undefined;
}

export interface Proof {
  readonly tests: readonly ProvedTest[];
  readonly mutants: readonly Fate[];
  /** What could not be read or run. */
  readonly notes: readonly string[];
  /** Each mutant was given to every test that reaches it, and not only to those that were asked about. */
  readonly isWhole: boolean;
  /** No test could be run at all. */
  readonly isUnverified: boolean;
}

/** Mutants are hunted first, and then a proof for each test. */
export interface Progress {
  readonly of: 'mutant' | 'test';
  readonly settled: number;
  readonly total: number;
  readonly runs: number;
}

/** It is worked out only if it is shown. */
export type OnProgress = (progress: () => Progress) => void;

async function chosenMutants(
  project: Project,
  { snapshot, sources, linesOf }: Scope,
  notes: string[],
): Promise<Mutant[]> {
  const [chosen, unread] = [[] as Mutant[][], [] as string[]];
  for (const file of sources) {
    const [all, lines] = [await mutantsIn(project, snapshot, file), linesOf?.(file)];
    if (!all) unread.push(file);
    // A whole function or block is a change only if it begins on a changed line.
    chosen.push(
      (all ?? []).filter(
        ({ line, endLine, kind }) =>
          !lines ||
          lines.has(line) ||
          (kind !== 'function' && [...lines].some((each) => each > line && each <= endLine) && kind !== 'call'),
      ),
    );
  }
  if (unread.length > 0) notes.push(`no mutants were made in ${sample(unread)}, which does not parse or is too long`);
  return chosen.flat();
}

/** The tests that were asked about. Where only sources were, those of their own test files that run them. */
function subjectsIn({ surveys }: Lab, { tests, linesOf }: Scope, mutants: readonly Mutant[]): Subject[] {
  const changedIn = memoize((file: string) => [...(linesOf?.(file) ?? [])]);
  return surveys.flatMap((survey) => {
    const { file } = survey.target;
    const own = tests.size === 0 && !linesOf ? mutants.filter((mutant) => survey.reaches(mutant)) : [];
    const holds = ({ line = 0, endLine = 0 }: Surveyed, at: number): boolean => at >= line && at <= endLine;
    // A test that only the runner's report knows may come from any line outside the others.
    const isChanged = (test: Surveyed): boolean =>
      changedIn(file).some((at) => (test.endLine ? holds(test, at) : !survey.tests.some((other) => holds(other, at))));
    const isAsked = (test: Surveyed): boolean =>
      tests.has(file) && (tests.get(file)?.has(test.locator) ?? true) && (!linesOf || isChanged(test));
    const isNamesake = own.some((mutant) => distance(survey.target, mutant.file) === 0);
    return survey.tests
      .filter((test) => isAsked(test) || isNamesake || own.some((mutant) => survey.reaches(mutant, test)))
      .map((test) => ({ survey, test }));
  });
}

/** A package may run hundreds of mutants as it loads, and few of those are about any one test. */
const MOST_FROM_LOADING = 20;

function mutantsOfOne({ survey, test }: Subject): Mutant[] {
  const around = mostTelling(survey, test).filter((mutant) => !survey.reaches(mutant, test));
  return [...survey.reachedBy(test), ...around.slice(0, MOST_FROM_LOADING)];
}

/** With no source asked about, what some tests run of the code that they are about. */
function mutantsRunBy(subjects: readonly Subject[], { tests }: Scope): Mutant[] {
  const all = new Map(
    subjects.flatMap(({ survey, test }) =>
      (tests.get(survey.target.file) ? mutantsOfOne({ survey, test }) : survey.around(test)).map(
        (mutant) => [mutant, survey] as const,
      ),
    ),
  );
  const near = [...all].filter(
    ([{ file }, { target }]) =>
      distance(target, file) < 2 || subjects.some(({ survey }) => survey.target.direct.includes(file)),
  );
  return (near.length > 0 ? near : [...all]).map(([mutant]) => mutant);
}

function notesOn(surveys: readonly Survey[]): string[] {
  const red = surveys.flatMap(({ tests }) => tests.filter(({ isRed }) => isRed).map(({ locator }) => locator));
  return [
    ...surveys.flatMap(({ target, failure }) => (failure ? `${target.file} could not be run: ${failure}` : [])),
    ...(red.length > 0 ? [`these tests fail with no mutant on, and so notice none: ${sample(red, 3)}`] : []),
  ];
}

/** A source's own test files run first. The others that load it start only if a mutant is left. */
export async function prove(project: Project, scope: Scope, onProgress: OnProgress): Promise<Proof> {
  const { snapshot, suite, sources, tests, behaviors } = scope;
  const notes = [...scope.notes];
  let mutants = await chosenMutants(project, scope, notes);
  const mutated = [...new Set(mutants.map(({ file }) => file))];
  const targets = await targetsFor(
    project,
    snapshot,
    mutated.length > 0 ? suite : new Map([...suite].filter(([file]) => tests.has(file))),
  );
  const loading = (files: readonly string[]): Target[] =>
    targets.filter(({ product }) => files.some((file) => product.includes(file)));
  const own = mutated.flatMap((file) => {
    const byDistance = groupBy(loading([file]), (target) => distance(target, file));
    return byDistance.get(Math.min(...byDistance.keys())) ?? [];
  });
  const first = targets.filter((target) => tests.has(target.file) || own.includes(target));

  const [tally, labs] = [new Tally(), [] as Lab[]];
  const isIn = (set: 'invalid' | 'untried', id: string): boolean => labs.some((lab) => lab[set].has(id));
  let runs = 0;
  let proving: readonly Subject[] | undefined;
  const failed = new Set<string>();
  const onRun = (noticed?: Mutant): void => {
    runs++;
    if (noticed) failed.add(noticed.id);
    onProgress(() => {
      const [of, states] = proving
        ? (['test', proving.map(({ test }) => tally.proofs.has(test.locator))] as const)
        : (['mutant', mutants.map(({ id }) => failed.has(id) || tally.noticed.has(id))] as const);
      return { of, settled: states.filter(Boolean).length, total: states.length, runs };
    });
  };
  const strengths = await withLab(project, snapshot, { targets: first, sources: mutated, onRun }, async (lab) => {
    const subjects = subjectsIn(lab, scope, mutants);
    if (sources.length === 0 && !scope.linesOf) mutants = mutantsRunBy(subjects, scope);
    await hunt(lab, mutants, tally);
    proving = subjects;
    const found = await strengthOf(lab, subjects, tally);
    proving = undefined;
    labs.push(lab);
    return found;
  });
  const left = mutants.filter(({ id }) => !tally.noticed.has(id) && !isIn('invalid', id));
  const rest =
    sources.length === 0
      ? []
      : loading([...new Set(left.map(({ file }) => file))]).filter((target) => !first.includes(target));
  if (rest.length > 0)
    await withLab(project, snapshot, { targets: rest, only: left, onRun }, async (lab) => {
      await hunt(lab, left, tally);
      labs.push(lab);
    });

  const surveys = labs.flatMap((lab) => lab.surveys);
  const judged = [...strengths].map(([{ survey, test }, strength]): ProvedTest => {
    const { file } = survey.target;
    return {
      ...strength,
      locator: test.locator,
      behavior: behaviors.get(test.locator) ?? behaviors.get(file),
      file,
      line: test.line,
    };
  });
  const unrun = surveys
    .filter(({ target, failure }) => failure && tests.has(target.file))
    .map(
      ({ target: { file }, failure }): ProvedTest => ({
        strength: 'unknown',
        reason: `its file could not be run: ${failure}`,
        locator: file,
        behavior: behaviors.get(file),
        file,
        line: undefined,
      }),
    );
  await keepStrengths(project, snapshot, judged);
  const fateOf = ({ id }: Mutant): Fate['fate'] => {
    if (tally.noticed.has(id)) return 'noticed';
    return (
      (['invalid', 'untried'] as const).find((set) => isIn(set, id)) ??
      (tally.reached.has(id) ? 'survived' : 'unreached')
    );
  };
  const isUnverified =
    surveys.length > 0 &&
    surveys.every(({ tests: all }) => all.every(({ isRed }) => isRed)) &&
    surveys.some(({ failure, tests: all }) => failure || all.length > 0);
  const proof: Proof = {
    tests: [...judged, ...unrun],
    isWhole: sources.length > 0,
    mutants: isUnverified
      ? []
      : mutants.map((mutant) => ({ mutant, fate: fateOf(mutant), notice: tally.noticed.get(mutant.id) })),
    notes: [...notes, ...notesOn(surveys)],
    isUnverified,
  };
  await keepSurvivors(project, snapshot, proof.mutants, proof.isWhole);
  return proof;
}
