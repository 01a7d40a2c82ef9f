import type { Anchor } from '../../schemas/resolution-log.ts';
import { digest } from '../base/digest.ts';
import { TrothError } from '../base/errors.ts';
import { extensionOf, folderOf, nameOf } from '../base/paths.ts';
import { languageOf } from '../languages/languages.ts';
import { readText, readTexts, type Snapshot } from '../repo/snapshot.ts';
import { follow, nearestFirst, type Place } from './follow.ts';
import { findParts, partsOf, withoutLayout } from './statements.ts';

export interface LineRange {
  readonly first: number;
  readonly last: number;
}

/** What became of flagged code. `lines` is where it, or what took its place, now stands. */
export interface Whereabouts {
  /** `grown` is flagged code that all still stands, with more beside or among it. */
  readonly state: 'unchanged' | 'grown' | 'changed' | 'gone';
  readonly path: string | undefined;
  readonly lines?: LineRange | undefined;
}

interface Run extends Place {
  readonly last: number;
  readonly isGrown?: boolean;
}

interface Line {
  readonly number: number;
  readonly code: string;
}

/** Stands for the digest where the fault is that a file was deleted. */
const ABSENT = 'absent';
const CONTEXT_LINES = 2;

const short = (text: string): string => digest(text).slice(0, 16);
const joined = (lines: readonly Line[]): string => lines.map(({ code }) => code).join('');

/** A file's lines without what a formatter may change, so that formatting neither closes a finding nor reopens it. */
function toCodeLines(path: string, source: string): Line[] {
  const indentMatters = languageOf(path)?.indentMatters || /\.ya?ml$/.test(path);
  return source.split(/\r\n?|\n/).flatMap((text, index) => {
    const code = withoutLayout(text);
    const indent = indentMatters ? text.slice(0, text.search(/\S/)) : '';
    return code === '' ? [] : [{ number: index + 1, code: indent + code }];
  });
}

const codeLines = (snapshot: Snapshot, path: string): Line[] => toCodeLines(path, readText(snapshot, path) as string);

const textLines = (snapshot: Snapshot, path: string): string[] =>
  (readText(snapshot, path) as string).split(/\r\n?|\n/);

/** For each gap between lines, digests of the lines that end there and of those that start there. */
function contexts(lines: readonly Line[]): { before: string[]; after: string[] } {
  const gaps = Array.from({ length: lines.length + 1 }, (_, gap) => gap);
  return {
    before: gaps.map((gap) => short(joined(lines.slice(Math.max(0, gap - CONTEXT_LINES), gap)))),
    after: gaps.map((gap) => short(joined(lines.slice(gap, gap + CONTEXT_LINES)))),
  };
}

function onlyIndex(digests: readonly string[], wanted: string | undefined): number | undefined {
  const index = wanted === undefined ? -1 : digests.indexOf(wanted);
  return index !== -1 && index === digests.lastIndexOf(wanted as string) ? index : undefined;
}

export function anchorAt(snapshot: Snapshot, path: string, range: LineRange | undefined): Omit<Anchor, 'id'> {
  const blob = snapshot.files.get(path)?.slice(0, 16);
  if (!blob) return { path, digest: ABSENT };
  const lines = codeLines(snapshot, path);
  const flagged = range ? lines.filter(({ number }) => number >= range.first && number <= range.last) : lines;
  const parts = partsOf(textLines(snapshot, path).slice((range?.first ?? 1) - 1, range?.last));
  const whole = { path, blob, digest: short(joined(flagged)), size: joined(flagged).length, parts };
  if (!range) return whole;
  const [first] = flagged;
  if (!first) throw new TrothError(`${path} has no code at lines ${range.first}-${range.last}`);
  const { before, after } = contexts(lines);
  const unique = (digests: readonly string[], gap: number): string | undefined =>
    onlyIndex(digests, digests[gap]) === undefined ? undefined : digests[gap];
  const start = lines.indexOf(first);
  return { ...whole, line: first.number, before: unique(before, start), after: unique(after, start + flagged.length) };
}

/** The runs of whole lines that have the anchor's digest. A flagged file has grown if a run is only part of it. */
function runsIn(file: string, lines: readonly Line[], { digest: wanted, size = 0, line }: Anchor): Run[] {
  if (line === undefined && short(joined(lines)) === wanted) return [{ file, line: 1, last: 1 }];
  const runs: Run[] = [];
  let [start, length] = [0, 0];
  for (const [end, { code, number }] of lines.entries()) {
    length += code.length;
    while (length > size) length -= (lines[start++] as Line).code.length;
    if (length === size && start <= end && short(joined(lines.slice(start, end + 1))) === wanted)
      runs.push({ file, line: (lines[start] as Line).number, last: number, isGrown: line === undefined });
  }
  return runs;
}

