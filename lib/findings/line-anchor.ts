import { memoize } from '../base/collections.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { Place } from './follow.ts';
import { statementsOn } from './statements.ts';

// An anchor is `<hash of the flagged line>:<hash of the lines around it>`. White space counts in neither.

export interface Sources {
  readonly snapshot: Snapshot;
  /** Absent for a file that the snapshot lacks. */
  lines(file: string): readonly string[] | undefined;
}

export function splitLines(text: string): string[] {
  return text.replace(/\r?\n$/, '').split(/\r?\n/);
}

export function openSources(snapshot: Snapshot): Sources {
  const lines = memoize((file: string) => {
    const text = readText(snapshot, file);
    return text === undefined ? undefined : splitLines(text);
  });
  return { snapshot, lines };
}

/** FNV-1a, because the search for moved code hashes every line of many files. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 32) value = Math.imul(value ^ code, 0x01000193);
  }
  return value >>> 0;
}

function neighbour(lines: readonly string[], index: number, step: 1 | -1): string {
  let at = index + step;
  while (lines[at]?.trim() === '') at += step;
  return lines[at] ?? '';
}

export function anchorAt(lines: readonly string[], line: number): string {
  const around = `${neighbour(lines, line - 1, -1)}|${neighbour(lines, line - 1, 1)}`;
  return [lines[line - 1] ?? '', around].map((text) => hash(text).toString(16).padStart(8, '0')).join(':');
}

export function hasSameLine(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.split(':')[0] === b?.split(':')[0];
}

export function hasSameNeighbours(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.split(':')[1] === b?.split(':')[1];
}

export interface Spot extends Place {
  readonly anchor: string;
}

/** The lines of a file that read like the line of one of the anchors. */
export function spotsIn(file: string, lines: readonly string[], anchors: readonly string[]): Spot[] {
  const wanted = new Set(anchors.map((anchor) => Number.parseInt(anchor, 16)));
  return lines.flatMap((text, index) =>
    wanted.has(hash(text)) ? [{ file, line: index + 1, anchor: anchorAt(lines, index + 1) }] : [],
  );
}

const MAX_STATEMENTS = 20;

/** The lines on which an anchor's line stands with other statements or a comment beside it. Each keeps that line's hash. */
export function spotsAmongOthers(file: string, lines: readonly string[], anchor: string): Spot[] {
  const [own = ''] = anchor.split(':');
  const wanted = Number.parseInt(own, 16);
  const holds = (text: string): boolean => {
    const statements = statementsOn(text).slice(0, MAX_STATEMENTS);
    const comment = /\s(\/\/|#).*/.exec(text)?.[0] ?? '';
    const runs = statements.flatMap((_, start) =>
      statements.slice(start).map((_, more) => statements.slice(start, start + more + 1).join('')),
    );
    return runs.some((run) =>
      [run, run.replace(/;$/, '')].some((form) => hash(form) === wanted || hash(form + comment) === wanted),
    );
  };
  return lines.flatMap((text, index) =>
    holds(text) ? [{ file, line: index + 1, anchor: `${own}:${anchorAt(lines, index + 1).split(':')[1]}` }] : [],
  );
}
