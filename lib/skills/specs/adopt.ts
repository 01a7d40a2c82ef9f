import type { NewBehavior } from '../../../schemas/spec-writer.ts';
import { groupBy, sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { sample } from '../../base/output/words.ts';
import { nameOf } from '../../base/paths.ts';
import type { State } from '../../base/vocabulary/states.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { mayHideTests } from '../../languages/hidden-tests.ts';
import { testsOf } from '../../languages/languages.ts';
import { parseLocator } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { createSpec, planEdits, type SpecIds, specIds } from '../../records/spec-files.ts';
import { type Behavior, blankSpec, loadAllSpecs, type Spec, type Specs } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import { filesUnder, type Snapshot } from '../../repo/snapshot.ts';
import { unnamedTestFiles } from '../../runners/guarded-files.ts';
import type { Runner, RunnerFailure } from '../../runners/runner.ts';
import { builtInRunner, detectRunners, RUNNERS, runnerNamed } from '../../runners/runners.ts';
import { causeIn } from '../../runners/shared/failure-cause.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { testCases } from '../../syntax/outline.ts';
import { testFilesUnder, unwrittenTests, writtenTests } from './adoptable.ts';
import { idleAmong } from './idle-tests.ts';
import { distinctTitles, type TitleChoices, titlesForTests } from './titles.ts';

export interface AdoptRequest {
  readonly paths: readonly string[];
  readonly accept: boolean;
  readonly adapter: string | undefined;
  readonly category: string;
  readonly date: string;
  /** The titles of new specs, by test file, where the caller has chosen them. */
  readonly titles?: ReadonlyMap<string, string>;
}

export interface Adopted {
  readonly id: string;
  readonly title: string;
  readonly state: State;
  readonly locator: string;
  readonly spec_file: string;
}

export interface Adoption {
  /** The behaviors that were added or whose state or adapter changed. */
  readonly adopted: readonly Adopted[];
  readonly unchanged: number;
  readonly notes: readonly string[];
  readonly failures: readonly RunnerFailure[];
}

interface Survey {
  /** The behaviors that the files already have, and the new ones, which are proposed. */
  readonly existing: readonly Behavior[];
  readonly fresh: readonly Behavior[];
  /** Those of the existing ones that take the adapter that was asked for. */
  readonly switched: readonly Behavior[];
  /** What each spec that is to be written could be called. */
  readonly titles: ReadonlyMap<Spec, TitleChoices>;
  readonly notes: readonly string[];
  readonly failures: readonly RunnerFailure[];
}

const NAMES = RUNNERS.map(({ name }) => name);

const isCandidate = ({ state }: Behavior): boolean => state === 'proposed' || state === 'confirmed';

function proposal(id: string, title: string, adapter: string, locator: string, spec: Spec): Behavior {
  const test = parseLocator(locator, id);
  return { id, behavior_id: id, title, state: 'proposed', adapter, locator, guards: [], line: 0, spec, test };
}

/** The test files that were asked for, each with its runner if that is known. */
async function findFiles(
  project: Project,
  snapshot: Snapshot,
  { paths, adapter: name }: AdoptRequest,
): Promise<Map<string, Runner | undefined>> {
  const unnamed = await unnamedTestFiles(
    project,
    snapshot,
    paths.flatMap((path) => filesUnder(snapshot, path)),
  );
  if (name === undefined)
    return new Map([
      ...(await detectRunners(project, snapshot, testFilesUnder(snapshot, paths, RUNNERS))),
      ...[...unnamed].map(([file, adapter]) => [file, builtInRunner(adapter)] as const),
    ]);
  const adapter = runnerNamed(name, await readSettings(project, snapshot));
  if (!adapter)
    throw new TrothError(
      `there is no adapter "${name}"${didYouMean(name, NAMES)}`,
      `Choose from ${NAMES.join(', ')}, or set runners.${name}.command in knowledge-base/settings.json.`,
    );
  const own = [...unnamed].flatMap(([file, found]) => (found === name ? file : []));
  return new Map([...testFilesUnder(snapshot, paths, [adapter]), ...own].map((file) => [file, adapter]));
}

function namesakesNote(file: string, title: string, lines: readonly number[]): string {
  const tests = `${file} has ${lines.length} tests named "${title}", at lines ${lines.join(', ')}`;
  const warning = testsOf(file).namesakeWarning;
  return warning
    ? `${tests}. All are guarded, but ${warning}`
    : `${tests}. One behavior guards them all, and passes when they all do`;
}

/** Finds the tests in the files' text and, for the files that have to run anyway, in the runner's report. */
async function survey(
  project: Project,
  snapshot: Snapshot,
  known: Specs,
  ids: SpecIds,
  request: AdoptRequest,
): Promise<Survey> {
  const files = await findFiles(project, snapshot, request);
  const outlines = await readOutlines(project, snapshot, files.keys());
  const linkedTo = groupBy(known.behaviors, (behavior) => behavior.test?.file);
  const linkedAlready = [...files.keys()].flatMap((file) => linkedTo.get(file) ?? []);
  const differs = ({ adapter }: Behavior): boolean => request.adapter !== undefined && adapter !== request.adapter;
  const switched = linkedAlready
    .filter((behavior) => isCandidate(behavior) && differs(behavior))
    .map((behavior) => ({ ...behavior, adapter: request.adapter }));
  const existing = [...linkedAlready.filter((behavior) => !isCandidate(behavior) || !differs(behavior)), ...switched];
  const kept = linkedAlready.filter((behavior) => behavior.state === 'accepted' && differs(behavior));
  const wholeFiles = new Map<string, Behavior>();
  for (const [file, adapter] of files) {
    const outline = outlines.get(file);
    const hasTests = outline !== undefined && testCases(outline).length > 0;
    if (hasTests && !adapter)
      throw new TrothError(`cannot tell which runner runs ${file}`, `Name it with --adapter: ${NAMES.join(', ')}`);
    // A file that is not named as a test, and that shows none, is a helper.
    const isNamed = request.paths.includes(file) || /(test|spec)s?\b|\btest/i.test(nameOf(file).replaceAll('_', ' '));
    const needsReport = !outline || (isNamed && (outline.problem !== undefined || mayHideTests(outline)));
    if (adapter && (hasTests ? request.accept : needsReport))
      wholeFiles.set(file, proposal('', file, adapter.name, file, blankSpec()));
  }
  const toRun = [...wholeFiles.values(), ...(request.accept ? existing.filter(isCandidate) : [])];
  const runs = await observe(project, snapshot, toRun, 'unproved');

  const notes =
    kept.length > 0
      ? [
          `--adapter does not apply to what is already accepted (${sample(kept.map(({ id }) => id))}): edit "adapter" in its spec`,
        ]
      : [];
  const fresh: Behavior[] = [];
  const choices = new Map<Spec, TitleChoices>();
  for (const [file, adapter] of files) {
    const [outline, linked, whole] = [outlines.get(file), linkedTo.get(file) ?? [], wholeFiles.get(file)];
    const run = whole && runs.get(whole);
    const tests = [
      ...(outline ? writtenTests(file, outline, linked) : []),
      ...unwrittenTests(file, outline, run?.report ?? [], linked),
    ];
    const broken = run?.report?.find(({ outcome, titles }) => outcome === 'failed' && titles.length === 0);
    if (broken && tests.length + linked.length === 0)
      notes.push(`${file} was left out: ${causeIn(broken.message ?? '')}`);
    if (outline?.problem && tests.length === 0) notes.push(`${file} was left out: ${outline.problem}`);
    if (!adapter && (!outline || request.paths.includes(file)))
      notes.push(`${file} was left out: name its runner with --adapter`);
    const spec = linked[0]?.spec ?? blankSpec();
    const chosen = request.titles?.get(file);
    choices.set(spec, chosen ? [chosen] : titlesForTests(file, tests));
    for (const { titles, locator, lines = [] } of tests) {
      const title = titles.at(-1) || nameOf(file);
      if (locator && adapter) fresh.push(proposal(ids.nextBehavior(), title, adapter.name, locator, spec));
      else notes.push(`${file}:${lines[0]} was left out: give it a title of its own`);
      if (locator && lines.length > 1) notes.push(namesakesNote(file, title, lines));
    }
  }
  return {
    existing,
    fresh,
    switched,
    titles: choices,
    notes,
    failures: [...new Set([...runs.values()].flatMap(({ failure }) => failure ?? []))],
  };
}

function whyNotAccepted({ id, state, locator }: Behavior, { verdict, message }: Observation): string {
  const cause = causeIn(message ?? '');
  return `${id} stays ${state}: its test ${verdict === 'failed' ? 'failed' : 'did not run'} (${locator})${cause ? `: ${cause}` : ''}`;
}

/** Turns existing tests into behaviors, with one spec for each test file. No test is rewritten. */
export async function adopt(project: Project, request: AdoptRequest): Promise<Adoption> {
  const snapshot = await project.workTree();
  const known = await loadAllSpecs(project, snapshot);
  const ids = await specIds(project, snapshot, known);
  const { existing, fresh, switched, failures, ...found } = await survey(project, snapshot, known, ids, request);
  if (existing.length + fresh.length + failures.length === 0)
    throw new TrothError(
      [`found no test to adopt in ${request.paths.map((path) => path || '.').join(', ')}`, ...found.notes].join('\n'),
    );

  const candidates = request.accept ? [...existing, ...fresh].filter(isCandidate) : [];
  const observations = await observe(project, snapshot, candidates, 'never');
  const idle = await idleAmong(project, snapshot, observations);
  const stateOf = (behavior: Behavior): State =>
    observations.get(behavior)?.verdict === 'passed' && !idle.has(behavior) ? 'accepted' : behavior.state;
  const notes = [
    ...found.notes,
    ...[...idle].map(
      ({ id, state, locator }) => `${id} stays ${state}: its test checks nothing and runs no product code (${locator})`,
    ),
    ...[...observations].flatMap(([behavior, seen]) =>
      seen.verdict === 'passed' ? [] : whyNotAccepted(behavior, seen),
    ),
  ];

  const writer = await project.schemas['spec-writer']();
  const promoted = existing.filter((behavior) => stateOf(behavior) !== behavior.state);
  const recordsOf = (behaviors: readonly Behavior[]): NewBehavior[] =>
    behaviors.map((behavior) => ({ ...behavior, state: stateOf(behavior) }));
  const bySpec = [...groupBy(fresh, (behavior) => behavior.spec)];
  const edits = [
    ...switched.map(({ spec, id, adapter = '' }) => ({ file: spec.file, id, key: 'adapter' as const, value: adapter })),
    ...promoted.map(({ spec, id }) => ({ file: spec.file, id, key: 'state' as const, value: 'accepted' })),
  ];
  planEdits(project, snapshot, [
    ...[...groupBy(edits, ({ file }) => file)].map(
      ([file, own]) => [file, (source: string) => writer.setBehaviorFields(source, own)] as const,
    ),
    ...bySpec
      .filter(([spec]) => spec.file)
      .map(
        ([spec, behaviors]) =>
          [spec.file, (source: string) => writer.addBehaviors(source, recordsOf(behaviors))] as const,
      ),
  ])();

  const created = new Map<Spec, string>();
  const imports = await runTimeImports(
    project,
    snapshot,
    fresh.flatMap(({ test }) => test?.file ?? []),
  );
  const unwritten = bySpec.filter(([{ file }]) => !file);
  const titles = distinctTitles(
    unwritten.map(([spec]) => found.titles.get(spec) as TitleChoices),
    known.specs.map(({ title }) => title),
  );
  for (const [index, [spec, behaviors]] of unwritten.entries()) {
    const related = sortedUnique(imports.loadedBy(behaviors[0]?.test?.file as string)).filter(
      (path) => !isTestCode(path),
    );
    const draft = {
      id: ids.nextSpec(),
      title: titles[index] as string,
      category: request.category,
      status: 'implemented',
      date: request.date,
      tags: [],
      related_code: related,
    };
    created.set(spec, await createSpec(project, known, { ...draft, behaviors: recordsOf(behaviors) }));
  }
  const changed = new Set([...promoted, ...switched]);
  const adopted = [...changed, ...fresh].map((behavior) => ({
    id: behavior.id,
    title: behavior.title,
    state: stateOf(behavior),
    locator: behavior.locator as string,
    spec_file: created.get(behavior.spec) ?? behavior.spec.file,
  }));
  return { adopted, unchanged: existing.length - changed.size, notes, failures };
}
