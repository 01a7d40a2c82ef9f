import type { Snapshot } from '../../repo/snapshot.ts';
import type { Pair } from '../../runs/mutants/pair.ts';
import type { Subject } from '../../runs/mutants/strength.ts';
import { outlinedText } from '../../runs/source-trees.ts';
import { linesAt } from '../../syntax/mutation.ts';

// Which lines and checks of a test an edit wrote, and which it took out.

export const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\$]|\$(?!\{))*`/g;

export type Side = readonly [Snapshot, Subject];

export const sideOf = (diff: readonly string[], sign: string): string[] =>
  diff.flatMap((line) => (line.startsWith(sign) ? line.slice(1).trim() : []));

export const textsIn = (lines: readonly string[]): string[] =>
  lines.flatMap((line) => line.match(STRING) ?? []).map((text) => text.slice(1, -1));

/** The lines of each check that a test ran in its own file. */
export function checksOf([snapshot, { survey, test }]: Side): string[][] {
  const { file } = survey.target;
  const lines = outlinedText(snapshot, file).split('\n');
  return test.places.map((place) => linesAt(place, file).map((line) => lines[line - 1] ?? ''));
}

/** The checks that only follow a text which the test feeds in to its new spelling, as when a typo is mended in both. */
function respelledChecks(current: Side, diff: readonly string[]): Set<string> {
  const [snapshot, { survey, test }] = current;
  const lines = outlinedText(snapshot, survey.target.file).split('\n');
  const checks = new Set(checksOf(current).flatMap((check) => check.map((line) => line.trim())));
  const [gone, come, whole] = [
    sideOf(diff, '-'),
    sideOf(diff, '+'),
    textsIn(lines.slice((test.line ?? 1) - 1, test.endLine)),
  ];
  const lost = [...new Set(textsIn(gone))].filter((text) => text.length > 2 && !whole.includes(text));
  const [old, more] = lost;
  const follows =
    (text: string) =>
    (line: string): boolean =>
      line.includes(text) && gone.includes(line.replaceAll(text, () => old as string));
  const inputs = come.filter((line) => !checks.has(line));
  const text = old && !more ? textsIn(inputs).find((each) => each.length > 2 && inputs.some(follows(each))) : undefined;
  return new Set(text ? come.filter((line) => checks.has(line)).filter(follows(text)) : []);
}

/** `diff` holds the test's edited lines as text. Outside the test itself, an equal line may be another's. */
export function editedLines(
  old: Side,
  current: Side,
  diff: readonly string[],
  changedLines: (from: string, to: string) => Iterable<number>,
): Pick<Pair, 'isEditedAt' | 'areAllNew' | 'isGoneAt' | 'isRespelledAt'> {
  const textOf = ([snapshot, { survey }]: Side): string => outlinedText(snapshot, survey.target.file);
  function open(side: Side, other: Side, sign: string) {
    const [lines, changed] = [textOf(side).split('\n'), new Set(changedLines(textOf(other), textOf(side)))];
    const edited = new Set(sideOf(diff, sign));
    const { line: first = 0, endLine: last = Number.POSITIVE_INFINITY } = side[1].test;
    const textAt = (line: number): string => lines[line - 1]?.trim() ?? '';
    const isBare = (line: number): boolean => /^[\s()[\]{};,]*$/.test(textAt(line));
    const isEdited = (line: number): boolean =>
      !isBare(line) && edited.has(textAt(line)) && (changed.has(line) || (line >= first && line <= last));
    return { isEdited, isBare, textAt };
  }
  const [before, after] = [open(old, current, '-'), open(current, old, '+')];
  const respelled = respelledChecks(current, diff);
  return {
    isRespelledAt: (line) => respelled.has(after.textAt(line)),
    isGoneAt: before.isEdited,
    isEditedAt: after.isEdited,
    areAllNew: (lines) => lines.every((line) => after.isEdited(line) || after.isBare(line)),
  };
}

/** The places of the checks that a test ran in other files, where the edit wrote them in the place of old ones. */
export function rewrittenHelpers(
  old: Side,
  current: Side,
  diff: readonly string[],
  changedLines: (from: string, to: string) => Iterable<number>,
): string[] {
  function editedIn(file: string, [snapshot, { test }]: Side, [other]: Side, sign: string): string[] {
    const places = test.places.filter((place) => linesAt(place, file).length > 0);
    if (places.length === 0 || snapshot.files.get(file) === other.files.get(file)) return [];
    const text = outlinedText(snapshot, file);
    const changed = new Set(changedLines(other.files.has(file) ? outlinedText(other, file) : '', text));
    const [lines, edited] = [text.split('\n'), new Set(sideOf(diff, sign))];
    const isEdited = (line: number): boolean => changed.has(line) && edited.has(lines[line - 1]?.trim() ?? '');
    return places.filter((place) => linesAt(place, file).some(isEdited));
  }
  const inHelpers = (side: Side, other: Side, sign: string): string[] => {
    const { file, support } = side[1].survey.target;
    return support.flatMap((each) => (each === file ? [] : editedIn(each, side, other, sign)));
  };
  return inHelpers(old, current, '-').length > 0 ? inHelpers(current, old, '+') : [];
}
