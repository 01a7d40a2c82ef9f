import { basename } from 'node:path';
import { sortedUnique } from '../../base/collections.ts';
import { redacted } from '../../base/output/redaction.ts';
import { internalImports, loadGraph } from '../../graph/code-graph.ts';
import { readConfig } from '../../languages/javascript/imports/config-json.ts';
import { compareIds } from '../../records/ids.ts';
import { type Intent, readIntents } from '../../records/intents.ts';
import { loadSpecs } from '../../records/specs.ts';
import { describeProblems } from '../../repo/derive.ts';
import { findCommit } from '../../repo/git/repository.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { buildBehaviorGraph } from '../../runs/behavior-graph.ts';
import { storedStrengths } from '../../runs/mutants/stored-strengths.ts';
import { describeCause } from '../../skills/docs/stale.ts';
import { type GuardedFile, gatherGuarded } from '../status/guarded-tests.ts';
import { gatherStatus, type Status } from '../status/status.ts';
import { allTestFiles } from '../status/weak-tests.ts';
import { changeData, judge } from './change-data.ts';
import { openExcerpts } from './excerpts.ts';
import { proofData, strengthFinder } from './proof-data.ts';
import type { ReportData, ReportFinding, ReportIntent } from './report-data.ts';

const intentData = ({ id, date, approver, rationale }: Intent): ReportIntent => ({ id, date, approver, rationale });

const NO_REMEDY = 'Its finder gave none. Mend what it describes, or answer it with `troth security-resolver`.';

function findingsOf({ worklists, broken_links, rule_violations, stale_docs }: Status): ReportFinding[] {
  return [
    broken_links?.map(({ behavior, message, file, line }) => ({ kind: 'link', id: behavior, message, file, line })),
    worklists?.open_findings.map(({ id, against, reason, file, line }) => ({
      kind: 'review',
      id,
      message: `${against}: ${reason}`,
      file,
      line,
    })),
    worklists?.open_security_findings.map(({ severity, id, title, file, line, description, recommendation }) => ({
      kind: severity,
      id,
      message: title,
      description,
      remedy: recommendation ?? NO_REMEDY,
      command: `troth security-resolver show ${id}`,
      file,
      line,
    })),
    rule_violations?.map(({ decision, message, file, line }) => ({ kind: 'rule', id: decision, message, file, line })),
    stale_docs?.map(({ title, causes, file, line }) => ({
      kind: 'docs',
      message: `${title}: ${causes.map(describeCause).join('; ')}`,
      file,
      line,
    })),
  ].flatMap<ReportFinding>((findings) => findings ?? []);
}

const troubleIn = ({ file, red, flaky }: GuardedFile): ReportFinding[] => [
  ...red.map((message) => ({ kind: 'red', message, file })),
  ...flaky.map((message) => ({ kind: 'flaky', message, file })),
];

/** All that the report shows, from the work tree. Tests run only to judge the edits since `base`. */
export async function gatherReport(
  project: Project,
  base: string | undefined,
  isReadOnly: boolean,
): Promise<ReportData> {
  // First, so that the rest shows what these runs stored, as it would the next time.
  const judged = base === undefined ? undefined : await judge(project, base, isReadOnly);
  const snapshot = judged?.change.head ?? (await project.workTree());
  const graph = await loadGraph(project, snapshot);
  const { specs, behaviors } = await loadSpecs(project, snapshot);
  const { fingerprints } = await buildBehaviorGraph(project, snapshot, 'never');
  const intents = await readIntents(project, snapshot);
  const status = await gatherStatus(project, snapshot);
  const guarded = await gatherGuarded(project, snapshot);

  const named = [
    ...guarded.map(({ file }) => file),
    ...[...fingerprints.values()].flatMap(({ exercises }) => exercises),
    ...behaviors.flatMap(({ test }) => test?.file ?? []),
  ];
  const files = sortedUnique([...graph.files.keys(), ...named.filter((path) => snapshot.files.has(path))]);
  const indexOf = new Map(files.map((path, index) => [path, index]));
  const indexes = (paths: Iterable<string>): number[] => [...paths].flatMap((path) => indexOf.get(path) ?? []);
  const excerpts = await openExcerpts(project);
  const strengths = await storedStrengths(project, snapshot, await allTestFiles(project, snapshot));
  const strengthOf = await strengthFinder(project, snapshot, strengths, behaviors);
  const review = judged && (await changeData(project, judged, { graph, excerpts, strengthOf }));
  return redacted<ReportData>(project.schemas, {
    project: await projectName(project, snapshot),
    commit: project.repository && findCommit(project.repository, 'HEAD'),
    files,
    imports: files.map((path) => indexes(internalImports(graph.files.get(path)))),
    specs: specs
      .map(({ id, title, file, intentional_decisions }) => ({ id, title, file, decisions: intentional_decisions }))
      .sort((a, b) => compareIds(a.id, b.id)),
    behaviors: behaviors.map((behavior) => {
      const { id, title, state, adapter, locator, spec, test } = behavior;
      const { coverage, reason, exercises = [] } = fingerprints.get(behavior) ?? {};
      const history = intents.records.filter((record) => record.behaviors.includes(id)).map(intentData);
      return {
        id,
        title,
        state,
        adapter,
        locator,
        coverage,
        reason,
        spec: spec.id,
        test: test && indexOf.get(test.file),
        exercises: indexes(exercises),
        strength: strengthOf(behavior),
        intents: history,
      };
    }),
    tests: guarded.map(({ file, tests, exercises }) => ({
      file: indexOf.get(file) as number,
      tests,
      exercises: indexes(exercises),
    })),
    findings: [...guarded.flatMap(troubleIn), ...findingsOf(status)],
    uncovered: indexes(status.gaps?.ranked.map(({ file }) => file) ?? []),
    proof: await proofData(project, snapshot, strengths, excerpts),
    change: review && { ...review, files: indexes(judged.change.paths) },
    notes: [...status.notes, ...describeProblems(intents.problems)],
  });
}

/** From the manifest where there is one, so that two clones give the same bytes. */
async function projectName(project: Project, snapshot: Snapshot): Promise<string> {
  const name = (await readConfig(project, snapshot, 'package.json'))?.name;
  return typeof name === 'string' ? name : basename(project.root);
}
