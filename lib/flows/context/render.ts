import { groupBy } from '../../base/collections.ts';
import { markdownPage, type Part } from '../../base/output/markdown.ts';
import { bullet, clipped, count, lines, oneLine, sample } from '../../base/output/words.ts';
import type { Context, PlacedItem } from './gather.ts';
import type { Section } from './item.ts';

const HEADINGS: Readonly<Record<Section, string>> = {
  principles: 'Principles',
  decisions: 'Decisions',
  specs: 'Specs and accepted behaviors',
  findings: 'Open findings',
  doctrine: 'Doctrine',
  knowledge: 'Knowledge',
  docs: 'Docs to check afterwards',
  tests: 'Tests, the likeliest to break first',
};

const MAX_NOTE_LENGTH = 200;

/** The items that are shown, each with how many of its details. */
export type Shown = ReadonlyMap<PlacedItem, number>;

/** How many of a section's cut items to name, and how many notes to spell out. The rest are counted. */
export interface Trim {
  readonly cuts: number;
  readonly notes: number;
}

export function renderItem({ id, title, why, file, details }: PlacedItem, shown: number, showWhy = true): string {
  const heading = [
    id,
    oneLine(title),
    showWhy && `[${oneLine(why)}]`,
    file && `(${file})`,
    shown < details.length && '…',
  ];
  return bullet(heading.filter(Boolean).join(' '), details.slice(0, shown));
}

/** A reason that holds for a whole section is given once. */
function renderSection(section: Section, items: readonly PlacedItem[], shown: Shown): Part {
  const why = items[0]?.why;
  const isShared = items.length > 1 && items.every((item) => item.why === why);
  return [
    HEADINGS[section] + (isShared ? ` [each: ${why}]` : ''),
    lines(items.map((item) => renderItem(item, shown.get(item) as number, !isShared))),
  ];
}

function renderTitle({ impact, functions }: Context): string {
  const { input_files: files, all_affected: affected } = impact;
  if (files.length === 0) return '# Context for any change (no file was named, and none has changed)';
  const where = `${functions.length > 0 ? `${sample(functions, 3)} in ` : ''}${sample(files, 3)}`;
  return `# Context for ${where}, with ${count(affected.length - files.length, 'file')} downstream`;
}

/** With no `trim`, all that is not shown gets one line. */
export function renderContext(context: Context, shown: Shown, trim: Trim | undefined): string {
  const { items, absent, notes } = context;
  const bySection = (isShown: boolean) => [
    ...groupBy(
      items.filter((item) => shown.has(item) === isShown),
      ({ section }) => section,
    ),
  ];
  const sections = bySection(true).map(([section, members]) => renderSection(section, members, shown));
  const left = items.length - shown.size + notes.length;
  if (!trim)
    return markdownPage(
      [...sections, left > 0 ? `${left} cut to fit --budget.` : !shown.size && 'Nothing on record.'],
      '\n',
    );
  const cuts = bySection(false).map(([section, cut]) => {
    const ids = cut.map(({ id }) => id);
    return `- ${section}: ${trim.cuts > 0 && section !== 'tests' ? sample(ids, trim.cuts) : `${ids.length} more`}`;
  });
  const caveats = [
    ...notes.slice(0, trim.notes).map((note) => `! ${clipped(oneLine(note), MAX_NOTE_LENGTH)}`),
    ...(notes.length > trim.notes ? [`! ${count(notes.length - trim.notes, 'more note')}, in --format json`] : []),
    ...(absent.length > 0 && trim.cuts > 0 ? [`This project records no ${absent.join(', ')}.`] : []),
  ];
  const parts: Part[] = [
    renderTitle(context),
    items.length === 0 && 'Nothing on record bears on this.',
    ...sections,
    ['Cut to fit the budget', lines(cuts)],
    lines(caveats),
  ];
  return markdownPage(parts, '\n');
}
