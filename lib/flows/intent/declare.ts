import { sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { sample, shellWord } from '../../base/output/words.ts';
import type { Declaration } from '../../gates/declarations.ts';
import { intentGate } from '../../gates/intent.ts';
import { type Loosening, loosenableSettings, looseningGate } from '../../gates/loosening.ts';
import { namesOfChanges, namesOfTest } from '../../gates/record-draft.ts';
import { declarationsNamed, evidenceFor } from '../../gates/record-evidence.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { type Intent, type IntentDraft, writeIntent } from '../../records/intents.ts';
import { type Behavior, cleanIds, loadSpecs, requireBehavior } from '../../records/specs.ts';
import { type Change, type ChangeRequest, changeBetween, openChange } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';

/** What a record could be written for. */
export interface Pending {
  readonly change: Change;
  readonly declarations: readonly Declaration[];
  readonly loosened: readonly Loosening[];
  /** The changed guarantees that no record covers. */
  readonly open: readonly GuaranteeChange[];
  /** A behavior that this change removes is known only to the base, or to the commit that accepted it. */
  readonly known: readonly Behavior[];
}

/** Judges the change as `check` does, so that a record holds the same verdicts. A plain folder has no change. */
export async function findPending(project: Project, request: ChangeRequest, withTests = true): Promise<Pending> {
  const folder = project.repository ? undefined : await project.workTree();
  const change = folder ? changeBetween(folder, folder) : await openChange(project, request);
  const judged = withTests ? await project.aside(() => intentGate(project, change)) : undefined;
  const { changes = [], declarations = [], declared } = judged ?? {};
  return {
    change,
    declarations,
    loosened: (await looseningGate(project, change)).loosened,
    open: changes.filter(({ behavior }) => !declared?.has(behavior.id)),
    known: [
      ...(await loadSpecs(project, change.head)).behaviors,
      ...(await loadSpecs(project, change.base)).behaviors,
      ...changes.map(({ behavior }) => behavior),
    ],
  };
}

export type Subjects = Required<Pick<IntentDraft, 'behaviors' | 'tests' | 'settings'>>;

async function requireSettings(project: Project, typed: readonly string[]): Promise<string[]> {
  const keys = typed.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean);
  const known = keys.length > 0 ? await loosenableSettings(project) : [];
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown === undefined) return keys;
  throw new TrothError(
    `${unknown} is no setting that loosens a gate${didYouMean(unknown, known)}`,
    `Name one of: ${known.join(', ')}`,
  );
}

/** What the words of a command line name. With `changed`, that is also all that lacks a record. */
export async function subjectsOf(
  project: Project,
  { change, open, loosened, known }: Pending,
  typed: Subjects,
  changed: boolean,
): Promise<Subjects> {
  const names = changed ? [namesOfChanges(open, open, change.head)] : [];
  for (const word of typed.tests) names.push(await namesOfTest(project, word, [change.head, change.base], open));
  const ids = cleanIds([...typed.behaviors, ...names.flatMap((each) => each.behaviors)]);
  return {
    behaviors: ids.map((id) => requireBehavior(known, id).id),
    tests: sortedUnique(names.flatMap((each) => each.tests)),
    settings: sortedUnique([
      ...(await requireSettings(project, typed.settings)),
      ...loosened.flatMap(({ record, setting }) => (record || !changed ? [] : setting)),
    ]),
  };
}

/** Uncommitted records that were written for earlier versions of what a new one covers, and for nothing else. */
function replacedBy(chosen: readonly Declaration[], { change, declarations, loosened }: Pending): string[] {
  const inUse = [...declarations.flatMap(({ backers }) => backers), ...loosened.flatMap(({ record }) => record ?? [])];
  const outdated = change.tip ? [] : chosen.flatMap(({ outdated }) => outdated?.record.file ?? []);
  return sortedUnique(outdated.filter((file) => !inUse.some((record) => record.file === file)));
}

export async function declare(
  project: Project,
  pending: Pending,
  draft: Subjects & Pick<IntentDraft, 'rationale' | 'approver' | 'date'>,
): Promise<{ intent: Intent; warnings: string[] }> {
  const chosen = declarationsNamed(draft, pending.known, pending.declarations);
  const loosened = pending.loosened.filter(({ setting }) => draft.settings.includes(setting));
  const shown = await evidenceFor(project, pending.change, chosen, loosened);
  const intent = await writeIntent(project, await project.workTree(), { ...draft, ...shown });
  const isIdle = (names: Partial<Subjects>): boolean =>
    declarationsNamed({ behaviors: [], tests: [], ...names }, pending.known, chosen).length === 0;
  const idle = [
    ...draft.behaviors.filter((id) => isIdle({ behaviors: [id] })),
    ...draft.tests.filter((name) => isIdle({ tests: [name] })),
    ...draft.settings.filter((key) => !loosened.some(({ setting }) => setting === key)),
  ];
  const unshown =
    shown.stamps.length === 0
      ? `${intent.id} shows no evidence, since nothing that it names needs a record yet. For a change that is committed, give --base.`
      : `${intent.id} is bound to the change that it shows, so it will not cover a later one to ${sample(idle)}`;
  const replaced = replacedBy(chosen, pending).map(
    (file) => `${intent.id} takes the place of an earlier record, which you can delete:  rm ${shellWord(file)}`,
  );
  return { intent, warnings: [...(idle.length > 0 ? [unshown] : []), ...replaced] };
}
