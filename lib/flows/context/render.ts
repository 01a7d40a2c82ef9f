import { groupBy } from '../../base/collections.ts';
import { markdownPage, type Part } from '../../base/output/markdown.ts';
import { bullet, count, lines, oneLine, sample } from '../../base/output/words.ts';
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
  tests: 'Other tests that guard this',
};

const MAX_NOTES = 8;

export function renderItem({ id, title, why, file, details }: PlacedItem, showWhy = true): string {
  const heading = [id, oneLine(title), showWhy && `[${oneLine(why)}]`, file && `(${file})`].filter(Boolean).join(' ');
  return bullet(heading, details);
}

/** A reason that holds for a whole section is given once. */
function renderSection(section: Section, items: readonly PlacedItem[]): Part {
  const why = items[0]?.why;
  const isShared = items.length > 1 && items.every((item) => item.why === why);
  return [
    HEADINGS[section] + (isShared ? ` [each: ${why}]` : ''),
    lines(items.map((item) => renderItem(item, !isShared))),
  ];
}

function renderTitle({ impact }: Context): string {
  const { input_files: files, all_affected: affected } = impact;
  if (files.length === 0) return '# Context for any change (no file was named, and none has changed)';
  return `# Context for ${sample(files, 3)}, with ${count(affected.length - files.length, 'file')} downstream`;
}

/** `named` is how many of a section's cut items to name. The rest are counted. */
export function renderContext(context: Context, shown: ReadonlySet<PlacedItem>, named: number): string {
  const { items, absent, notes } = context;
  const bySection = (isShown: boolean) => [
    ...groupBy(
      items.filter((item) => shown.has(item) === isShown),
      ({ section }) => section,
    ),
  ];
  const cuts = bySection(false).map(([section, cut]) => {
    const ids = cut.map(({ id }) => id);
    return `- ${section}: ${named > 0 ? sample(ids, named) : ids.length}`;
  });
  const caveats = [
    ...notes.slice(0, MAX_NOTES).map((note) => `! ${oneLine(note)}`),
    ...(notes.length > MAX_NOTES ? [`! and ${count(notes.length - MAX_NOTES, 'more note')}, in --format json`] : []),
    ...(absent.length > 0 ? [`This project records no ${absent.join(', ')}.`] : []),
  ];
  const parts: Part[] = [
    renderTitle(context),
    items.length === 0 && 'Nothing on record bears on this.',
    ...bySection(true).map(([section, members]) => renderSection(section, members)),
    ['Cut to fit the budget', lines(cuts)],
    lines(caveats),
  ];
  return markdownPage(parts, '\n');
}
