import { compareText } from '../../../base/collections.ts';
import type { FileProblem } from '../../../base/finding.ts';
import { locate, type Whereabouts } from '../../../findings/anchor.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { isDirective, loadStatements, type Statement, type Statements, wordingDigest } from '../statements.ts';
import { type Check, type Logs, readLogs, type Subject, type Thread } from './log.ts';

/**
 * - `open`: raised, and what it flags is still there.
 * - `fixed`: raised, and what it flags has changed since. Git is the record, so the log gets no line.
 * - `stands`: answered, and nothing has happened that calls the answer into doubt.
 * - `escalated`: refuted, but the code that the reason excused has changed.
 * - `moot`: answered, but the code or the statement is gone.
 */
type Standing = 'open' | 'fixed' | 'stands' | 'escalated' | 'moot';

export interface Assessed extends Thread {
  readonly standing: Standing;
  readonly now: Whereabouts;
}

/**
 * The subject's statements, or nothing if one was deleted or retired. A directive is left out, so that where a finding
 * stands never waits on a base layer of doctrine. A review retires the answers to one that is gone.
 */
export function liveStatements({ statements }: Statements, { against, spec }: Subject): Statement[] | undefined {
  const ids = (spec === undefined ? [against] : [spec, against]).filter((id) => !isDirective(id));
  const found = ids.flatMap((id) => statements.find((one) => one.id === id && one.standing !== 'retired') ?? []);
  return found.length === ids.length ? found : undefined;
}

function whereabouts(snapshot: Snapshot, known: Statements, { subject, path, anchor }: Thread): Whereabouts {
  if (path !== undefined) {
    if (anchor) return locate(snapshot, anchor);
    return { state: snapshot.files.has(path) ? 'unchanged' : 'gone', path };
  }
  const sides = liveStatements(known, subject);
  // A record that cannot be read may be the very one.
  if (!sides) return { state: known.problems.length > 0 ? 'unchanged' : 'gone', path };
  return { state: !anchor || wordingDigest(snapshot, sides) === anchor.digest ? 'unchanged' : 'changed', path };
}

function standingOf({ latest, answer, subject }: Thread, { state }: Whereabouts, known: Statements): Standing {
  if (latest.verdict === 'raised') return state === 'unchanged' || state === 'grown' ? 'open' : 'fixed';
  if (state === 'gone' || (!liveStatements(known, subject) && known.problems.length === 0)) return 'moot';
  // An amendment allows a kind of code, not one wording of it.
  return state === 'unchanged' || answer?.verdict === 'amended' ? 'stands' : 'escalated';
}

interface Assessment extends Omit<Logs, 'threads'> {
  readonly threads: readonly Assessed[];
}

/** Holds each finding in the logs of `logsFrom` against the code and records of `snapshot`. */
export async function assess(project: Project, snapshot: Snapshot, logsFrom = snapshot): Promise<Assessment> {
  const logs = await readLogs(project, logsFrom);
  if (logs.threads.length === 0) return { ...logs, threads: [] };
  const known = await loadStatements(project, snapshot);
  const threads = logs.threads.map((thread) => {
    const now = whereabouts(snapshot, known, thread);
    return { ...thread, now, standing: standingOf(thread, now, known) };
  });
  return { ...logs, threads };
}

export function isUnanswered({ standing }: Assessed): boolean {
  return standing === 'open' || standing === 'escalated';
}

export interface OpenFinding {
  readonly id: string;
  readonly check: Check;
  /** What is broken: `principle:3`, or the id of an ADR or spec. */
  readonly against: string;
  readonly title: string | undefined;
  /** For a contradiction, the spec or ADR that contradicts it. */
  readonly spec?: string | undefined;
  readonly file: string | undefined;
  readonly line?: number | undefined;
  readonly reason: string;
  readonly date?: string | undefined;
  /** True when it was answered before, and that answer no longer covers the code. */
  readonly escalated: boolean;
  readonly prior?:
    | { readonly verdict: string; readonly reason: string; readonly date?: string | undefined }
    | undefined;
}

export interface OpenFindings {
  readonly findings: readonly OpenFinding[];
  /** Damaged lines that were skipped. */
  readonly notes: readonly string[];
  readonly problems: readonly FileProblem[];
}

function toOpenFinding(
  { id, subject, anchor, latest, answer, now }: Assessed,
  { statements }: Statements,
): OpenFinding {
  const named = (wanted: string | undefined) => statements.find((statement) => statement.id === wanted);
  return {
    id,
    ...subject,
    title: named(subject.against)?.title,
    file: now.path ?? named(subject.spec)?.file,
    line: now.lines?.first ?? anchor?.line,
    reason: latest.verdict === 'raised' ? latest.reason : 'what was flagged has changed since it was refuted',
    date: latest.date,
    escalated: answer !== undefined,
    prior: answer && { verdict: answer.verdict, reason: answer.reason, date: answer.date },
  };
}

/** The judgment findings that wait for an answer. This is a fact about a snapshot, and needs no model. */
export async function openFindings(project: Project, snapshot: Snapshot, logsFrom = snapshot): Promise<OpenFindings> {
  const { threads, warnings: notes, problems } = await assess(project, snapshot, logsFrom);
  const open = threads.filter(isUnanswered);
  if (open.length === 0) return { findings: [], notes, problems };
  const known = await loadStatements(project, snapshot);
  const findings = open.map((thread) => toOpenFinding(thread, known));
  return { findings: findings.sort((a, b) => compareText(a.file ?? '', b.file ?? '')), notes, problems };
}

/** The findings that an edit closed and nobody has answered. With `since`, only those that its code left open. */
export async function closedByEdit(project: Project, snapshot: Snapshot, since?: Snapshot): Promise<OpenFinding[]> {
  const closed = (await assess(project, snapshot)).threads.filter(({ standing }) => standing === 'fixed');
  if (closed.length === 0) return [];
  const earlier = since ? (await assess(project, since, snapshot)).threads : [];
  const raisedBefore = new Set(since ? (await readLogs(project, since)).threads.map(({ id }) => id) : []);
  const old = new Set(
    earlier.flatMap(({ id, standing }) => (standing === 'fixed' && raisedBefore.has(id) ? [id] : [])),
  );
  const known = await loadStatements(project, snapshot);
  return closed.filter(({ id }) => !old.has(id)).map((thread) => toOpenFinding(thread, known));
}
