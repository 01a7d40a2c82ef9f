import { groupBy } from '../../../base/collections.ts';
import { markdownCode } from '../../../base/output/markdown.ts';
import { count, sample } from '../../../base/output/words.ts';
import { isWithin } from '../../../base/paths.ts';
import {
  blindSpots,
  type CodeGraph,
  describeBlindSpots,
  internalImports,
  loadGraph,
} from '../../../graph/code-graph.ts';
import { parseLocator } from '../../../languages/locator.ts';
import { readOutlines } from '../../../languages/outlines.ts';
import { loadPrinciples, type Principle } from '../../../records/principles.ts';
import { createSpec, specIds } from '../../../records/spec-files.ts';
import { type Behavior, loadAllSpecs } from '../../../records/specs.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { requireFilesUnder, type Snapshot } from '../../../repo/snapshot.ts';
import { detectRunners, RUNNERS } from '../../../runners/runners.ts';
import { testCases } from '../../../syntax/outline.ts';
import { NO_WORKER, type Pool } from '../../../workers/pool.ts';
import { adopt } from '../adopt.ts';
import { distinctTitles, titlesForTests } from '../titles.ts';
import { areaOf } from './areas.ts';
import { type Cluster, findClusters, unspecifiedSources } from './clusters.ts';
import { discoverSpecs, type Proposal } from './discovery.ts';

export interface ScanRequest {
  /** Empty for the whole project. */
  readonly folders: readonly string[];
  readonly date: string;
  readonly dryRun: boolean;
  readonly pool: Pool | undefined;
}

export interface ProposedSpec {
  readonly source: 'tests' | Proposal['source'];
  /** The test file, or the title. */
  readonly subject: string;
  readonly title: string;
  readonly behaviors: number;
  /** What a worker takes to be on purpose. None binds until a person moves it into `intentional_decisions`. */
  readonly proposed_decisions: readonly string[];
  /** Absent in a dry run. */
  readonly file?: string | undefined;
}

export interface SpecScan {
  readonly proposed: readonly ProposedSpec[];
  readonly principles: readonly Principle[];
  readonly unjudged: number;
  readonly notes: readonly string[];
}

/** A folder says that some code belongs together, and nothing of what it is meant to do. */
const CLUSTER_CERTAINTY = 20;

/** Test files that no behavior names yet, with their tests. Those whose runner is unknown are set apart. */
async function unadoptedTests(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
  inScope: (path: string) => boolean,
) {
  const linked = new Set(behaviors.map((behavior) => behavior.test?.file));
  const files = [...snapshot.files.keys()].filter(
    (path) => inScope(path) && !linked.has(path) && RUNNERS.some((adapter) => adapter.isTestFile(path)),
  );
  const counted = [...(await readOutlines(project, snapshot, files.sort()))]
    .map(([file, outline]) => ({ file, tests: testCases(outline) }))
    .filter(({ tests }) => tests.length > 0);
  const runners = await detectRunners(
    project,
    snapshot,
    counted.map(({ file }) => file),
  );
  return {
    adoptable: counted.filter(({ file }) => runners.get(file)),
    runnerless: counted.filter(({ file }) => !runners.get(file)).map(({ file }) => file),
  };
}

function fromCluster(graph: CodeGraph, { folder, files, entry, importers }: Cluster): Proposal {
  const exports = graph.files.get(entry)?.exports ?? [];
  const surface = exports.length > 0 ? ` ${markdownCode(entry)} exports ${sample(exports.map(markdownCode), 8)}.` : '';
  const what = `Imported by ${count(importers, 'file')} elsewhere, and described by no other spec.${surface}`;
  return {
    source: 'code',
    title: folder || 'The top folder',
    category: areaOf(folder).category,
    certainty: CLUSTER_CERTAINTY,
    related_code: files,
    what,
    behaviors: [],
  };
}

