import type { Verdict } from '../base/finding.ts';
import { getsNoMutants, testsOf } from '../languages/languages.ts';
import { readOutline } from '../languages/outlines.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, isUnspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { diffOf, type Excerpt, excerptsOf } from './compare.ts';
import { type GuaranteeReader, guaranteeReader } from './guarantee.ts';
import { type Heir, heirFinder } from './heirs.ts';
import { type Guarantee, type GuardedPart, WHOLE_FILE } from './part.ts';
import { withoutPlainCalls } from './plain-calls.ts';
import { type Extension, editReader } from './reading/read-edit.ts';
import { recordedUses } from './seen-files.ts';

export const needsRecord = ({ verdict }: { readonly verdict: Verdict }): boolean =>
  verdict !== 'same' && verdict !== 'stronger' && verdict !== 'equivalent';

export interface GuaranteeChange {
  readonly verdict: Verdict;
  /** Why it has that verdict, in words that stand alone. */
  readonly evidence: string;
  /** As it stands now, with the locator of the test that it was followed to. */
  readonly successor?: Behavior | undefined;
  /** The names in the code under test that the test follows to new ones. */
  readonly renames?: ReadonlyMap<string, string> | undefined;
  /** Set on an `unknown` in which every old step stands, and inputs only gained members. Runs can show it to be stronger. */
  readonly extension?: Extension | undefined;
  /** Set on an `unknown` in which only the steps between the test's own checks, or their values, were rewritten. */
  readonly checksStand?: boolean | undefined;
  /** Set on an `unknown` whose test still pins each value that it did, though it may fetch some another way. */
  readonly pinsAlike?: boolean | undefined;
  /** Set on an `unknown` in which checks that stood twice now stand once, and nothing else is in doubt. */
  readonly dropsRepeats?: boolean | undefined;
  /** Gives a text or a number that its test tried or expected, and now has nowhere. */
  readonly lostValue?: (() => string | undefined) | undefined;
  /** Set where a test was split, to the tests that share its checks with its successor. */
  readonly pieces?: readonly Behavior[] | undefined;
  /** Set where checks left its test, or the test is gone, and nothing else is in doubt. */
  readonly mayBeSplit?: boolean | undefined;
  /** Set where its file could be split into tests before the change, and cannot now. */
  readonly isUnparsed?: true | undefined;
  /** Set where its text stands, though it is a test no more. */
  readonly isUnfound?: boolean | undefined;
  /** As it stood before. */
  readonly behavior: Behavior;
  readonly rule:
    | 'behavior-removed'
    | 'left-accepted'
    | 'adapter-changed'
    | 'guards-changed'
    | 'test-removed'
    | 'test-left-out'
    | 'test-changed'
    | 'test-moved';
  readonly message: string;
  readonly file: string;
  readonly line?: number | undefined;
  /** The changed lines alone. */
  readonly lines?: () => Promise<string[]>;
  /** The guarded text that was edited or removed, whole. */
  readonly excerpts?: (() => { readonly before: Excerpt[]; readonly after: Excerpt[] }) | undefined;
  /** Files outside its guarded text, such as a runner's config, whose edit gave the verdict. `lines` are then theirs. */
  readonly causes?: readonly string[] | undefined;
}

/** An edit to one test that reading could not settle, and that mutants may. */
export const isRewrite = ({ verdict, rule, behavior, successor }: GuaranteeChange): boolean =>
  verdict === 'unknown' &&
  rule === 'test-changed' &&
  !!behavior.test?.fragment &&
  !getsNoMutants(behavior.test.file) &&
  !testsOf(behavior.test.file).builtApart?.test(behavior.test.fragment) &&
  !!successor?.test?.fragment &&
  isRunnable(behavior);

/** Whether the edit that gave the verdict lies outside the test's own text. */
export const isOfSetUp = ({ message }: GuaranteeChange): boolean => message !== 'its test changed';

export interface GuaranteeChanges {
  /** Those that need a record, and those that are free. */
  readonly changes: readonly GuaranteeChange[];
  readonly free: readonly GuaranteeChange[];
  readonly notes: readonly string[];
}

