import { type GuaranteeChange, isRewrite } from '../../guarantees/changes.ts';
import { readOutline } from '../../languages/outlines.ts';
import { type Behavior, isUnspecified } from '../../records/specs.ts';
import type { Change } from '../../repo/change.ts';
import { sideOf } from '../../repo/conflicts.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { companyOf } from '../../runs/company.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forBase } from '../../runs/replay/aside.ts';
import { STRING } from './edited-lines.ts';
import { fileOf, type Trial } from './trial.ts';

// A test that no spec names is held to what it did at the base.

/** One that fails by itself is run again among the files that it may lean on. */
async function inPlainRun(
  project: Project,
  base: Snapshot,
  tests: readonly Behavior[],
): Promise<Map<Behavior, Observation>> {
  const alone = await observe(forBase(project), base, tests, 'unproved');
  const red = tests.filter((test) => alone.get(test)?.verdict === 'failed');
  const company = await companyOf(project, base, red);
  if (company.length === 0) return alone;
  return new Map([...alone, ...(await observe(forBase(project), base, [...company, ...red], 'always'))]);
}

/** Those of some tests that pass at the head, and were broken at the base. */
async function mendedAmong(
  { project, base, atHead }: Trial,
  changes: readonly GuaranteeChange[],
  wasBroken: (seen: Observation | undefined) => boolean,
  evidence: string,
): Promise<GuaranteeChange[]> {
  const open = changes.filter(({ behavior }) => isUnspecified(behavior));
  const tests = open.map(({ behavior }) => behavior);
  const before = await inPlainRun(project, base, tests);
  const broken = tests.filter((test) => wasBroken(before.get(test)));
  const now = await atHead(broken);
  return open
    .filter(({ behavior }) => broken.includes(behavior) && now(behavior)?.verdict === 'passed')
    .map((each) => ({ ...each, verdict: 'stronger', evidence }));
}

/** A test that failed may be given an input that it lacked. `extended` are those whose inputs only gained members. */
export const mendedTests = (trial: Trial, extended: readonly GuaranteeChange[]): Promise<GuaranteeChange[]> =>
  mendedAmong(
    trial,
    extended.filter(({ extension }) => !extension?.expectsMore),
    (seen) => seen?.verdict === 'failed',
    'it failed before this change, and passes now with all its steps and checks as they were',
  );

const TOKEN = new RegExp(`${STRING.source}|\\w+|\\S`, 'g');

/** Whether an edit only adds a letter to one name or drops one from it, and the name that it makes is not beside it. */
function mendsSpelling(diff: readonly string[]): boolean {
  const [old = [], now = []] = ['-', '+'].map((sign) =>
    diff.flatMap((line) => (line.startsWith(sign) && line.slice(1).match(TOKEN)) || []),
  );
  const [at, more] = [...old.keys()].filter((each) => old[each] !== now[each]);
  if (old.length !== now.length || at === undefined || more || old.includes(now[at] as string)) return false;
  const [short = '', long = ''] = [old[at] as string, now[at] as string].sort((a, b) => a.length - b.length);
  return /^[a-z_]{5,}$/i.test(long) && [...long].some((_, cut) => long.slice(0, cut) + long.slice(cut + 1) === short);
}

/** A test that failed may have a misspelt name put right. */
export async function respelledTests(trial: Trial, doubted: readonly GuaranteeChange[]): Promise<GuaranteeChange[]> {
  const open: GuaranteeChange[] = [];
  for (const each of doubted.filter(isRewrite)) if (mendsSpelling((await each.lines?.()) ?? [])) open.push(each);
  const evidence = 'it failed before this change, and passes now that one name in it is spelled right';
  return mendedAmong(trial, open, (seen) => seen?.verdict === 'failed', evidence);
}

/** How a test fared that ran by itself and did not pass. A file that does not load says nothing of its tests. */
const shortfallOf = (seen: Observation | undefined): string | undefined =>
  seen?.own?.length && seen.own.every(({ outcome }) => outcome === 'skipped')
    ? 'skipped'
    : seen?.own?.some(({ outcome }) => outcome === 'failed') && seen.own.every(({ outcome }) => outcome !== 'passed')
      ? 'red'
      : undefined;

/** Mutants cannot judge a test that is red or skipped here on both sides, so its steps may change while its checks stand. */
export async function unheldTests(
  { project, base, atHead }: Trial,
  doubted: readonly GuaranteeChange[],
): Promise<GuaranteeChange[]> {
  const open = doubted.filter((each) => isRewrite(each) && each.checksStand && isUnspecified(each.behavior));
  if (open.length === 0) return [];
  const now = await atHead(open.map(({ behavior }) => behavior));
  const idle = open.flatMap(({ behavior }) => (shortfallOf(now(behavior)) ? behavior : []));
  const before = await inPlainRun(project, base, idle);
  return open.flatMap((each): GuaranteeChange[] => {
    const shortfall = shortfallOf(before.get(each.behavior));
    if (!shortfall || shortfall !== shortfallOf(now(each.behavior))) return [];
    const evidence = `its checks stand, and it is ${shortfall} here both before and after this change`;
    return [{ ...each, verdict: 'same', evidence }];
  });
}

const hasNoPass = (seen: Observation | undefined): boolean =>
  /^(failed|unverified)$/.test(seen?.verdict ?? '') && !seen?.report?.some(({ outcome }) => outcome === 'passed');

/** What a repair may touch of a file, not counting its spaces and semicolons. */
const MAX_MENDED_CHARACTERS = 20;

function isOneSmallEdit(before: string, after: string): boolean {
  const [old = '', now = ''] = [before, after].map((text) => text.replace(/[\s;]/g, ''));
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === now[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === now.at(-1 - end)) end++;
  return Math.max(old.length, now.length) - start - end <= MAX_MENDED_CHARACTERS;
}

function isRepair({ base, head }: Change, file: string): boolean {
  const [before = '', after = ''] = [base, head].map((side) => readText(side, file));
  return isOneSmallEdit(before, after) || (['ours', 'theirs'] as const).some((side) => sideOf(before, side) === after);
}

/** A syntax error may be mended in a file of which no test passed. Nothing else in that file can be compared. */
export async function mendedFiles(trial: Trial): Promise<GuaranteeChange[]> {
  const { project, base, sides, read } = trial;
  const repaired: GuaranteeChange[] = [];
  for (const each of read.values()) {
    if (each.verdict !== 'unknown' || !each.behavior.test || each.behavior.test.fragment) continue;
    const [before, after] = await Promise.all(
      [base, sides.change.head].map((side) => readOutline(project, side, fileOf(each.behavior))),
    );
    if (before?.problem && after && !after.problem && isRepair(sides.change, fileOf(each.behavior)))
      repaired.push(each);
  }
  return mendedAmong(trial, repaired, hasNoPass, 'its file had a syntax error before this change, and passes now');
}