async function writeProposals(
  project: Project,
  proposals: readonly Proposal[],
  taken: readonly string[],
  { date, dryRun }: ScanRequest,
): Promise<ProposedSpec[]> {
  const snapshot = await project.workTree();
  const specs = await loadAllSpecs(project, snapshot);
  const ids = await specIds(project, snapshot, specs);
  const written: ProposedSpec[] = [];
  const titles = distinctTitles(
    proposals.map(({ title, related_code }) => [title, `${title} (${related_code[0]})`]),
    taken,
  );
  for (const [index, { source, ...proposal }] of proposals.entries()) {
    const title = titles[index] as string;
    const behaviors = proposal.behaviors.map((behavior) => ({
      ...behavior,
      behavior_id: ids.nextBehavior(),
      state: 'proposed' as const,
    }));
    const spec = { ...proposal, title, id: ids.nextSpec(), status: 'draft', date, tags: [], behaviors };
    const file = dryRun ? undefined : await createSpec(project, specs, spec);
    const { proposed_decisions = [] } = proposal;
    written.push({ source, subject: title, title, behaviors: behaviors.length, proposed_decisions, file });
  }
  return written;
}

/** Proposes specs for what has none: from tests, then from a worker's reading, then from clusters of code. It accepts nothing. */
export async function scanForSpecs(project: Project, request: ScanRequest): Promise<SpecScan> {
  const { folders, date, dryRun, pool } = request;
  const inScope = (path: string): boolean => folders.length === 0 || folders.some((folder) => isWithin(path, folder));
  const snapshot = await project.workTree();
  requireFilesUnder(snapshot, folders);
  const known = await loadAllSpecs(project, snapshot);
  const graph = await loadGraph(project, snapshot);
  const { adoptable, runnerless } = await unadoptedTests(project, snapshot, known.behaviors, inScope);
  const { principles, problems } = await loadPrinciples(project, snapshot);
  const notes = [...describeBlindSpots(blindSpots(graph)), ...describeProblems(problems)];
  if (runnerless.length > 0)
    notes.push(`no runner was found for ${sample(runnerless)}; use troth spec adopt --adapter`);

  const taken = known.specs.map(({ title }) => title);
  const chosen = distinctTitles(
    adoptable.map(({ file, tests }) => titlesForTests(file, tests)),
    taken,
  );
  const titles = new Map(adoptable.map(({ file }, index) => [file, chosen[index] as string]));
  const specFiles = new Map<string | undefined, string>();
  for (const [{ category }, group] of dryRun ? [] : groupBy(adoptable, ({ file }) => areaOf(file))) {
    const adoption = await adopt(project, {
      paths: group.map(({ file }) => file),
      accept: false,
      adapter: undefined,
      category,
      date,
      titles,
    });
    for (const { locator, spec_file } of adoption.adopted) specFiles.set(parseLocator(locator).file, spec_file);
    notes.push(...adoption.notes);
  }
  const fromTests = adoptable.map(
    ({ file, tests }): ProposedSpec => ({
      source: 'tests',
      subject: file,
      title: titles.get(file) as string,
      behaviors: tests.length,
      proposed_decisions: [],
      file: specFiles.get(file),
    }),
  );

  // A spec with no behavior is still to be written, so a worker may read its code.
  const tested = new Set(adoptable.flatMap(({ file }) => internalImports(graph.files.get(file))));
  const uncovered = (specs: typeof known.specs): string[] =>
    unspecifiedSources(graph, specs).filter((path) => inScope(path) && !tested.has(path));
  const described = known.specs.filter((spec) => spec.behaviors.length > 0);
  const background = { titles: [...described.map(({ title }) => title), ...chosen], principles };
  const discovery = pool && (await discoverSpecs(project, snapshot, graph, uncovered(described), background, pool));
  const fromWorker = discovery?.proposals ?? [];
  const discovered = new Set(fromWorker.flatMap((proposal) => proposal.related_code));
  const remaining = uncovered(known.specs).filter((path) => !discovered.has(path));
  const fromClusters = findClusters(graph, remaining).map((cluster) => fromCluster(graph, cluster));
  const fromCode = await writeProposals(project, [...fromWorker, ...fromClusters], [...taken, ...chosen], request);
  notes.push(...(discovery?.notes ?? [`the five discovery areas were not judged: ${NO_WORKER}`]));
  return { proposed: [...fromTests, ...fromCode], principles, unjudged: discovery?.unjudged ?? 0, notes };
}
