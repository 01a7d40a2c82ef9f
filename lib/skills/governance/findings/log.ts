import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Anchor, LogEntry } from '../../../../schemas/resolution-log.ts';
import { compareText } from '../../../base/collections.ts';
import { digest } from '../../../base/digest.ts';
import { TrothError } from '../../../base/errors.ts';
import type { FileProblem } from '../../../base/finding.ts';
import { KNOWLEDGE_BASE } from '../../../base/paths.ts';
import { decodeForEdit } from '../../../base/text.ts';
import { LOG_VERSION } from '../../../base/vocabulary/answers.ts';
import { writeProjectFile } from '../../../repo/atomic-write.ts';
import { collectRecords } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { isDirective, statementId } from '../statements.ts';

export const LOG_FILES = {
  principles: `${KNOWLEDGE_BASE}/principle-resolutions.jsonl`,
  contradictions: `${KNOWLEDGE_BASE}/contradiction-resolutions.jsonl`,
  drift: `${KNOWLEDGE_BASE}/drift-resolutions.jsonl`,
} as const;

export type Check = keyof typeof LOG_FILES;
export const CHECKS = Object.keys(LOG_FILES) as Check[];

/** What a finding is about: code against a statement, or for a contradiction one statement against another. */
export interface Subject {
  readonly check: Check;
  readonly against: string;
  readonly spec?: string | undefined;
}

/** One finding, as the lines about it leave it. */
export interface Thread {
  readonly id: string;
  readonly subject: Subject;
  readonly path: string | undefined;
  /** Absent in a line that freya wrote. */
  readonly anchor: Anchor | undefined;
  readonly latest: LogEntry;
  /** The last time that a person refuted it, or amended what it broke. */
  readonly answer: LogEntry | undefined;
}

export interface Logs {
  readonly threads: readonly Thread[];
  readonly warnings: readonly string[];
  /** Logs that cannot be read at all. */
  readonly problems: readonly FileProblem[];
}

/** Two statements that contradict each other are one subject, whichever of them changed. */
export function subjectKey({ check, against, spec }: Subject): string {
  return [check, ...[against, spec ?? ''].sort()].join(' ');
}

export function findingId(subject: Subject, path: string | undefined, flagged = ''): string {
  return `F-${digest([subjectKey(subject), path, flagged].join('\0')).slice(0, 8)}`;
}

function subjectOf(check: Check, { principle, spec, against, item, paths }: LogEntry): Subject | undefined {
  if (check === 'contradictions')
    return spec && against ? { check, spec: statementId(spec), against: statementId(against) } : undefined;
  const named = check === 'principles' ? (principle ?? item) : item;
  return named !== undefined && paths.length > 0 ? { check, against: statementId(String(named)) } : undefined;
}

/** The keys that name a subject in each log. */
export function subjectFields({ check, against, spec }: Subject): Partial<LogEntry> {
  const fields = {
    principles: isDirective(against) ? { item: against } : { principle: Number(against.slice('principle:'.length)) },
    contradictions: { spec, against },
    drift: { item: against },
  };
  return fields[check];
}

function fold(threads: Map<string, Thread>, subject: Subject, latest: LogEntry): void {
  for (const path of subject.check === 'contradictions' ? [undefined] : latest.paths) {
    const anchors = latest.flagged.filter((anchor) => anchor.path === path);
    // A line without digests speaks for every finding on its subject and path.
    for (const old of anchors.length === 0 ? threads.values() : [])
      if (old.path === path && subjectKey(old.subject) === subjectKey(subject)) threads.delete(old.id);
    for (const anchor of anchors.length > 0 ? anchors : [undefined]) {
      const id = anchor?.id ?? findingId(subject, path);
      const earlier = threads.get(id)?.answer;
      const isAnswer = latest.verdict !== 'raised' && (latest.verdict !== 'auto-cleared' || !earlier);
      if (latest.verdict === 'superseded' || latest.verdict === 'fixed') threads.delete(id);
      else threads.set(id, { id, subject, path, anchor, latest, answer: isAnswer ? latest : earlier });
    }
  }
}

/** The last line about a finding wins, and a retired finding is left out. */
export async function readLogs(project: Project, snapshot: Snapshot): Promise<Logs> {
  const { records, problems } = await collectRecords(project, snapshot, 'resolution-log', Object.values(LOG_FILES));
  const threads = new Map<string, Thread>();
  const warnings: string[] = [];
  for (const { file, entries, skipped } of records) {
    const check = CHECKS.find((name) => LOG_FILES[name] === file) as Check;
    const damaged = [...skipped];
    for (const entry of entries) {
      const subject = subjectOf(check, entry);
      if (subject) fold(threads, subject, entry);
      else damaged.push({ line: entry.line, message: 'it does not say what it is about' });
    }
    warnings.push(...damaged.map(({ line, message }) => `${file}:${line}  this line is skipped: ${message}`));
  }
  return { threads: [...threads.values()], warnings, problems };
}

function sortedKeys(_key: string, value: unknown): unknown {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)));
}

const ATTRIBUTES_FILE = `${KNOWLEDGE_BASE}/.gitattributes`;

/** Adds lines, and never rewrites one. */
export function appendToLog(project: Project, snapshot: Snapshot, check: Check, entries: readonly LogEntry[]): void {
  if (entries.length === 0) return;
  const file = join(project.root, LOG_FILES[check]);
  const link = [LOG_FILES[check], KNOWLEDGE_BASE].find((path) => snapshot.links.has(path));
  if (link) throw new TrothError(`will not write through ${link}: it is a link`);
  // Two branches that both append to a log would otherwise always conflict.
  if (!existsSync(join(project.root, ATTRIBUTES_FILE)))
    writeProjectFile(project.root, ATTRIBUTES_FILE, '/*-resolutions.jsonl merge=union\n');
  const before = existsSync(file) ? decodeForEdit(LOG_FILES[check], readFileSync(file)) : '';
  const isTorn = /[^\n]/.test(before.slice(-1));
  const lines = entries.map(({ paths, ...entry }) =>
    JSON.stringify({ ...entry, paths: paths.length > 0 ? paths : undefined, version: LOG_VERSION }, sortedKeys),
  );
  writeProjectFile(project.root, LOG_FILES[check], `${before}${isTorn ? '\n' : ''}${lines.join('\n')}\n`);
}
