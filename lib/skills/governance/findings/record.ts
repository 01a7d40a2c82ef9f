import type { Anchor, LogEntry } from '../../../../schemas/resolution-log.ts';
import { groupBy, sortedUnique } from '../../../base/collections.ts';
import { TrothError } from '../../../base/errors.ts';
import type { Answer, Verdict } from '../../../base/vocabulary/answers.ts';
import { anchorAt, type LineRange } from '../../../findings/anchor.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { type Directives, isDirective, loadStatements, type Statements, wordingDigest } from '../statements.ts';
import { appendToLog, findingId, type Subject, subjectFields, subjectKey } from './log.ts';
import { type Assessed, assess, isUnanswered, liveStatements } from './standing.ts';

/** What every line of a log says beside its subject. */
export interface Remark {
  readonly date: string;
  readonly reason: string;
  readonly commit?: string | undefined;
  readonly ref?: string | undefined;
}

/** A contradiction has no path. */
export interface Place {
  readonly subject: Subject;
  readonly path?: string | undefined;
  readonly lines?: LineRange | undefined;
}

/** One finding's next line. */
export interface Step extends Remark {
  readonly id: string;
  readonly subject: Subject;
  readonly path: string | undefined;
  readonly verdict: Verdict;
  readonly anchor: Anchor | undefined;
}

/** The work tree, with its records and its findings. */
export interface Ledger {
  readonly snapshot: Snapshot;
  /** With the directives, where they were handed in. */
  readonly known: Statements;
  readonly directives: Directives | undefined;
  readonly threads: readonly Assessed[];
  readonly warnings: readonly string[];
}

/** A log of a newer format is not for this troth to list or add to. */
export async function openLedger(project: Project, directives?: Directives): Promise<Ledger> {
  const snapshot = await project.workTree();
  const { threads, warnings, problems } = await assess(project, snapshot);
  if (problems.length > 0) throw new TrothError(describeProblems(problems).join('\n'));
  const own = await loadStatements(project, snapshot);
  const known = { ...own, statements: [...own.statements, ...(directives?.statements ?? [])] };
  return { snapshot, known, directives, threads, warnings };
}

function authorityOf({ snapshot, known, directives }: Ledger, subject: Subject): string | undefined {
  const statements = liveStatements(known, subject);
  const held = directives?.statements.filter(({ id }) => id === subject.against) ?? [];
  return statements && wordingDigest(snapshot, [...statements, ...held]);
}

function isAgainstLostDirective({ directives }: Ledger, { subject: { against }, answer }: Assessed): boolean {
  if (!answer || !isDirective(against) || !directives || directives.failure) return false;
  return !directives.statements.some(({ id }) => id === against);
}

function stepAt(ledger: Ledger, { subject, path, lines }: Place, id?: string): Omit<Step, 'verdict' | keyof Remark> {
  const sides = liveStatements(ledger.known, subject);
  const flagged =
    path === undefined
      ? { digest: sides ? wordingDigest(ledger.snapshot, sides) : 'retired' }
      : anchorAt(ledger.snapshot, path, lines);
  const own = id ?? findingId(subject, path, lines ? flagged.digest : '');
  return { id: own, subject, path, anchor: { ...flagged, id: own } };
}

/** Steps that differ only in their place share a line. */
export function writeSteps(project: Project, ledger: Ledger, steps: readonly Step[]): void {
  const lineOf = ({ subject, verdict, reason, anchor }: Step): string =>
    JSON.stringify([subjectKey(subject), verdict, reason, anchor === undefined]);
  for (const group of groupBy(steps, lineOf).values()) {
    const { subject, verdict, reason, date, commit, ref } = group[0] as Step;
    const entry: LogEntry = {
      ...subjectFields(subject),
      verdict,
      reason,
      date,
      commit,
      ref,
      paths: sortedUnique(group.flatMap(({ path }) => path ?? [])),
      flagged: group.flatMap(({ anchor }) => anchor ?? []),
      authority: authorityOf(ledger, subject),
    };
    appendToLog(project, ledger.snapshot, subject.check, [entry]);
  }
}

const overlap = (a: LineRange | undefined, b: LineRange | undefined): boolean =>
  !a || !b || (a.first <= b.last && b.first <= a.last);

/** The findings on a subject that lie at a place, by their old path or their new. */
export function threadsAt({ threads }: Ledger, { subject, path, lines }: Place): Assessed[] {
  return threads.filter(
    (thread) =>
      subjectKey(thread.subject) === subjectKey(subject) &&
      (path === undefined || thread.path === path || thread.now.path === path) &&
      overlap(lines, thread.now.lines),
  );
}