/** Some verdicts with more that need a record. Each takes the place of a free one on its test. */
export function withLosses(read: GuaranteeChanges, losses: readonly GuaranteeChange[]): GuaranteeChanges {
  const idsOf = (all: readonly GuaranteeChange[]): Set<string> => new Set(all.map(({ behavior }) => behavior.id));
  const [blocked, lost] = [idsOf(read.changes), idsOf(losses)];
  return {
    ...read,
    changes: [...read.changes, ...losses.filter(({ behavior }) => !blocked.has(behavior.id))],
    free: read.free.filter(({ behavior }) => !lost.has(behavior.id)),
  };
}

/** Whether a test is lost for a reason outside it, which the others of its file then share. */
export const isLeftOut = ({ verdict, rule, isUnfound }: GuaranteeChange): boolean =>
  verdict === 'removed' && (rule === 'test-left-out' || !!isUnfound);

const because = (verdict: Verdict, message: string) => ({ verdict, message, evidence: message });

function recordChange(behavior: Behavior, now: Behavior): GuaranteeChange | undefined {
  const place = { behavior, file: now.spec.file, line: now.line };
  if (now.state !== behavior.state)
    return { ...place, rule: 'left-accepted', ...because('removed', `it went from ${behavior.state} to ${now.state}`) };
  if (now.adapter === behavior.adapter || isUnspecified(behavior)) return undefined;
  const message = `its adapter went from ${behavior.adapter} to ${now.adapter ?? 'none'}`;
  return { ...place, rule: 'adapter-changed', ...because('unknown', message) };
}

/** Where only one side of a file can be split into tests, reading has nothing to compare. */
const isWhole = ({ parts }: Guarantee): boolean => parts.some(({ what }) => what === WHOLE_FILE);

const WAS_WHOLE = { verdict: 'unknown', evidence: 'its tests could not be told apart before this change' } as const;

interface Readers {
  readonly before: GuaranteeReader;
  readonly after: GuaranteeReader;
  readonly readEdit: ReturnType<typeof editReader>;
}

async function textChange(
  { before, after, readEdit }: Readers,
  behavior: Behavior,
  { behavior: now, tests, release }: Heir,
  notes: string[],
): Promise<GuaranteeChange | undefined> {
  const old = before.read(behavior);
  // A locator that named nothing guarded nothing, and mending it must not be refused.
  if (old.parts.length === 0) return undefined;
  // A guard that was added takes nothing away, so it binds from the next commit on.
  const keepsGuards = behavior.guards.every((guard) => now.guards.includes(guard));
  const latest = after.read({ ...now, guards: keepsGuards ? behavior.guards : now.guards }, old, tests);
  const place = old.parts.find(({ what }) => what === 'its test') ?? (old.parts[0] as GuardedPart);
  const isGone = tests
    ? tests.length === 0
    : latest.parts.length === 0 || (old.tests.length > 0 && latest.tests.length + latest.notes.length === 0);
  if (isGone || release) {
    const { file, line } = place;
    const { title, digest } = place.node?.unit ?? {};
    const outline = isGone ? await readOutline(after.code.project, after.code.snapshot, file) : undefined;
    const isUntouched = !!outline && before.code.snapshot.files.get(file) === after.code.snapshot.files.get(file);
    const stands = isUntouched || outline?.units.some((unit) => unit.digest === digest && unit.title === title);
    const loss = stands
      ? 'its text stands, but its runner no longer finds it'
      : 'its test was removed or renamed beyond recognition';
    const cause = isGone || !release ? loss : release;
    const tested = old.parts.filter(({ what }) => what === place.what);
    const excerpts = isGone ? () => ({ before: excerptsOf(before.code.snapshot, tested), after: [] }) : undefined;
    const rule = isGone ? 'test-removed' : 'test-left-out';
    return {
      behavior,
      rule,
      ...because('removed', cause),
      file,
      line,
      excerpts,
      isUnfound: stands,
      mayBeSplit: isGone && !stands,
    };
  }
  const reading =
    old.calls?.length === latest.calls?.length
      ? await readEdit(old, latest)
      : await readEdit(await withoutPlainCalls(before.code, old), await withoutPlainCalls(after.code, latest));
  const exclusion = latest.exclusions.find(({ what }) => !old.exclusions.some((known) => known.what === what));
  const [lead] = [...(reading?.after ?? []), ...(reading?.before ?? [])];
  const about = { behavior, successor: now };
  if (exclusion && reading?.verdict !== 'weaker' && reading?.verdict !== 'unknown') {
    const { what, file, line } = exclusion;
    return { ...about, rule: 'test-left-out', ...because('weaker', `${what} now leaves its test out`), file, line };
  }
  if (!reading || !lead) {
    if (!tests || now.locator === behavior.locator) return undefined;
    const { file, line } = latest.parts.find(({ what }) => what === 'its test') ?? place;
    return { ...about, rule: 'test-moved', ...because('same', `it stands at ${now.locator}`), file, line };
  }
  notes.push(...latest.notes);
  if (isWhole(latest) && old.tests.length > 0)
    return {
      ...about,
      rule: 'test-changed',
      ...because('unknown', latest.notes.join('; ')),
      message: `${lead.what} changed`,
      file: lead.file,
      line: lead.line,
      isUnparsed: true,
    };
  const { verdict, evidence, renames, extension, checksStand, pinsAlike, dropsRepeats, mayBeSplit, lostValue } = {
    ...reading,
    ...(isWhole(old) && latest.tests.length > 0 && WAS_WHOLE),
  };
  return {
    ...about,
    ...(verdict === 'extended' ? { verdict: 'unknown', extension } : { verdict }),
    evidence,
    renames,
    checksStand,
    pinsAlike,
    dropsRepeats,
    mayBeSplit,
    lostValue,
    rule: keepsGuards ? 'test-changed' : 'guards-changed',
    message: `${lead.what} changed`,
    file: lead.file,
    line: lead.line,
    lines: () => diffOf({ before: before.code, after: after.code }, reading.before, reading.after),
    excerpts: () => ({
      before: excerptsOf(before.code.snapshot, reading.before),
      after: excerptsOf(after.code.snapshot, reading.after),
    }),
  };
}

