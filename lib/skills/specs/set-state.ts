import { groupBy } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import type { State } from '../../base/vocabulary/states.ts';
import { type Intent, type IntentDraft, writeIntent } from '../../records/intents.ts';
import { planEdits } from '../../records/spec-files.ts';
import { type Behavior, loadAllSpecs, loadSpecs, requireBehavior } from '../../records/specs.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import type { Project } from '../../repo/project.ts';

export interface StateChange {
  readonly changed: readonly Behavior[];
  readonly intent: Intent | undefined;
  /** Behaviors that give up a committed guarantee with no record written, so that the commit will be refused. */
  readonly undeclared: readonly string[];
}

export async function setState(
  project: Project,
  ids: readonly string[],
  state: State,
  declaration: Omit<IntentDraft, 'behaviors'> | undefined,
): Promise<StateChange> {
  const snapshot = await project.workTree();
  const { behaviors } = await loadAllSpecs(project, snapshot);
  const changed = ids.map((id) => requireBehavior(behaviors, id)).filter((behavior) => behavior.state !== state);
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
  const intent =
    declaration && changed.length > 0
      ? await writeIntent(project, snapshot, { ...declaration, behaviors: changed.map(({ id }) => id) })
      : undefined;
  write();

  const { repository } = project;
  const committed = repository
    ? (await loadSpecs(project, commitSnapshot(repository, findCommit(repository, 'HEAD')))).behaviors
    : [];
  const losesGuarantee = (id: string): boolean =>
    state !== 'accepted' && committed.some((old) => old.id === id && old.state === 'accepted');
  return { changed, intent, undeclared: intent ? [] : changed.map(({ id }) => id).filter(losesGuarantee) };
}