function runsAmongOthers(snapshot: Snapshot, file: string, { parts }: Anchor): Run[] {
  const spread = parts && findParts(textLines(snapshot, file), parts);
  return spread ? [{ file, ...spread, isGrown: true }] : [];
}

/** A line alone may stand in many files, so the lines on one side of it must have come along. */
function keptNeighbours(lines: readonly Line[], run: Run, anchor: Anchor): boolean {
  if (anchor.line === undefined) return lines.length > 0;
  const { before, after } = contexts(lines);
  const start = lines.findIndex(({ number }) => number === run.line);
  const end = lines.findIndex(({ number }) => number === run.last) + 1;
  return (start > 0 && before[start] === anchor.before) || (end < lines.length && after[end] === anchor.after);
}

/** Looks through the folder of a file that is gone, in case it was renamed and edited in one step. */
function runsInSiblings(snapshot: Snapshot, gone: string, anchor: Anchor): Run[] {
  const isSibling = (path: string): boolean =>
    folderOf(path) === folderOf(gone) && extensionOf(path) === extensionOf(gone);
  for (const [file, source] of readTexts(snapshot, [...snapshot.files.keys()].filter(isSibling).sort())) {
    const lines = toCodeLines(file, source);
    const [run] = nearestFirst(runsIn(file, lines, anchor), anchor.line);
    if (run && keptNeighbours(lines, run, anchor)) return [run];
  }
  return [];
}

/** Only neighbours that now touch show that code is gone. In any doubt it has changed. */
function betweenNeighbours(lines: readonly Line[], anchor: Anchor): Omit<Whereabouts, 'path'> {
  const { before, after } = contexts(lines);
  const [start, end] = [onlyIndex(before, anchor.before), onlyIndex(after, anchor.after)];
  if (start === undefined || end === undefined || end < start) return { state: 'changed' };
  if (start === end) return { state: 'gone' };
  return { state: 'changed', lines: { first: (lines[start] as Line).number, last: (lines[end - 1] as Line).number } };
}

const rangeOf = ({ line, last }: Run): LineRange => ({ first: line, last });

/** Follows a file that kept its content, its name or its folder. */
export function locate(snapshot: Snapshot, anchor: Anchor): Whereabouts {
  const { path = '', blob } = anchor;
  const exists = snapshot.files.has(path);
  if (anchor.digest === ABSENT) return { state: exists ? 'gone' : 'unchanged', path };
  const isHeir = (file: string): boolean =>
    (!!blob && !!snapshot.files.get(file)?.startsWith(blob)) || nameOf(file) === nameOf(path);
  const ways = (exists ? [path] : [...snapshot.files.keys()].filter(isHeir).sort()).flatMap((file) => [
    () => runsIn(file, codeLines(snapshot, file), anchor),
    () => runsAmongOthers(snapshot, file, anchor),
  ]);
  if (!exists) ways.push(() => runsInSiblings(snapshot, path, anchor));
  const run = follow([anchor], ways).get(anchor);
  if (!run) return exists ? { path, ...betweenNeighbours(codeLines(snapshot, path), anchor) } : { state: 'gone', path };
  const lines = anchor.line === undefined ? undefined : rangeOf(run);
  return { state: run.isGrown ? 'grown' : 'unchanged', path: run.file, lines };
}

/** Where a quotation stands in a file, whatever its layout. It may be part of a line, or keep a diff's marks. */
export function findQuote(snapshot: Snapshot, path: string, quote: string, near = 1): LineRange | undefined {
  if (!snapshot.files.has(path)) return undefined;
  const lines = codeLines(snapshot, path).map((line) => ({ ...line, code: line.code.trimStart() }));
  const text = joined(lines);
  const lineOfOffset = lines.flatMap(({ code, number }) => new Array<number>(code.length).fill(number));
  const lineAt = (offset: number): number => lineOfOffset[offset] as number;
  for (const form of [quote, quote.replace(/^-.*$|^\+/gm, '')]) {
    const wanted = withoutLayout(form);
    if (wanted === '') continue;
    const runs: Run[] = [];
    for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + wanted.length))
      runs.push({ file: path, line: lineAt(at), last: lineAt(at + wanted.length - 1) });
    const [run] = nearestFirst(runs, near);
    if (run) return rangeOf(run);
  }
  return undefined;
}
