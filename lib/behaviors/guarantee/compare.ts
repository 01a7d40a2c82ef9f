import { lineDiff } from '../../output/line-diff.ts';
import { readText, type Snapshot } from '../../store/snapshot.ts';
import type { GuardedPart } from './part.ts';

export interface Side {
  readonly snapshot: Snapshot;
  readonly parts: readonly GuardedPart[];
}

export interface TextChange {
  readonly what: string;
  readonly file: string;
  readonly line: number;
  /** The changed lines. Reads both files, so ask only for a change that will be shown. */
  lines(): string[];
}

/** Finds the parts that only one side has. An import may lead elsewhere only if its old target is gone and its new one is new. */
function unmatched(before: Side, after: Side): { removed: GuardedPart[]; added: GuardedPart[] } {
  const moved = (from: string, to: string): boolean =>
    before.snapshot.files.has(from) &&
    !after.snapshot.files.has(from) &&
    after.snapshot.files.has(to) &&
    !before.snapshot.files.has(to);
  const isSame = (old: GuardedPart, current: GuardedPart): boolean =>
    old.digest === current.digest &&
    old.targets.length === current.targets.length &&
    old.targets.every(
      (target, index) => target === current.targets[index] || moved(target, current.targets[index] as string),
    );
  const added = [...after.parts];
  const removed = before.parts.filter((old) => {
    const index = added.findIndex((current) => isSame(old, current));
    if (index !== -1) added.splice(index, 1);
    return index === -1;
  });
  return { removed, added };
}

function linesOf(snapshot: Snapshot, parts: readonly GuardedPart[]): string[] {
  const places = new Map(parts.map((part) => [`${part.file}:${part.line}`, part]));
  return [...places.values()].flatMap(({ file, line, endLine }) =>
    (readText(snapshot, file) ?? '')
      .split('\n')
      .slice(line - 1, endLine)
      .map((text) => text.trim())
      .filter(Boolean),
  );
}

/** How a behavior's guarded text differs between two snapshots, if it does. */
export function compareParts(before: Side, after: Side): TextChange | undefined {
  const { removed, added } = unmatched(before, after);
  const differing = [...added, ...removed];
  const lead = differing.find((part) => part.what === 'its test') ?? differing[0];
  if (lead) {
    const lines = (): string[] => {
      const changed = lineDiff(linesOf(before.snapshot, removed), linesOf(after.snapshot, added));
      return changed.length > 0
        ? changed
        : [
            ...removed.flatMap((part) => part.targets.map((to) => `- leads to ${to}`)),
            ...added.flatMap((part) => part.targets.map((to) => `+ leads to ${to}`)),
          ];
    };
    return { what: lead.what, file: lead.file, line: lead.line, lines };
  }
  const [old, current] = [before.parts.filter((part) => part.ordered), after.parts.filter((part) => part.ordered)];
  const reordered = current.find((part, index) => part.digest !== old[index]?.digest);
  return (
    reordered && {
      what: 'the order of the set-up steps of its test',
      file: reordered.file,
      line: reordered.line,
      lines: () => [],
    }
  );
}
