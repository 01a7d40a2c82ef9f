import type { Settings } from '../../schemas/settings.ts';
import { type Judgment, unreadable } from '../base/finding.ts';
import { hasRationale, type Intent, newIntents, snapshotAtRecord } from '../records/intents.ts';
import { readSigners, type Signers } from '../records/signers.ts';
import { stampOf } from '../records/stamps.ts';
import type { Change } from '../repo/change.ts';
import { readRecords } from '../repo/derive.ts';
import { askGit, git } from '../repo/git/git.ts';
import { findCommit } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { adoptionIn, isGoverned } from '../repo/range.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { approvalsOf, signersFor } from './approvals.ts';

/** One way in which later settings make a gate check less than earlier ones. */
interface Step {
  readonly setting: string;
  /** The pattern or layer concerned, where the setting is a list. */
  readonly item?: string;
  /** Else, what it is now. */
  readonly value?: unknown;
  readonly message: string;
}

export interface Loosening {
  readonly setting: string;
  readonly message: string;
  readonly record: Intent | undefined;
  /** What binds a record to it. */
  readonly stamp: string;
}

export interface LooseningJudgment extends Judgment {
  readonly loosened: readonly Loosening[];
}

const SIGNERS = 'intent.signers';
const LEVELS = ['off', 'warn', 'block'];

type List = readonly string[] | undefined;

const absentFrom = (others: List, items: List): string[] => (items ?? []).filter((item) => !others?.includes(item));
const isNegated = (pattern: string): boolean => pattern.startsWith('!');

/** The gitignore patterns by which `wider` may match a file that `narrower` does not. The last pattern to match decides. */
function widening(narrower: List = [], wider: List = []): string[] {
  const overtakes = (pattern: string): boolean =>
    narrower.some(
      (exception) =>
        isNegated(exception) &&
        wider.includes(exception) &&
        narrower.lastIndexOf(exception) > narrower.lastIndexOf(pattern) &&
        wider.lastIndexOf(exception) < wider.lastIndexOf(pattern),
    );
  return [
    ...wider.filter((pattern) => !isNegated(pattern) && (!narrower.includes(pattern) || overtakes(pattern))),
    ...absentFrom(wider, narrower).filter(isNegated),
  ];
}

/** Each list that narrows a gate, and the entries by which it does so more than before. */
const LISTS: Record<string, { of(settings: Settings): List; loosenedBy(before: List, after: List): string[] }> = {
  'security.exclude': { of: ({ security }) => security?.exclude, loosenedBy: widening },
  'tests.ignore': { of: ({ tests }) => tests?.ignore, loosenedBy: widening },
  // Here a `!` pattern takes files away wherever it stands.
  'tests.support': {
    of: ({ tests }) => tests?.support,
    loosenedBy: (before, after) => [
      ...absentFrom(before, after).filter(isNegated),
      ...absentFrom(after, before).filter((pattern) => !isNegated(pattern) || pattern.startsWith('!!')),
    ],
  },
  'doctrine.base': { of: ({ doctrine }) => doctrine?.base, loosenedBy: (before, after) => absentFrom(after, before) },
};

/** Without `tests.guard`, every test is guarded. */
function guardSteps({ tests: before }: Settings, { tests: after }: Settings): Step[] {
  const [from, to] = [before?.guard, after?.guard];
  if (!to || from?.length === 0 || (/^\*\*?$/.test(to.at(-1) ?? '') && !to.some(isNegated))) return [];
  if (from && widening(to, from).length === 0) return [];
  const message = `tests.guard went from ${from ? JSON.stringify(from) : 'every test'} to ${JSON.stringify(to)}`;
  return [{ setting: 'tests.guard', value: to, message }];
}

/** The first signers take nothing away. After them, each new one does, and so does losing the last. */
function signerSteps({ lines: before }: Signers, { lines: after }: Signers): Step[] {
  if (before.length === 0) return [];
  if (after.length === 0) return [{ setting: SIGNERS, message: `${SIGNERS} lost every signer` }];
  return absentFrom(before, after).map((item) => ({ setting: SIGNERS, item, message: `${SIGNERS} gained "${item}"` }));
}

function stepsBetween(before: Settings, after: Settings): Step[] {
  const names = Object.keys({ ...before.gates, ...after.gates }).sort() as (keyof NonNullable<Settings['gates']>)[];
  const levels = names.flatMap((name) => {
    const [from, to] = [before.gates?.[name] ?? 'block', after.gates?.[name] ?? 'block'];
    const message = `gates.${name} went from "${from}" to "${to}"`;
    return LEVELS.indexOf(to) < LEVELS.indexOf(from) ? [{ setting: `gates.${name}`, value: to, message }] : [];
  });
  const lists = Object.entries(LISTS).flatMap(([setting, { of, loosenedBy }]) =>
    loosenedBy(of(before), of(after)).map((item) => {
      const verb = !of(after)?.includes(item) ? 'lost' : of(before)?.includes(item) ? 'moved' : 'gained';
      return { setting, item, message: `${setting} ${verb} ${JSON.stringify(item)}` };
    }),
  );
  return [...levels, ...lists, ...guardSteps(before, after)];
}