/** Compares the guarantees of behaviors as `before` has them with the same behaviors in `after`. */
export async function guaranteeChanges(
  project: Project,
  before: Snapshot,
  after: Snapshot,
  behaviors: readonly Behavior[],
): Promise<GuaranteeChanges> {
  if (behaviors.length === 0) return { changes: [], free: [], notes: [] };
  const heirsOf = await heirFinder(project, before, after, behaviors);
  const places = behaviors
    .flatMap(heirsOf)
    .flatMap(({ behavior, tests = [] }) => [
      behavior,
      ...tests.map(({ file }) => ({ ...behavior, test: { file, fragment: undefined } })),
    ]);
  // What a test reads is recorded in the commit after the one that accepts it, so `before` may have no record yet.
  const recorded = await recordedUses(project, [before, after]);
  const isSupport = await testCodeMatcher(project, [before, after]);
  const sides = {
    before: await guaranteeReader(project, before, behaviors, isSupport, recorded),
    after: await guaranteeReader(project, after, places, isSupport, recorded),
  };
  const readers = { ...sides, readEdit: editReader({ before: sides.before.code, after: sides.after.code }) };

  const changes: GuaranteeChange[] = [];
  const notes: string[] = [];
  for (const behavior of behaviors) {
    const outcomes: (GuaranteeChange | undefined)[] = [];
    const heirs = heirsOf(behavior);
    for (const heir of heirs) {
      const outcome = recordChange(behavior, heir.behavior) ?? (await textChange(readers, behavior, heir, notes));
      outcomes.push(outcome);
      if (!outcome || !needsRecord(outcome)) break;
    }
    if (outcomes.includes(undefined)) continue;
    const removal = {
      behavior,
      rule: 'behavior-removed',
      ...because('removed', 'it was removed from the specs'),
      file: behavior.spec.file,
    } as const;
    const isKept = heirs[0]?.behavior.id === behavior.id;
    const change: GuaranteeChange =
      outcomes.find((each) => each && !needsRecord(each)) || (isKept && outcomes[0]) || removal;
    const split = change.mayBeSplit && (await (await import('./splits.ts')).asSplit(sides, change));
    const isOwnRewrite = change.verdict === 'unknown' && !isOfSetUp(change);
    changes.push(split || (isOwnRewrite && (await (await import('./copies.ts')).asCopy(sides, change))) || change);
  }
  return { changes: changes.filter(needsRecord), free: changes.filter((each) => !needsRecord(each)), notes };
}
