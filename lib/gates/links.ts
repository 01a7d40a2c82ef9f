import { groupBy } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { type Finding, type Judgment, unreadable } from '../base/finding.ts';
import { didYouMean } from '../base/output/closest.ts';
import { sample } from '../base/output/words.ts';
import { leavesProject, nameOf } from '../base/paths.ts';
import { followedBehaviors, locatedBehaviors } from '../guarantees/locators.ts';
import { mayHideTests } from '../languages/hidden-tests.ts';
import { areNamesakes, findTests, knownLocators, locatorFor, splitLocator } from '../languages/locator.ts';
import { readOutlines } from '../languages/outlines.ts';
import { type Behavior, loadSpecs, type Specs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { hasTag, type Outline } from '../syntax/outline.ts';
import { type Fault, isFeatureFile, orphanTags, tagFault } from './tags.ts';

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
  if (!outline || outline.problem) return undefined;
  const inTags = tagFault(behavior, outline);
  if (inTags || test.fragment === undefined) return inTags;
  const [, named] = splitLocator(behavior.locator ?? '');
  const found = findTests(outline, test.fragment);
  if (found.length === 0 && mayHideTests(outline)) return undefined;
  if (found.length === 0)
    return [
      'locator-symbol-unresolved',
      `${test.file} has no test "${named}"${didYouMean(behavior.locator ?? '', knownLocators(test.file, outline))}`,
      retire,
    ];
  // Several scenarios may carry one behavior's tag.
  if (areNamesakes(test.file, found) || found.every(({ unit }) => hasTag(unit, id))) return undefined;
  const choices = found.flatMap((candidate) => locatorFor(test.file, outline, candidate) ?? []);
  const fix =
    choices.length > 0 ? `Give its suite too, as in:  locator: ${choices[0]}` : 'Give the other test another title.';
  return [
    'locator-ambiguous',
    `"${named}" names ${found.length} tests in ${test.file}, at lines ${found.map(({ unit }) => unit.line).join(', ')}`,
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

/** The files that locators name, and the feature files, whose tags lead back. */
function linkedFiles(snapshot: Snapshot, behaviors: readonly Behavior[]): Set<string> {
  return new Set([
    ...behaviors.flatMap(({ test }) => test?.file ?? []),
    ...[...snapshot.files.keys()].filter(isFeatureFile),
  ]);
}

/** Records are valid, ids are unique, and each locator names one real test. A deprecated behavior may outlive its test. */
export async function verifyLinks(project: Project, snapshot: Snapshot): Promise<Judgment> {
  return verifyFollowed(project, snapshot, await locatedBehaviors(project, snapshot));
}

async function verifyFollowed(project: Project, snapshot: Snapshot, behaviors: readonly Behavior[]): Promise<Judgment> {
  const specs = { ...(await loadSpecs(project, snapshot)), behaviors };
  const live = specs.behaviors.filter((behavior) => behavior.state !== 'deprecated');
  const outlines = await readOutlines(project, snapshot, linkedFiles(snapshot, live));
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
    problem ? [`the tests in ${file} cannot be told apart (${problem}), so its links were not checked`] : [],
  );
  return {
    findings: [
      ...specs.problems.map((problem) => unreadable('links', 'spec-unreadable', problem)),
      ...duplicates(specs),
      ...faults,
      ...orphanTags(specs, outlines),
    ],
    notes,
  };
}

/** The same, but links that held are not read again while their files stay as they are. */
async function verifyOnce(project: Project, change: Change): Promise<Judgment> {
  const snapshot = change.head;
  const { specs, problems } = await loadSpecs(project, snapshot);
  const behaviors = await followedBehaviors(project, change);
  const files = [...[...specs, ...problems].map(({ file }) => file), ...linkedFiles(snapshot, behaviors)];
  const hasEntries = behaviors.map(({ entry }) => !entry || snapshot.files.has(entry));
  const key = digest(
    `${files.map((file) => `${file}\0${snapshot.files.get(file)}`).join('\0')}${hasEntries}${behaviors.map(({ locator }) => locator)}`,
  );
  const held = project.cache.shelf<readonly string[]>('links-held');
  const notes = held.get(key);
  if (notes) return { findings: [], notes };
  const judgment = await verifyFollowed(project, snapshot, behaviors);
  if (judgment.findings.length === 0) held.set(key, judgment.notes);
  return judgment;
}

/**
 * As a gate on a change. A link that the change left as it was blocks only if a guarantee rests on it, and not for
 * having gained a namesake: all the tests that it names are then guarded.
 */
export async function linksGate(project: Project, change: Change): Promise<Judgment> {
  const { findings, notes } = await verifyOnce(project, change);
  if (findings.length === 0) return { findings, notes };
  const linkOf = ({ id, locator, entry, spec_id }: Behavior): string => JSON.stringify([id, locator, entry, spec_id]);
  const old = new Set((await loadSpecs(project, change.base)).behaviors.map(linkOf));
  const untouched = (await loadSpecs(project, change.head)).behaviors.filter((behavior) => old.has(linkOf(behavior)));
  const stateOf = new Map<string | undefined, string>(untouched.map(({ id, state }) => [id, state]));
  const stale = findings.filter(({ behavior }) => (stateOf.get(behavior) ?? 'accepted') !== 'accepted');
  const ambiguous = findings.filter(
    ({ behavior, rule }) => stateOf.get(behavior) === 'accepted' && rule === 'locator-ambiguous',
  );
  const noteOn = (some: readonly Finding[], cause: string): string[] =>
    some.length > 0
      ? [`${cause}: ${sample(some.map(({ behavior }) => behavior as string))}; see troth verify-links`]
      : [];
  return {
    findings: findings.filter((finding) => !stale.includes(finding) && !ambiguous.includes(finding)),
    notes: [
      ...notes,
      ...noteOn(stale, 'not accepted, and linked to no test'),
      ...noteOn(ambiguous, 'linked to more than one test'),
    ],
  };
}
