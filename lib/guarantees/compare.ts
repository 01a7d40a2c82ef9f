import { groupBy } from '../base/collections.ts';
import { languageOf, testsOf } from '../languages/languages.ts';
import { decode, perSnapshot, readEach, type Snapshot } from '../repo/snapshot.ts';
import { leadsToSame, type Sides } from './moves.ts';
import { type GuardedPart, MAX_TEXT_BYTES } from './part.ts';

/** The parts that only one of two guarantees has. */
export interface Difference {
  readonly removed: readonly GuardedPart[];
  readonly added: readonly GuardedPart[];
}

/** Equal for parts that are the same without any doubt. */
export function keyOf({ digest, targets = [], pointers = [] }: GuardedPart): string {
  return targets.length + pointers.length === 0
    ? digest
    : [digest, ...targets.map(({ to }) => to), ...pointers].join('\0');
}

/** The same import in two files counts once, but the same hook twice runs twice. */
function lacking(parts: readonly GuardedPart[], others: readonly GuardedPart[]): GuardedPart[] {
  const counts = new Map<string, number>();
  for (const part of others) counts.set(keyOf(part), (counts.get(keyOf(part)) ?? 0) + 1);
  return parts.filter((part) => {
    const count = counts.get(keyOf(part));
    if (count && part.sequence) counts.set(keyOf(part), count - 1);
    return !count;
  });
}

/** Only the files whose bytes differ are read. */
export const byContent = (parts: readonly GuardedPart[]): Promise<GuardedPart[]> =>
  Promise.all(parts.map(async (part) => (part.content ? { ...part, digest: await part.content() } : part)));

export async function differenceOf(
  sides: Sides,
  before: readonly GuardedPart[],
  after: readonly GuardedPart[],
): Promise<Difference> {
  const [gone, come] = [await byContent(lacking(before, after)), await byContent(lacking(after, before))];
  const [removed, added] = [lacking(gone, come), lacking(come, gone)];
  const followed = new Set<GuardedPart>();
  for (const old of removed)
    for (const current of added)
      if (old.digest === current.digest && (await leadsToSame(sides, old, current))) followed.add(old).add(current);
  return {
    removed: removed.filter((part) => !followed.has(part)),
    added: added.filter((part) => !followed.has(part) && !part.mayBeAdded),
  };
}

const linesByFile = perSnapshot(() => new Map<string, string[]>());

function textOf(snapshot: Snapshot, file: string): string {
  const [[, bytes] = []] = snapshot.files.has(file) ? readEach(snapshot, [file], MAX_TEXT_BYTES) : [];
  return bytes ? decode(bytes) : '';
}

function linesIn(snapshot: Snapshot, file: string): string[] {
  const files = linesByFile(undefined, snapshot);
  if (!files.has(file)) files.set(file, textOf(snapshot, file).split('\n'));
  return files.get(file) as string[];
}

/** The text of some parts, a line at a time and without indentation. */
export function linesOf(snapshot: Snapshot, parts: readonly GuardedPart[]): string[] {
  const places = new Map(parts.map((part) => [`${part.file}:${part.line}:${part.endLine}`, part]));
  return [...places.values()].flatMap(({ file, line, endLine, node }) => {
    const text = linesIn(snapshot, file)
      .slice(line - 1, endLine)
      .map((each) => each.trim());
    const code = (node?.unit?.standsAlone && testsOf(file).withoutProse?.(text)) || text;
    return text.some((each) => each.includes('\0')) ? [] : code.filter(Boolean);
  });
}

/** Some lines of a file, as they stand. */
export interface Excerpt {
  readonly file: string;
  readonly line: number;
  readonly lines: readonly string[];
}

/** The text of some parts, in the order of their files. A part that lies within another is given once. */
export function excerptsOf(snapshot: Snapshot, parts: readonly GuardedPart[]): Excerpt[] {
  const excerpts: Excerpt[] = [];
  for (const [file, group] of groupBy(parts, (part) => part.file)) {
    const all = linesIn(snapshot, file);
    let done = 0;
    for (const { line, endLine } of group.toSorted((a, b) => a.line - b.line || b.endLine - a.endLine)) {
      const start = Math.max(line - 1, done);
      const lines = all.slice(start, endLine).map((each) => each.trimEnd());
      if (lines.some(Boolean) && !lines.some((each) => each.includes('\0')))
        excerpts.push({ file, line: start + 1, lines: lines.slice(0, lines.findLastIndex(Boolean) + 1) });
      done = Math.max(done, endLine);
    }
  }
  return excerpts;
}

/** The first step whose sequence the earlier parts do not have. */
export function reordered(before: readonly GuardedPart[], after: readonly GuardedPart[]): GuardedPart | undefined {
  const positionOf = (part: GuardedPart): number => part.sequence?.position ?? 0;
  const sequencesOf = (parts: readonly GuardedPart[]): GuardedPart[][] =>
    [
      ...groupBy(
        parts.filter((part) => part.sequence),
        (part) => part.sequence?.name,
      ).values(),
    ].map((steps) => steps.sort((a, b) => positionOf(a) - positionOf(b)));
  const spell = (steps: readonly GuardedPart[]): string => steps.map((step) => step.digest).join();
  const known = new Set(sequencesOf(before).map(spell));
  return sequencesOf(after).find((steps) => !known.has(spell(steps)))?.[0];
}

/** The lines that differ between some parts and those in their place. It reads both files, so ask only for what is shown. */
export async function diffOf(
  sides: Sides,
  before: readonly GuardedPart[],
  after: readonly GuardedPart[],
): Promise<string[]> {
  const { lineDiff } = await sides.after.project.schemas.patch();
  const changed = lineDiff(linesOf(sides.before.snapshot, before), linesOf(sides.after.snapshot, after));
  const leads = (mark: string, parts: readonly GuardedPart[]): string[] =>
    parts.flatMap((part) => part.targets ?? []).map(({ to }) => `${mark} leads to ${to}`);
  const isRerouted = String(leads('', before)) !== String(leads('', after));
  const shown = changed.length > 0 || !isRerouted ? changed : [...leads('-', before), ...leads('+', after)];
  if (shown.length > 0) return shown;
  const textOf = ({ snapshot }: Sides['after'], parts: readonly GuardedPart[]): string =>
    excerptsOf(snapshot, parts)
      .flatMap(({ lines }) => lines)
      .join('\n');
  const [was, is] = [textOf(sides.before, before), textOf(sides.after, after)];
  if (after.some(({ file }) => languageOf(file)?.indentMatters)) {
    const indented = (text: string): string[] => text.split('\n').flatMap((line) => line.trimEnd() || []);
    const shifted = lineDiff(indented(was), indented(is));
    if (shifted.length > 0) return shifted;
  }
  const isRespaced = after[0]?.what === 'its snapshot' || was !== is;
  return isRespaced ? ['only in its indentation or blank lines'] : [];
}
