import { groupBy } from '../../base/collections.ts';
import { CHARACTERS_PER_TOKEN, estimateTokens } from '../../base/output/budget.ts';
import type { Context, PlacedItem } from './gather.ts';
import type { Section } from './item.ts';
import { renderContext, renderItem, type Shown, type Trim } from './render.ts';

export const DEFAULT_TOKENS = 2000;

/** From what is most use down to the least that still says what was left out. */
const TRIMS: readonly Trim[] = [
  { cuts: 3, notes: 4 },
  { cuts: 0, notes: 1 },
  { cuts: 0, notes: 0 },
];
/** What was cut and the notes may take this much of the room that the required items leave. */
const TRIM_SHARE = 0.25;
/** How many items each section gets before any gets more, so that a long one crowds out no other. */
const FIRST: Partial<Record<Section, number>> = { tests: 10, doctrine: 8 };
const USUAL_FIRST = 4;
/** A default answer is not padded with what lies far off. A budget that was asked for is filled. */
const MAX_FAR = 3;

type Fitted =
  | {
      readonly fits: true;
      readonly text: string;
      /** With only the details that the text has. */
      readonly shown: readonly (PlacedItem & { readonly folded: boolean })[];
      readonly cut: readonly PlacedItem[];
    }
  | { readonly fits: false; readonly needed: number };

/** Each gives an item a heading, or one more of its details. */
function stepsFor(items: readonly PlacedItem[], isDefault: boolean): (readonly [PlacedItem, number])[] {
  const sections = [...groupBy(items, ({ section }) => section)];
  const isFirst = (item: PlacedItem, at: number): boolean =>
    at < (FIRST[item.section] ?? USUAL_FIRST) && (item.need === 'near' || item.section === 'tests');
  const inTurns = (lists: readonly (readonly PlacedItem[])[]): PlacedItem[] =>
    lists
      .flatMap((list) => list.map((item, at) => ({ item, at })))
      .sort((a, b) => a.at - b.at)
      .map(({ item }) => item);
  const rest = (need: PlacedItem['need']): PlacedItem[][] =>
    sections.map(([, own]) => own.filter((item, at) => !isFirst(item, at) && item.need === need));
  const tiers = [
    inTurns(sections.map(([, own]) => own.filter(isFirst))),
    inTurns(rest('near')),
    inTurns(rest('far').map((own) => (isDefault ? own.slice(0, MAX_FAR) : own))),
  ];
  return tiers.flatMap((tier) =>
    tier
      .flatMap((item) => [0, ...item.details.map((_, at) => at + 1)].map((details) => [item, details] as const))
      .sort(([, a], [, b]) => a - b),
  );
}

/** The budget covers the whole text, with the list of what was cut. A required item is never cut or shortened. */
export function fitToBudget(context: Context, budget: number | undefined): Fitted {
  const limit = (budget ?? DEFAULT_TOKENS) * CHARACTERS_PER_TOKEN;
  const required = context.items.filter(({ need }) => need === 'required');
  const shown = new Map(required.map((item) => [item, item.details.length]));
  // The final newline counts too.
  const sizeOf = (some: Shown, trim: Trim | undefined): number => renderContext(context, some, trim).length + 1;
  const least = sizeOf(shown, undefined);
  if (least > limit && required.length > 0) return { fits: false, needed: estimateTokens(' '.repeat(least)) };
  const trim =
    TRIMS.find((each) => sizeOf(shown, each) - least <= (limit - least) * TRIM_SHARE) ??
    TRIMS.slice(-1).find((each) => sizeOf(shown, each) <= limit);

  const taken: PlacedItem[] = [];
  let left = trim ? limit - sizeOf(shown, trim) : 0;
  const optional = context.items.filter(({ need }) => need !== 'required');
  for (const [item, details] of stepsFor(optional, budget === undefined)) {
    if ((shown.get(item) ?? -1) !== details - 1) continue;
    const cost = renderItem(item, details).length - (details > 0 ? renderItem(item, details - 1).length : -1);
    if (cost > left) continue;
    left -= cost;
    shown.set(item, details);
    taken.push(item);
  }
  // The headings of sections were not counted above.
  while (taken.length > 0 && sizeOf(shown, trim) > limit) {
    const item = taken.pop() as PlacedItem;
    if (shown.get(item) === 0) shown.delete(item);
    else shown.set(item, (shown.get(item) as number) - 1);
  }
  return {
    fits: true,
    text: renderContext(context, shown, trim),
    shown: context.items.flatMap((item) => {
      const details = item.details.slice(0, shown.get(item));
      return shown.has(item) ? { ...item, details, folded: details.length < item.details.length } : [];
    }),
    cut: context.items.filter((item) => !shown.has(item)),
  };
}
