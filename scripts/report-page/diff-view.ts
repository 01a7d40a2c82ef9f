import { count } from '../../lib/base/output/words.ts';
import type { ReportDiff, Row } from '../../lib/flows/report/report-data.ts';
import { type Child, element } from './dom.ts';
import { highlighted, type Piece } from './highlight.ts';
import { pairLines, type Range } from './pairing.ts';

export const narrowScreen = matchMedia('(max-width: 860px)');

const TAB = 4;
const PHONE_COLUMNS = 32;
const KINDS = { ' ': 'kept', '-': 'removed', '+': 'added', '~': 'indented' } as const;
const SIGNS = { ' ': '', '-': '−', '+': '+', '~': '~' } as const;
/** Characters that show as nothing, or turn the text around them, could hide an edit. */
const UNSEEN = /(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

interface Cell {
  readonly mark: Row[0];
  readonly number: number;
  readonly pieces: readonly Piece[];
  readonly words?: readonly Range[] | undefined;
}

/** One unchanged line, or a run of changed ones, as the pairs that stand side by side. */
type Block = readonly (readonly [old: Cell | undefined, now: Cell | undefined])[];

/** Runs of rows with no line left out between them. */
function hunksOf(rows: readonly Row[]): Row[][] {
  const hunks: Row[][] = [[]];
  let [lastOld, lastNow] = [0, 0];
  for (const row of rows) {
    const [, old, now] = row;
    if (old ? lastOld && old > lastOld + 1 : lastNow && now > lastNow + 1) {
      hunks.push([]);
      [lastOld, lastNow] = [0, 0];
    }
    hunks.at(-1)?.push(row);
    [lastOld, lastNow] = [old || lastOld, now || lastNow];
  }
  return hunks;
}

function blocksOf(file: string, rows: readonly Row[]): Block[] {
  const old = highlighted(
    file,
    rows.filter(([mark]) => mark !== '+').map((row) => row[4] ?? row[3]),
  );
  const now = highlighted(
    file,
    rows.filter(([mark]) => mark !== '-').map((row) => row[3]),
  );
  const oldCell = ([mark, number]: Row): Cell => ({ mark, number, pieces: old.shift() ?? [] });
  const newCell = ([mark, , number]: Row): Cell => ({ mark, number, pieces: now.shift() ?? [] });
  const blocks: Block[] = [];
  let run: Row[] = [];
  const endRun = (): void => {
    const [removed, added] = [run.filter(([mark]) => mark === '-'), run.filter(([mark]) => mark === '+')];
    blocks.push(
      pairLines(
        removed.map((row) => row[3]),
        added.map((row) => row[3]),
      ).map(({ old: left, now: right, words }) => [
        left === undefined ? undefined : { ...oldCell(removed[left] as Row), words: words?.old },
        right === undefined ? undefined : { ...newCell(added[right] as Row), words: words?.now },
      ]),
    );
    run = [];
  };
  for (const row of rows) {
    if (row[0] === '-' || row[0] === '+') run.push(row);
    else {
      endRun();
      blocks.push([[oldCell(row), newCell(row)]]);
    }
  }
  endRun();
  return blocks;
}

function codeOf({ mark, pieces, words = [] }: Cell): Child {
  let offset = 0;
  return pieces.map(([text, kind]) => {
    const start = offset;
    offset += text.length;
    const cuts = [...new Set([start, ...words.flat().filter((cut) => cut > start && cut < offset), offset])];
    return cuts.slice(0, -1).map((from, at) => {
      const part = text
        .slice(from - start, (cuts[at + 1] as number) - start)
        .replace(UNSEEN, (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`);
      const isChanged = words.some(([first, end]) => from >= first && from < end);
      if (!isChanged && !kind) return part;
      return element(isChanged ? (mark === '-' ? 'del' : 'ins') : 'span', { 'data-token': kind }, part);
    });
  });
}

/** A line that wraps goes on a little to the right of where it began. Tabs need a whole number of stops. */
function hangOf(text: string): number {
  const indent = /^[ \t]*/.exec(text)?.[0] ?? '';
  const width = indent.includes('\t') ? TAB * (indent.length + 1) : indent.length + 2;
  return Math.min(width, TAB * 4);
}

function line(cell: Cell | undefined): HTMLElement {
  if (!cell) return element('div', { class: 'line absent' });
  const text = cell.pieces.map(([part]) => part).join('');
  const isUnbroken = (/^\s*\S*/.exec(text)?.[0].length ?? 0) > PHONE_COLUMNS;
  return element(
    'div',
    { class: `line ${KINDS[cell.mark]}` },
    element('span', { class: 'number' }, cell.number > 0 && String(cell.number)),
    element('span', { class: 'sign' }, SIGNS[cell.mark]),
    element('code', { class: isUnbroken ? 'unbroken' : '', style: `--hang: ${hangOf(text)}ch` }, codeOf(cell)),
  );
}

const sideBySide = (block: Block): Child => block.map((pair) => pair.map(line));

const unified = (block: Block): Child => [
  block.map(([old]) => old?.mark === '-' && line(old)),
  block.map(([, now]) => now && line(now)),
];

/** Before and after side by side. It is one column on a phone, and where there is only one side. */
export function diffView(
  { file, oldFile, isUntouched, rows, omitted }: ReportDiff,
  layout: 'fit' | 'unified' = 'fit',
): Child {
  if (rows.length + omitted === 0)
    return element(
      'p',
      { class: 'aside' },
      'No lines to show: the file is binary, empty or over 2 MB, or only its line ends changed.',
    );
  const hasBoth = rows.some(([mark]) => mark !== '+') && rows.some(([mark]) => mark !== '-');
  const isSplit = layout === 'fit' && hasBoth && !narrowScreen.matches;
  return [
    isUntouched &&
      element('p', { class: 'aside' }, 'This file did not change. The test began or ceased to use these lines.'),
    oldFile && element('p', { class: 'aside' }, 'Moved from ', element('span', { class: 'path' }, oldFile)),
    element(
      'div',
      { class: isSplit ? 'diff split' : 'diff' },
      isSplit && ['Before', 'After'].map((side) => element('div', { class: 'side' }, side)),
      hunksOf(rows).map((hunk, at) => [
        at > 0 && element('div', { class: 'gap' }, '⋯'),
        blocksOf(file, hunk).map(isSplit ? sideBySide : unified),
      ]),
    ),
    omitted > 0 &&
      element(
        'p',
        { class: 'aside cut' },
        `${count(omitted, 'more line is', 'more lines are')} left out, to keep this page small. Read the rest with git diff.`,
      ),
  ];
}
