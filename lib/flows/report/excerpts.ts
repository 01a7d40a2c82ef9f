import { groupBy, memoize } from '../../base/collections.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { marginOf, nearChanges } from '../../base/output/excerpt.ts';
import { loadRedactor } from '../../base/output/redaction.ts';
import { clipped } from '../../base/output/words.ts';
import { decode } from '../../base/text.ts';
import type { Edit } from '../../gates/edits.ts';
import type { Excerpt } from '../../guarantees/compare.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { ReportDiff, Row } from './report-data.ts';

const LIMITS = { line: 500, rows: 400, characters: 3_000_000, fileBytes: 2_000_000 };
const CONTEXT = { test: 8, file: 3 };
/** A test of up to so many rows is shown whole. */
const SHORT_TEST = 60;
/** What a row costs beside its text. */
const ROW_CHARACTERS = 20;

/** `raw` is compared, so that a changed secret shows as a change, and only `shown` reaches the page. */
export interface Line {
  readonly number: number;
  readonly raw: string;
  readonly shown: string;
}

/** Makes all the source text that a page holds. What is asked for first has the first call on the page's room. */
export interface Excerpts {
  /** None for a file that is absent, binary or too long. */
  linesOf(snapshot: Snapshot, file: string): readonly Line[];
  fitted(file: string, rows: readonly Row[]): ReportDiff;
  ofFile(change: Change, file: string): ReportDiff;
  ofEdit(change: Change, edit: Edit): ReportDiff[];
}

function dedented(lines: readonly Line[]): Line[] {
  const margin = new RegExp(`^\\s{0,${marginOf(lines.map(({ raw }) => raw))}}`);
  return lines.map(({ number, raw, shown }) => ({
    number,
    raw: raw.replace(margin, ''),
    shown: shown.replace(margin, ''),
  }));
}

export async function openExcerpts(project: Project): Promise<Excerpts> {
  const [redact, { markedLines }] = [await loadRedactor(project.schemas), await project.schemas.patch()];
  let room = LIMITS.characters;

  function numbered(text: string, first: number): Line[] {
    const shown = redact(text).split('\n');
    return text
      .split('\n')
      .map((raw, at) => ({ number: first + at, raw: raw.trimEnd(), shown: shown[at]?.trimEnd() ?? '' }));
  }

  // A file is redacted whole, since a few lines of a key no longer look like one.
  const filesOf = memoize((snapshot: Snapshot) =>
    memoize((file: string): Line[] => {
      const [bytes] = snapshot.files.has(file) ? snapshot.read([file], LIMITS.fileBytes) : [];
      const text = bytes && bytes.length <= LIMITS.fileBytes ? withLineFeeds(decode(bytes)) : '';
      return text === '' || text.includes('\0') ? [] : numbered(text.replace(/\n$/, ''), 1);
    }),
  );

  /** A test that began within a range has its old text from a commit that is neither side. */
  function linesOfExcerpt(snapshot: Snapshot, { file, line, lines }: Excerpt): Line[] {
    const inFile = filesOf(snapshot)(file).slice(line - 1, line - 1 + lines.length);
    return dedented(lines.every((text, at) => text === inFile[at]?.raw) ? inFile : numbered(lines.join('\n'), line));
  }

  function rowsOf(before: readonly Line[], after: readonly Line[]): Row[] {
    let [left, right] = [0, 0];
    return markedLines(
      before.map(({ raw }) => raw),
      after.map(({ raw }) => raw),
    ).map((marked): Row => {
      const old = marked.startsWith('+') ? undefined : before[left++];
      const now = marked.startsWith('-') ? undefined : after[right++];
      if (!old || !now) return [old ? '-' : '+', old?.number ?? 0, now?.number ?? 0, (old ?? now)?.shown ?? ''];
      return old.raw === now.raw
        ? [' ', old.number, now.number, now.shown]
        : ['~', old.number, now.number, now.shown, old.shown];
    });
  }

  function fitted(file: string, all: readonly Row[]): ReportDiff {
    const rows: Row[] = [];
    for (const [mark, old, now, ...texts] of all.slice(0, LIMITS.rows)) {
      if (room <= 0) break;
      const cut = texts.map((text) => clipped(text ?? '', LIMITS.line)) as [string, string?];
      room -= ROW_CHARACTERS + cut.join('').length;
      rows.push([mark, old, now, ...cut]);
    }
    return { file, rows, omitted: all.length - rows.length };
  }

  function ofFile({ base, head }: Change, file: string): ReportDiff {
    const [before, after] = [filesOf(base)(file), filesOf(head)(file)];
    const isUnread = (snapshot: Snapshot, lines: readonly Line[]): boolean =>
      lines.length === 0 && snapshot.files.has(file) && snapshot.read([file], 1)[0]?.length !== 0;
    const rows = isUnread(base, before) || isUnread(head, after) ? [] : rowsOf(before, after);
    const kept = nearChanges(rows, CONTEXT.file);
    return fitted(
      file,
      rows.filter((_, at) => kept[at]),
    );
  }

  function ofGuardedText({ base, head, paths }: Change, edit: Edit): ReportDiff[] {
    const [before, after] = [groupBy(edit.before, ({ file }) => file), groupBy(edit.after, ({ file }) => file)];
    const arrived = [...after.keys()].filter((file) => !before.has(file));
    const pairs = [...before.keys()].map((file) => [file, after.has(file) ? file : (arrived.shift() ?? file)] as const);
    return [...pairs, ...arrived.map((file) => [file, file] as const)].map(([oldFile, file]) => {
      // The tests of a deleted file come in no order, and may share lines.
      const side = (snapshot: Snapshot, excerpts: readonly Excerpt[] = []): Line[] =>
        [
          ...new Map(
            excerpts.flatMap((each) => linesOfExcerpt(snapshot, each)).map((line) => [line.number, line]),
          ).values(),
        ].sort((a, b) => a.number - b.number);
      const rows = rowsOf(side(base, before.get(oldFile)), side(head, after.get(file)));
      const kept = nearChanges(rows, CONTEXT.test);
      // The first line says which test this is. One that only moved is shown whole.
      const shown =
        rows.length > SHORT_TEST && kept.includes(true) ? rows.filter((_, at) => at === 0 || kept[at]) : rows;
      return {
        ...fitted(file, shown),
        isUntouched: !paths.has(file) && !paths.has(oldFile),
        oldFile: oldFile === file ? undefined : oldFile,
      };
    });
  }

  function ofEdit(change: Change, edit: Edit): ReportDiff[] {
    const causes = edit.changes[0]?.causes?.filter((file) => change.paths.has(file)) ?? [];
    const diffs = [...ofGuardedText(change, edit), ...causes.map((file) => ofFile(change, file))];
    if (diffs.length > 0) return diffs;
    if (edit.diff.length === 0) return change.paths.has(edit.file) ? [ofFile(change, edit.file)] : [];
    const lines = redact(edit.diff.join('\n')).split('\n');
    const rows = lines.map(
      (line): Row => (/^[-+] /.test(line) ? [line[0] as '-' | '+', 0, 0, line.slice(2)] : [' ', 0, 0, line]),
    );
    return [fitted(edit.file, rows)];
  }

  return { linesOf: (snapshot, file) => filesOf(snapshot)(file), fitted, ofFile, ofEdit };
}