/** Mending a settings file that could not be read is measured against the last one that could. */
async function lastReadable(project: Project, snapshot: Snapshot): Promise<Snapshot | undefined> {
  const settings = (await readRecords(project, snapshot, 'settings', [SETTINGS_FILE])).get(SETTINGS_FILE);
  if (settings?.ok !== false) return snapshot;
  if (!snapshot.commit) return undefined;
  const repository = requireRepository(project);
  const breaking = git(repository, ['rev-list', '-1', snapshot.commit, '--', SETTINGS_FILE]);
  const before = commitSnapshot(repository, findCommit(repository, `${breaking}^`));
  return isGoverned(before) ? lastReadable(project, before) : undefined;
}

const NONE: LooseningJudgment = { findings: [], notes: [], loosened: [] };

/** Settings that make any gate check less need a new record that names them. No setting turns this off. */
export async function looseningGate(project: Project, change: Change): Promise<LooseningJudgment> {
  const { base, head, merging, tip } = change;
  const signers = await readSigners(project, head);
  const isEdited = [SETTINGS_FILE, ...signers.files].some((path) => change.paths.has(path));
  if (!isEdited && !tip) return NONE;
  // With no signer that can be read, no signature would be asked for.
  const unread = isEdited ? signers.problems.map((problem) => unreadable('intent', 'signers-unreadable', problem)) : [];
  // The settings with which a project takes up troth loosen nothing.
  const first = isGoverned(base) ? base : adoptionIn(project, change);
  const start = first && (await lastReadable(project, first));
  if (!start) return { ...NONE, findings: unread };
  const between = async (before: Snapshot, after: Snapshot): Promise<Step[]> => [
    ...stepsBetween(await readSettingsOrNone(project, before), await readSettingsOrNone(project, after)),
    ...signerSteps(await readSigners(project, before), await readSigners(project, after)),
  ];
  const stampFor = ({ setting, item, value }: Step): string => stampOf('setting', setting, item ?? value);
  const standsIn = async (snapshot: Snapshot, { setting, item }: Step): Promise<boolean> =>
    !(await between(snapshot, head)).some((later) => later.setting === setting && later.item === item);

  async function isMergedIn(step: Step): Promise<boolean> {
    const repository = requireRepository(project);
    for (const parent of merging) {
      const fork = base.commit && askGit(repository, ['merge-base', base.commit, parent.commit as string]);
      const brought = await between(commitSnapshot(repository, fork), parent);
      if (brought.some(({ setting }) => setting === step.setting) && (await standsIn(parent, step))) return true;
    }
    return false;
  }

  async function recordFor(step: Step): Promise<Intent | undefined> {
    const { records } = await newIntents(project, change);
    const needsStamp = (await signersFor(project, change)).length > 0;
    for (const record of records.filter((each) => hasRationale(each) && each.settings.includes(step.setting))) {
      const snapshot = snapshotAtRecord(project, change, record);
      const [then = step] = (await between(start as Snapshot, snapshot)).filter(
        ({ setting, item }) => setting === step.setting && item === step.item,
      );
      const isBound = record.stamps.length > 0 ? record.stamps.includes(stampFor(then)) : !needsStamp;
      if (isBound && (await standsIn(snapshot, step))) return record;
    }
    return undefined;
  }

  const loosened: Loosening[] = [];
  for (const step of await between(start, head))
    if (merging.length === 0 || !(await isMergedIn(step)))
      loosened.push({
        setting: step.setting,
        message: step.message,
        record: await recordFor(step),
        stamp: stampFor(step),
      });
  const since = tip && base.commit ? ` --base ${base.commit.slice(0, 12)}` : '';
  const findings = loosened
    .filter(({ record }) => !record)
    .map(({ setting, message }) => ({
      gate: 'intent',
      rule: 'gate-loosened',
      file: SETTINGS_FILE,
      message: `${message}, which loosens a gate, and no new intent record covers that`,
      fix: `If you meant it:  troth intent new --setting ${setting}${since} --rationale "…"`,
    }));
  const approvals = await approvalsOf(
    project,
    change,
    loosened.flatMap(({ record }) => record ?? []),
  );
  return { findings: [...unread, ...findings, ...approvals.findings], notes: approvals.notes, loosened };
}

export function describeLoosened({ loosened }: LooseningJudgment): string[] {
  return loosened.map(({ message, record }) => `${message} (${record?.id ?? 'not declared'})`);
}

export function loosenedJson(judgment: LooseningJudgment | undefined): object[] {
  return (judgment?.loosened ?? []).map(({ setting, message, record }) => ({
    setting,
    message,
    intent: record?.id ?? null,
  }));
}

/** The settings that a record can name. */
export async function loosenableSettings(project: Project): Promise<string[]> {
  const { GATE_SETTINGS } = await project.schemas.settings();
  return [...GATE_SETTINGS.map((name) => `gates.${name}`), ...Object.keys(LISTS), 'tests.guard', SIGNERS];
}