/** Whether an answer was given to this very code, under this very wording of the statement. */
function covers(ledger: Ledger, { anchor, now, latest }: Assessed, { subject, path, lines }: Place): boolean {
  if (!anchor || latest.verdict === 'raised' || now.state !== 'unchanged') return false;
  if (latest.authority !== authorityOf(ledger, subject)) return false;
  const isInside = !now.lines || (lines && lines.first >= now.lines.first && lines.last <= now.lines.last);
  // A judge seldom marks the same lines twice. While the file is untouched, any overlap is the same finding.
  const isUntouched = anchor.blob !== undefined && ledger.snapshot.files.get(path ?? '')?.startsWith(anchor.blob);
  return Boolean(isInside || (lines && isUntouched));
}

function autoClear({ id, subject, path, anchor, latest, answer }: Assessed, date: string): Step[] {
  if (latest.verdict === 'auto-cleared') return [];
  const reason = `unchanged since it was ${answer?.verdict}: ${answer?.reason}`;
  return [{ id, subject, path, anchor, verdict: 'auto-cleared', reason, date }];
}

export interface Raised {
  readonly id: string;
  readonly outcome: 'raised' | 'already-open' | 'auto-cleared' | 'escalated';
  readonly path: string | undefined;
  readonly steps: readonly Step[];
}

/** A finding with no prior answer always opens. One with a prior clears only if nothing that it rests on has changed. */
export function planRaise(ledger: Ledger, place: Place, remark: Remark): Raised {
  const { path } = place;
  const near = threadsAt(ledger, place);
  const open = near.find(({ standing }) => standing === 'open');
  if (open) return { id: open.id, outcome: 'already-open', path, steps: [] };
  const cover = near.find((thread) => covers(ledger, thread, place));
  if (cover) return { id: cover.id, outcome: 'auto-cleared', path, steps: autoClear(cover, remark.date) };
  const prior = near.find(({ standing }) => standing === 'escalated' || standing === 'stands');
  const step: Step = { ...stepAt(ledger, place, prior?.id), ...remark, verdict: 'raised' };
  return { id: step.id, outcome: prior ? 'escalated' : 'raised', path, steps: [step] };
}

/** Answers a finding, taking the digest of its code afresh. */
export function answerThread(
  ledger: Ledger,
  thread: Assessed,
  verdict: Answer,
  remark: Remark,
  lines?: LineRange,
): Step {
  const { id, subject, path, anchor, now } = thread;
  if (verdict === 'auto-cleared' && !thread.answer)
    throw new TrothError(`${id} has no earlier answer that could clear it`, 'Answer it as refuted, amended or fixed.');
  if (verdict === 'fixed' || verdict === 'superseded') return { id, subject, path, anchor, verdict, ...remark };
  return { ...stepAt(ledger, { subject, path: now.path, lines: lines ?? now.lines }, id), verdict, ...remark };
}

/** Answers what is open at a place. With nothing open there, it records a finding that was judged and answered at once. */
export function planAnswer(ledger: Ledger, place: Place, verdict: Answer, remark: Remark): Step[] {
  const near = threadsAt(ledger, place);
  const waiting = near.filter(isUnanswered);
  if (waiting.length > 0)
    return waiting.map((thread) => answerThread(ledger, thread, verdict, remark, thread.now.lines ?? place.lines));
  const { subject, path } = place;
  if (verdict === 'refuted' || verdict === 'amended') {
    if (path === undefined && subject.check !== 'contradictions')
      throw new TrothError(`no finding against ${subject.against} is open`, 'Name the files with --paths.');
    return [{ ...stepAt(ledger, place), verdict, ...remark }];
  }
  if (near.length === 0)
    throw new TrothError(
      `there is no finding against ${subject.against}${path ? ` in ${path}` : ''} to mark ${verdict}`,
      `troth ${subject.check} prior`,
    );
  return near.map((thread) => answerThread(ledger, thread, verdict, remark));
}

/** What earlier answers come to now: one whose code is gone is retired, and one in a changed file that still holds is noted once. */
export function planReassessment(ledger: Ledger, changed: ReadonlySet<string>, date: string): Step[] {
  return ledger.threads.flatMap((thread): Step[] => {
    const { id, subject, path, anchor, now, standing, latest } = thread;
    if (standing === 'moot' || isAgainstLostDirective(ledger, thread))
      return [{ id, subject, path, anchor, verdict: 'superseded', reason: 'what it was about is gone', date }];
    const files = now.path ? [now.path] : (liveStatements(ledger.known, subject) ?? []).map(({ file }) => file);
    const isTouched = files.some((file) => changed.has(file));
    const holds = latest.verdict === 'refuted' && covers(ledger, thread, { subject, path: now.path, lines: now.lines });
    return isTouched && holds ? autoClear(thread, date) : [];
  });
}

/** Says so when "amended" is given although the statement reads as it did when the finding was raised. */
export function unamended(ledger: Ledger, steps: readonly Step[]): string[] {
  return steps.flatMap(({ id, verdict, subject }) => {
    const raised = ledger.threads.find((thread) => thread.id === id)?.latest;
    const isSame = raised?.verdict === 'raised' && raised.authority === authorityOf(ledger, subject);
    return verdict === 'amended' && isSame ? [`${subject.against} reads as it did when ${id} was raised`] : [];
  });
}
