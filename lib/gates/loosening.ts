import type { Settings } from '../../schemas/settings.ts';
import type { Judgment } from '../base/finding.ts';
import { hasRationale, type Intent, newIntents, snapshotAtRecord } from '../records/intents.ts';
import type { Change } from '../repo/change.ts';
import { readRecords } from '../repo/derive.ts';
import { askGit, git } from '../repo/git/git.ts';
import { findCommit } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { adoptionIn, isGoverned } from '../repo/range.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';

/** One way in which later settings make a gate check less than earlier ones. */
interface Step {
  readonly setting: string;
  /** The pattern or layer concerned, where the setting is a list. */
  readonly item?: string;
  readonly message: string;
}

export interface Loosening {
  readonly setting: string;
  readonly message: string;
  readonly record: Intent | undefined;
}

export interface LooseningJudgment extends Judgment {
  readonly loosened: readonly Loosening[];
}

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
  return [{ setting: 'tests.guard', message }];
}

function stepsBetween(before: Settings, after: Settings): Step[] {
  const names = Object.keys({ ...before.gates, ...after.gates }).sort() as (keyof NonNullable<Settings['gates']>)[];
  const levels = names.flatMap((name) => {
    const [from, to] = [before.gates?.[name] ?? 'block', after.gates?.[name] ?? 'block'];
    const message = `gates.${name} went from "${from}" to "${to}"`;
    return LEVELS.indexOf(to) < LEVELS.indexOf(from) ? [{ setting: `gates.${name}`, message }] : [];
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
  if (!change.paths.has(SETTINGS_FILE) && !tip) return NONE;
  // The settings with which a project takes up troth loosen nothing.
  const first = isGoverned(base) ? base : adoptionIn(project, change);
  const start = first && (await lastReadable(project, first));
  if (!start) return NONE;
  const between = async (before: Snapshot, after: Snapshot): Promise<Step[]> =>
    stepsBetween(await readSettingsOrNone(project, before), await readSettingsOrNone(project, after));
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
    for (const record of records.filter((each) => hasRationale(each) && each.settings.includes(step.setting)))
      if (await standsIn(snapshotAtRecord(project, change, record), step)) return record;
    return undefined;
  }

  const loosened: Loosening[] = [];
  for (const step of await between(start, head))
    if (merging.length === 0 || !(await isMergedIn(step)))
      loosened.push({ setting: step.setting, message: step.message, record: await recordFor(step) });
  const findings = loosened
    .filter(({ record }) => !record)
    .map(({ setting, message }) => ({
      gate: 'intent',
      rule: 'gate-loosened',
      file: SETTINGS_FILE,
      message: `${message}, which loosens a gate, and no new intent record covers that`,
      fix: `If you meant it:  troth intent new --setting ${setting} --rationale "…"`,
    }));
  return { findings, notes: [], loosened };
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
  return [...GATE_SETTINGS.map((name) => `gates.${name}`), ...Object.keys(LISTS), 'tests.guard'];
}
