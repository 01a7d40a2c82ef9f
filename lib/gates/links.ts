import { findTests, knownLocators, locatorFor } from '../behaviors/locator.ts';
import { readOutlines } from '../behaviors/outline/dialects.ts';
import type { Outline } from '../behaviors/outline/outline.ts';
import { type Behavior, loadSpecs, type Specs } from '../behaviors/specs.ts';
import { groupBy } from '../collections.ts';
import { didYouMean } from '../output/closest.ts';
import { sample } from '../output/words.ts';
import { leavesProject, nameOf } from '../paths.ts';
import type { Project } from '../project.ts';
import type { Change } from '../store/change.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { type Finding, type Judgment, unreadable } from './finding.ts';

type Fault = readonly [rule: string, message: string, fix: string];

function testFault(snapshot: Snapshot, behavior: Behavior, outline: Outline | undefined): Fault | undefined {
  const { test, id } = behavior;
  const retire = `Correct its locator, or retire it:  troth spec set-state ${id} deprecated --rationale "…"`;
  if (!test) return undefined;
  if (leavesProject(test.file))
    return ['locator-escapes-project', `its locator leads outside the project: ${test.file}`, retire];
  if (test.file === '') return ['locator-names-no-file', 'its locator names no file', retire];
  if (!snapshot.files.has(test.file)) {
    const moved = [...snapshot.files.keys()].filter((path) => nameOf(path) === nameOf(test.file));
    const hint = moved.length === 1 ? ` (did you mean "${moved[0]}"?)` : '';
    return [
      'locator-unresolved',
      `its test file ${test.file} ${snapshot.kind === 'index' ? 'is not in this commit' : 'does not exist'}${hint}`,
      retire,
    ];
  }
  if (!outline || outline.problem || test.fragment === undefined) return undefined;
  const found = findTests(outline, test.fragment);
  if (found.length === 0)
    return [
      'locator-symbol-unresolved',
      `${test.file} has no test "${test.fragment}"${didYouMean(behavior.locator ?? '', knownLocators(test.file, outline))}`,
      retire,
    ];
  if (found.length === 1) return undefined;
  const choices = found.flatMap((candidate) => locatorFor(test.file, outline, candidate) ?? []);
  const fix =
    choices.length > 0 ? `Give its suite too, as in:  locator: ${choices[0]}` : 'Give the other test another title.';
  return [
    'locator-ambiguous',
    `"${test.fragment}" names ${found.length} tests in ${test.file}, at lines ${found.map(({ unit }) => unit.line).join(', ')}`,
    fix,
  ];
}

function recordFault(
  snapshot: Snapshot,
  { state, adapter, locator, entry, spec, spec_id }: Behavior,
): Fault | undefined {
  if (spec_id && spec_id !== spec.id)
    return [
      'spec-id-mismatch',
      `its spec_id is ${spec_id}, but it stands in ${spec.id}`,
      'Correct or remove its spec_id.',
    ];
  if (state === 'accepted' && !adapter)
    return [
      'missing-adapter',
      'it is accepted, but has no adapter',
      'Add the adapter that runs its test, or "adapter: manual".',
    ];
  if (state === 'accepted' && !locator && adapter !== 'manual')
    return ['missing-locator', 'it is accepted, but has no locator', 'Add:  locator: <file>::<test title>'];
  if (entry && leavesProject(entry))
    return ['entry-escapes-project', `its entry leads outside the project: ${entry}`, 'Correct or remove its entry.'];
  if (entry && !snapshot.files.has(entry))
    return ['entry-unresolved', `its entry ${entry} does not exist`, 'Correct or remove its entry.'];
  return undefined;
}

function duplicates({ specs, behaviors }: Specs): Finding[] {
  const places = [
    ...specs.map(({ id, file }) => ({ id, file, line: 1 })),
    ...behaviors.map(({ id, spec, line }) => ({ id, file: spec.file, line })),
  ];
  return [...groupBy(places, (place) => place.id).values()].flatMap(([first, ...others]) =>
    others.map(({ id, file, line }) => ({
      gate: 'links',
      rule: 'duplicate-id',
      file,
      line,
      message: `${id} is also used at ${first?.file}:${first?.line}`,
      fix: 'To give the newer one an id of its own:  troth spec renumber',
    })),
  );
}

/** Records are valid, ids are unique, and each locator names one real test. A deprecated behavior may outlive its test. */
export async function verifyLinks(project: Project, snapshot: Snapshot): Promise<Judgment> {
  const specs = await loadSpecs(project, snapshot);
  const live = specs.behaviors.filter((behavior) => behavior.state !== 'deprecated');
  const outlines = readOutlines(
    project,
    snapshot,
    live.flatMap((behavior) => behavior.test?.file ?? []),
  );
  const faults = live.flatMap((behavior): Finding[] => {
    const fault =
      recordFault(snapshot, behavior) ?? testFault(snapshot, behavior, outlines.get(behavior.test?.file ?? ''));
    if (!fault) return [];
    const [rule, message, fix] = fault;
    return [
      {
        gate: 'links',
        rule,
        message,
        fix,
        file: behavior.spec.file,
        line: behavior.line,
        behavior: behavior.id,
        title: behavior.title,
      },
    ];
  });
  const notes = [...outlines].flatMap(([file, { problem }]) =>
    problem ? [`the tests in ${file} cannot be told apart (${problem}), so its locators were not checked`] : [],
  );
  return {
    findings: [
      ...specs.problems.map((problem) => unreadable('links', 'spec-unreadable', problem)),
      ...duplicates(specs),
      ...faults,
    ],
    notes,
  };
}

/** As a gate on a change. A behavior with no guarantee blocks only when its own link is what the change got wrong. */
export async function linksGate(project: Project, change: Change): Promise<Judgment> {
  const { findings, notes } = await verifyLinks(project, change.head);
  if (findings.length === 0) return { findings, notes };
  const linkOf = ({ id, locator, entry, spec_id }: Behavior): string => JSON.stringify([id, locator, entry, spec_id]);
  const old = new Set((await loadSpecs(project, change.base)).behaviors.map(linkOf));
  const { behaviors } = await loadSpecs(project, change.head);
  const free = new Set<string | undefined>(
    behaviors.filter((behavior) => behavior.state !== 'accepted' && old.has(linkOf(behavior))).map(({ id }) => id),
  );
  const stale = findings.filter((finding) => free.has(finding.behavior)).map((finding) => finding.behavior as string);
  const note =
    stale.length > 0 ? [`not accepted, and linked to no test: ${sample(stale)}; see troth verify-links`] : [];
  return { findings: findings.filter((finding) => !free.has(finding.behavior)), notes: [...notes, ...note] };
}
