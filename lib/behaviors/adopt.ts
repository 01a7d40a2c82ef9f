import type { NewBehavior } from '../../schemas/spec-writer.ts';
import { groupBy, sortedUnique } from '../collections.ts';
import { TrothError } from '../errors.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { folderOf, nameOf } from '../paths.ts';
import type { Project } from '../project.ts';
import { filesUnder, type Snapshot } from '../store/snapshot.ts';
import type { Adapter, RunnerFailure } from './adapters/adapter.ts';
import { ADAPTERS, detectAdapters } from './adapters/adapters.ts';
import { findTests, locatorFor, parseLocator } from './locator.ts';
import { readOutlines } from './outline/dialects.ts';
import { type TestCase, testCases } from './outline/outline.ts';
import { observe } from './run/observe.ts';
import { createSpec, planEdits, specIds } from './spec-files.ts';
import { type Behavior, loadAllSpecs, type Spec } from './specs.ts';
import type { State } from './states.ts';
import { isTestCode } from './test-files.ts';

export interface AdoptRequest {
  readonly paths: readonly string[];
  readonly accept: boolean;
  readonly adapter: Adapter | undefined;
  readonly category: string;
  readonly date: string;
}

export interface Adopted {
  readonly id: string;
  readonly title: string;
  readonly state: State;
  readonly locator: string;
  readonly spec_file: string;
}

export interface Adoption {
  /** The behaviors that were added or that changed state. */
  readonly adopted: readonly Adopted[];
  readonly unchanged: number;
  readonly notes: readonly string[];
  readonly failures: readonly RunnerFailure[];
}

function testFilesUnder(snapshot: Snapshot, { paths, adapter }: AdoptRequest): string[] {
  const adapters = adapter ? [adapter] : ADAPTERS;
  return sortedUnique(
    paths.flatMap((path) => {
      const files = filesUnder(snapshot, path);
      if (files.length === 0) throw new TrothError(`${path} does not exist, or git ignores it`);
      return snapshot.files.has(path)
        ? files
        : files.filter((file) => adapters.some((candidate) => candidate.isTestFile(file)));
    }),
  );
}

function specTitle(file: string, tests: readonly TestCase[]): string {
  const outermost = new Set(tests.map((test) => (test.titles.length > 1 ? test.titles[0] : undefined)));
  const stem = nameOf(file).replace(/([._-](test|spec))?\.\w+$|^test[_-]/g, '');
  return (outermost.size === 1 && [...outermost][0]) || (stem === 'index' && nameOf(folderOf(file))) || stem;
}

/** Turns existing tests into behaviors, with one spec for each test file. No test is rewritten. */
export async function adopt(project: Project, request: AdoptRequest): Promise<Adoption> {
  const snapshot = await project.workTree();
  const known = await loadAllSpecs(project, snapshot);
  const outlines = readOutlines(project, snapshot, testFilesUnder(snapshot, request));
  const detected = await detectAdapters(project, snapshot, [...outlines.keys()]);
  const linkedTo = groupBy(known.behaviors, (behavior) => behavior.test?.file);
  const ids = await specIds(project, snapshot, known);
  const notes: string[] = [];
  const existing: Behavior[] = [];
  const fresh: Behavior[] = [];

  for (const [file, outline] of outlines) {
    const tests = testCases(outline);
    const adapter = request.adapter ?? detected.get(file);
    const linked = linkedTo.get(file) ?? [];
    if (outline.problem) notes.push(`${file} was left out: ${outline.problem}`);
    if (tests.length === 0) continue;
    if (!adapter)
      throw new TrothError(
        `cannot tell which runner runs ${file}`,
        `Name it with --adapter: ${ADAPTERS.map(({ name }) => name).join(', ')}`,
      );
    const taken = new Set(linked.flatMap(({ test }) => (test?.fragment ? findTests(outline, test.fragment) : tests)));
    const spec: Spec = linked[0]?.spec ?? {
      id: '',
      file: '',
      title: specTitle(file, tests),
      tags: [],
      related_code: [],
      intentional_decisions: [],
      rules: [],
      behaviors: [],
    };
    existing.push(...linked);
    for (const test of tests.filter((candidate) => !taken.has(candidate))) {
      const locator = locatorFor(file, outline, test);
      const id = locator && ids.nextBehavior();
      const title = test.titles.at(-1) || nameOf(file);
      if (id)
        fresh.push({
          id,
          behavior_id: id,
          title,
          state: 'proposed',
          adapter: adapter.name,
          locator,
          guards: [],
          line: 0,
          spec,
          test: parseLocator(locator),
        });
      else notes.push(`${file}:${test.unit.line} was left out: another test has the same suites and title, "${title}"`);
    }
  }
  if (existing.length + fresh.length === 0)
    throw new TrothError(
      [`found no test to adopt in ${request.paths.map((path) => path || '.').join(', ')}`, ...notes].join('\n'),
    );

  const candidates = request.accept
    ? [...existing.filter(({ state }) => state === 'proposed' || state === 'confirmed'), ...fresh]
    : [];
  const observations = await observe(project, snapshot, candidates, 'unproved');
  const failures = [...new Set([...observations.values()].flatMap((observation) => observation.failure ?? []))];
  const stateOf = (behavior: Behavior): State =>
    observations.get(behavior)?.verdict === 'passed' ? 'accepted' : behavior.state;
  for (const [behavior, { verdict, failure }] of observations) {
    if (verdict !== 'passed' && !failure)
      notes.push(
        `${behavior.id} stays ${behavior.state}: its test ${verdict === 'failed' ? 'failed' : 'did not run'} (${behavior.locator})`,
      );
  }

  const writer = await project.schemas['spec-writer']();
  const promoted = existing.filter((behavior) => stateOf(behavior) !== behavior.state);
  const recordsOf = (behaviors: readonly Behavior[]): NewBehavior[] =>
    behaviors.map((behavior) => ({ ...behavior, state: stateOf(behavior) }));
  const bySpec = [...groupBy(fresh, (behavior) => behavior.spec)];
  planEdits(project, snapshot, [
    ...promoted.map(
      ({ spec, id }) =>
        [spec.file, (source: string) => writer.setBehaviorField(source, id, 'state', 'accepted')] as const,
    ),
    ...bySpec
      .filter(([spec]) => spec.file)
      .map(
        ([spec, behaviors]) =>
          [spec.file, (source: string) => writer.addBehaviors(source, recordsOf(behaviors))] as const,
      ),
  ])();

  const created = new Map<Spec, string>();
  const imports = await runTimeImports(project, snapshot, outlines.keys());
  for (const [spec, behaviors] of bySpec.filter(([{ file }]) => !file)) {
    const related = sortedUnique(imports.loadedBy(behaviors[0]?.test?.file as string)).filter(
      (path) => !isTestCode(path),
    );
    const draft = {
      id: ids.nextSpec(),
      title: spec.title,
      category: request.category,
      status: 'implemented',
      date: request.date,
      tags: [],
      related_code: related,
    };
    created.set(spec, await createSpec(project, known, { ...draft, behaviors: recordsOf(behaviors) }));
  }
  const adopted = [...promoted, ...fresh].map((behavior) => ({
    id: behavior.id,
    title: behavior.title,
    state: stateOf(behavior),
    locator: behavior.locator as string,
    spec_file: created.get(behavior.spec) ?? behavior.spec.file,
  }));
  return { adopted, unchanged: existing.length - promoted.length, notes, failures };
}
