import { groupBy } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import type { State } from '../../base/vocabulary/states.ts';
import { findTests } from '../../languages/locator.ts';
import { readOutline } from '../../languages/outlines.ts';
import { type Intent, writeIntent } from '../../records/intents.ts';
import { requireRationale } from '../../records/rationale.ts';
import { createSpec, planEdits, specIds } from '../../records/spec-files.ts';
import { type Behavior, isUnspecified, loadAllSpecs, loadSpecs } from '../../records/specs.ts';
import { goneStamps } from '../../records/stamps.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import type { Project } from '../../repo/project.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../../repo/snapshot.ts';
import { typedTests } from '../../runs/typed-tests.ts';

export interface StateChange {
  /** In the state that they left. */
  readonly changed: readonly Behavior[];
  readonly intent: Intent | undefined;
  /** If a committed guarantee is given up with no record written, the options of the `intent new` that declares it. */
  readonly undeclared: string | undefined;
}

interface Declaration {
  readonly rationale: string | undefined;
  readonly approver: string | undefined;
  readonly date: string;
}

/** A state is kept in a spec, so tests that none names get one for their file. */
async function specify(
  project: Project,
  snapshot: Snapshot,
  tests: readonly Behavior[],
  { state, date }: { readonly state: State; readonly date: string },
): Promise<Behavior[]> {
  if (tests.length === 0) return [];
  const known = await loadAllSpecs(project, snapshot);
  const ids = await specIds(project, snapshot, known);
  const made: Behavior[] = [];
  for (const [title, group] of groupBy(tests, ({ test }) => `Tests in ${test?.file}`)) {
    const named = group.map((test) => ({ ...test, id: ids.nextBehavior() }));
    const behaviors = named.map(({ id, title, adapter, locator }) => ({
      behavior_id: id,
      title,
      state,
      adapter,
      locator,
    }));
    const draft = {
      id: ids.nextSpec(),
      title,
      category: 'features',
      status: 'draft',
      date,
      tags: [],
      related_code: [],
    };
    const file = await createSpec(project, known, { ...draft, behaviors });
    made.push(...named.map((test) => ({ ...test, spec: { ...test.spec, file } })));
  }
  return made;
}

/** `words` are ids of behaviors, or locators of tests. */
export async function setState(
  project: Project,
  words: readonly string[],
  state: State,
  { rationale, approver, date }: Declaration,
): Promise<StateChange> {
  if (rationale?.trim()) requireRationale(rationale);
  const snapshot = await project.workTree();
  const targets = await typedTests(project, snapshot, words);
  const tests = targets.filter(isUnspecified);
  const changed = targets.filter((behavior) => !isUnspecified(behavior) && behavior.state !== state);
  const unlinked = changed.find(
    (behavior) => state === 'accepted' && behavior.adapter !== 'manual' && !(behavior.adapter && behavior.locator),
  );
  if (unlinked)
    throw new TrothError(
      `${unlinked.id} cannot be accepted without an adapter and a locator`,
      `Add them at ${unlinked.spec.file}:${unlinked.line}`,
    );

  const { setBehaviorFields } = await project.schemas['spec-writer']();
  const write = planEdits(
    project,
    snapshot,
    [...groupBy(changed, ({ spec }) => spec.file)].map(([file, group]) => [
      file,
      (source) =>
        setBehaviorFields(
          source,
          group.map(({ id }) => ({ id, key: 'state', value: state })),
        ),
    ]),
  );
  const names = { behaviors: changed.map(({ id }) => id), tests: tests.map(({ id }) => id) };
  // Proposing a test that no spec names does not end its guarantee within this change.
  const isEnded = state !== 'accepted' && (tests.length === 0 || !['proposed', 'confirmed'].includes(state));
  const ended = isEnded ? [...changed, ...tests] : [];
  const evidence = ended.map((each) => ({
    heading: `removed: ${isUnspecified(each) ? each.title : `${each.id} ${each.title}`}`,
    place: each.locator ?? each.spec.file,
    text: `It went from ${each.state} to ${state}`,
    diff: [],
  }));
  const intent =
    rationale?.trim() && changed.length + tests.length > 0
      ? await writeIntent(project, snapshot, {
          ...names,
          rationale,
          approver,
          date,
          evidence,
          stamps: ended.flatMap(goneStamps),
        })
      : undefined;
  write();
  const result = { changed: [...changed, ...(await specify(project, snapshot, tests, { state, date }))], intent };
  if (intent || state === 'accepted') return { ...result, undeclared: undefined };

  const { repository } = project;
  const last = repository ? commitSnapshot(repository, findCommit(repository, 'HEAD')) : EMPTY_SNAPSHOT;
  for (const { test } of tests) {
    const outline = test && (await readOutline(project, last, test.file));
    if (outline && (!test.fragment || findTests(outline, test.fragment).length > 0))
      return { ...result, undeclared: '--changed' };
  }
  const committed = (await loadSpecs(project, last)).behaviors;
  const lost = names.behaviors.filter((id) => committed.some((old) => old.id === id && old.state === 'accepted'));
  return { ...result, undeclared: lost.length > 0 ? `--behavior ${lost.join(' ')}` : undefined };
}
