import { compareText } from '../lib/base/collections.ts';
import { TrothError } from '../lib/base/errors.ts';
import { formatFindings } from '../lib/base/output/findings.ts';
import { count, lines, sample, table } from '../lib/base/output/words.ts';
import { behaviorFiles } from '../lib/flows/artifacts/behavior-files.ts';
import { writeGeneratedFile } from '../lib/flows/artifacts/journal.ts';
import { affectedBy } from '../lib/gates/affected.ts';
import { behaviorsGate } from '../lib/gates/behaviors.ts';
import { describePass } from '../lib/gates/check.ts';
import { judgeTestsNow } from '../lib/gates/test-findings.ts';
import { blindSpots, type CodeGraph, describeBlindSpots, loadGraph } from '../lib/graph/code-graph.ts';
import { impactOf } from '../lib/graph/impact.ts';
import { BEHAVIOR_FILE } from '../lib/records/generated.ts';
import { type Behavior, loadAllSpecs, loadSpecs, requireBehavior } from '../lib/records/specs.ts';
import { openChange } from '../lib/repo/change.ts';
import type { Project } from '../lib/repo/project.ts';
import type { Snapshot } from '../lib/repo/snapshot.ts';
import { type BehaviorGraph, buildBehaviorGraph } from '../lib/runs/behavior-graph.ts';
import {
  behaviorsCovering,
  behaviorsMeeting,
  behaviorsOfUnknownCoverage,
  coveredFiles,
  uncoveredFiles,
} from '../lib/runs/blast-radius.ts';
import { observe } from '../lib/runs/observe.ts';
import { surfaceOf } from '../lib/runs/surface.ts';
import { CHANGE_OPTIONS, type Command, gateResult, type Result, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

interface Graphs {
  readonly snapshot: Snapshot;
  readonly code: CodeGraph;
  readonly behaviors: BehaviorGraph;
}

const idsOf = (behaviors: readonly Behavior[]): string[] => behaviors.map(({ id }) => id);
const rowsOf = (behaviors: readonly Behavior[]): string =>
  table(
    behaviors.map(({ id, state, title }) => [id, state, title]),
    '  ',
  ) || '  none';

/** A query runs no test. It answers from behavior.json and from the runs that the cache holds. */
async function openGraphs(project: Project, given?: Snapshot): Promise<Graphs> {
  const snapshot = given ?? (await project.workTree());
  return {
    snapshot,
    code: await loadGraph(project, snapshot),
    behaviors: await buildBehaviorGraph(project, snapshot, 'never'),
  };
}

function answer({ code, behaviors }: Graphs, data: object, text: string, more: readonly string[] = []): Result {
  const unknown = idsOf(behaviorsOfUnknownCoverage(behaviors));
  const caveat =
    unknown.length > 0 ? [`coverage is unknown for ${sample(unknown)}; try: troth behavior-graph build`] : [];
  const notes = [...more, ...behaviors.notes, ...caveat, ...describeBlindSpots(blindSpots(code))];
  return { data: { ...data, unknown_coverage: unknown, notes }, text, warnings: notes };
}

export default {
  summary: 'Which behaviors a file touches, and which files a behavior exercises',
  verbs: {
    build: verb({
      summary: 'Run the accepted tests that have no stored pass, and write behavior.json',
      example: 'troth behavior-graph build',
      writes: true,
      options: {},
      async run(project) {
        const snapshot = await project.workTree();
        await loadAllSpecs(project, snapshot);
        const graph = await buildBehaviorGraph(project, snapshot, 'unproved');
        const files = [...(await behaviorFiles(project, snapshot, graph))];
        const changed = files.filter(([path, content]) => writeGeneratedFile(project, path, content)).length > 0;
        const [file = BEHAVIOR_FILE] = files[0] ?? [];
        const coverage = { observed: 0, static: 0, unknown: 0 };
        for (const fingerprint of graph.fingerprints.values()) coverage[fingerprint.coverage]++;
        const { findings, notes } = await judgeTestsNow(project, snapshot, graph.observations);
        const summary = `${file}: ${count(graph.fingerprints.size, 'behavior')}; ${coverage.observed} observed, ${coverage.static} static, ${coverage.unknown} unknown`;
        const exit = findings.some((finding) => finding.unverified) ? 2 : 0;
        return {
          data: { file, changed, coverage, findings },
          text: lines(findings.length > 0 && `${formatFindings(findings)}\n`, summary),
          warnings: [...graph.notes, ...notes],
          exit,
        };
      },
    }),
    check: verb({
      summary: 'Run the accepted tests that a change may affect',
      example: 'troth behavior-graph check --base origin/main',
      options: CHANGE_OPTIONS,
      async run(project, input) {
        const change = await openChange(project, input);
        const behaviors = await behaviorsGate(project, change);
        const failed = behaviors.findings.flatMap((finding) => (finding.unverified ? [] : (finding.behavior ?? [])));
        return gateResult(behaviors, describePass({ ...behaviors, gates: { behaviors } }), {
          affected: idsOf([...behaviors.reasons.keys()]),
          failed,
          changed: [...change.paths],
        });
      },
    }),
    choose: verb({
      summary: 'List the test files that a change may affect, and why; runs none',
      example: 'troth behavior-graph choose --base origin/main',
      options: CHANGE_OPTIONS,
      async run(project, input) {
        const { behaviors, files } = await affectedBy(project, await openChange(project, input));
        const reasons = new Map(
          [...behaviors.reasons, ...files.reasons].map(([{ test }, reason]) => [test?.file ?? '', reason]),
        );
        const rows = [...reasons].sort(([a], [b]) => compareText(a, b));
        return {
          data: { files: rows.map(([file, reason]) => ({ file, reason })) },
          text: table(rows) || 'No test is affected.',
        };
      },
    }),
    surface: verb({
      summary: 'Show what a change touches: guarantees, unconfirmed intent and uncovered code; never blocks',
      example: 'troth behavior-graph surface --base origin/main',
      options: CHANGE_OPTIONS,
      async run(project, input) {
        const change = await openChange(project, input);
        const graphs = await openGraphs(project, change.head);
        const { accepted, candidates, gaps } = await surfaceOf(project, change);
        const text = lines(
          'Accepted behaviors in the blast radius',
          rowsOf(accepted),
          'Behaviors to confirm or accept',
          rowsOf(candidates),
          'Changed code that no behavior covers',
          (gaps.length > 0 ? gaps : ['none']).map((path) => `  ${path}`),
        );
        return answer(
          graphs,
          { affected_accepted: idsOf(accepted), validate_candidates: idsOf(candidates), recall_gaps: gaps },
          text,
        );
      },
    }),
    affected: verb({
      summary: 'List the behaviors in the blast radius of files',
      example: 'troth behavior-graph affected src/auth.ts',
      options: {
        files: { type: 'paths', positional: true, required: true, value: 'FILE', help: 'the files that would change' },
      },
      async run(project, { files }) {
        const graphs = await openGraphs(project);
        const impact = impactOf([graphs.code], files);
        const affected = behaviorsMeeting(graphs.behaviors, impact.all_affected);
        const absent = impact.not_in_graph.map((path) => `${path} is not in the graph, so its dependents are unknown`);
        return answer(
          graphs,
          { files, affected: idsOf(affected) },
          lines('Behaviors in the blast radius', rowsOf(affected)),
          absent,
        );
      },
    }),
    implements: verb({
      summary: "List the files that a behavior's test exercises",
      example: 'troth behavior-graph implements BEH-003',
      options: { id: { type: 'text', positional: true, required: true, help: 'a behavior' } },
      async run(project, { id }) {
        const graphs = await openGraphs(project);
        const behavior = requireBehavior((await loadSpecs(project, graphs.snapshot)).behaviors, id);
        const {
          coverage = 'unknown',
          reason,
          exercises = [],
        } = graphs.behaviors.fingerprints.get(behavior) ?? { reason: `it is ${behavior.state}` };
        const text = lines(
          `${behavior.id}  ${behavior.title} (${coverage}${reason ? `: ${reason}` : ''})`,
          exercises.map((path) => `  ${path}`),
        );
        return {
          data: { behavior: behavior.id, coverage, reason, implements: exercises },
          text,
          warnings: graphs.behaviors.notes,
        };
      },
    }),
    covering: verb({
      summary: 'List the accepted behaviors whose test was seen to run code in a file',
      example: 'troth behavior-graph covering src/auth.ts --verify',
      options: {
        file: { type: 'path', positional: true, required: true, help: 'a source file' },
        verify: { type: 'flag', help: 'run their tests, and keep those that pass' },
      },
      async run(project, { file, verify }) {
        const graphs = await openGraphs(project);
        if (!graphs.snapshot.files.has(file)) throw new TrothError(`${file} does not exist, or git ignores it`);
        const found = behaviorsCovering(graphs.behaviors, file).filter(({ test }) =>
          graphs.snapshot.files.has(test?.file ?? ''),
        );
        const runs = await observe(project, graphs.snapshot, verify ? found : [], 'always');
        const covering = found.filter(
          (behavior) => !verify || runs.get(behavior)?.fingerprint.exercises.includes(file),
        );
        const dropped = found
          .filter((behavior) => !covering.includes(behavior))
          .map((behavior) => `${behavior.id} is left out: its test was not seen to pass and run this file`);
        return answer(
          graphs,
          { file, covering: idsOf(covering) },
          lines(`Behaviors that cover ${file}`, rowsOf(covering)),
          dropped,
        );
      },
    }),
    gaps: verb({
      summary: 'List the source files that no behavior covers, the most imported first',
      example: 'troth behavior-graph gaps',
      options: {},
      async run(project) {
        const graphs = await openGraphs(project);
        const gaps = uncoveredFiles(graphs.code, coveredFiles(graphs.behaviors));
        return answer(
          graphs,
          { total: gaps.length, gaps },
          lines(
            `${count(gaps.length, 'source file')} that no behavior covers`,
            gaps.map((path) => `  ${path}`),
          ),
        );
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
