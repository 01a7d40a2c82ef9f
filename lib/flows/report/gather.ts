import { basename } from 'node:path';
import { sortedUnique } from '../../base/collections.ts';
import { redacted } from '../../base/output/redaction.ts';
import { intentGate } from '../../gates/intent.ts';
import { internalImports, loadGraph } from '../../graph/code-graph.ts';
import { readConfig } from '../../languages/javascript/imports/config-json.ts';
import { compareIds } from '../../records/ids.ts';
import { type Intent, readIntents } from '../../records/intents.ts';
import { loadSpecs } from '../../records/specs.ts';
import { openChange } from '../../repo/change.ts';
import { describeProblems } from '../../repo/derive.ts';
import { findCommit } from '../../repo/git/repository.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { buildBehaviorGraph } from '../../runs/behavior-graph.ts';
import { describeCause } from '../../skills/docs/stale.ts';
import { type GuardedFile, gatherGuarded } from '../status/guarded-tests.ts';
import { gatherStatus, type Status } from '../status/status.ts';
import type { ReportData, ReportFinding, ReportIntent } from './report-data.ts';

const intentData = ({ id, date, approver, rationale }: Intent): ReportIntent => ({ id, date, approver, rationale });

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
    worklists?.open_security_findings.map(({ severity, id, title, file, line }) => ({
      kind: severity,
      id,
      message: title,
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

/** All that the report shows, from the work tree. It runs no test, and holds no source text. */
export async function gatherReport(project: Project, base: string | undefined): Promise<ReportData> {
  const change = base === undefined ? undefined : await openChange(project, { base });
  const snapshot = change?.head ?? (await project.workTree());
  const graph = await loadGraph(project, snapshot);
  const { specs, behaviors } = await loadSpecs(project, snapshot);
  const { fingerprints } = await buildBehaviorGraph(project, snapshot, 'never');
  const intents = await readIntents(project, snapshot);
  const status = await gatherStatus(project, snapshot);
  const guarded = await gatherGuarded(project, snapshot);
  const judged = change && (await intentGate(project, change, { readOnly: true }));

  const named = [
    ...guarded.map(({ file }) => file),
    ...[...fingerprints.values()].flatMap(({ exercises }) => exercises),
    ...behaviors.flatMap(({ test }) => test?.file ?? []),
  ];
  const files = sortedUnique([...graph.files.keys(), ...named.filter((path) => snapshot.files.has(path))]);
  const indexOf = new Map(files.map((path, index) => [path, index]));
  const indexes = (paths: Iterable<string>): number[] => [...paths].flatMap((path) => indexOf.get(path) ?? []);
  const guarantees = (judged?.changes ?? []).map(({ behavior, message }) => {
    const intent = judged?.declared.get(behavior.id);
    return { behavior: behavior.id, message, intent: intent && intentData(intent) };
  });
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
    change: change && base ? { base, files: indexes(change.paths), guarantees } : undefined,
    notes: [...status.notes, ...describeProblems(intents.problems)],
  });
}

/** From the manifest where there is one, so that two clones give the same bytes. */
async function projectName(project: Project, snapshot: Snapshot): Promise<string> {
  const name = (await readConfig(project, snapshot, 'package.json'))?.name;
  return typeof name === 'string' ? name : basename(project.root);
}
