import { CHARACTERS_PER_TOKEN, estimateTokens, fit } from '../../base/output/budget.ts';
import type { Context, PlacedItem } from './gather.ts';
import { renderContext, renderItem } from './render.ts';

/** With no budget, the required items are all shown, and the rest may add this many tokens. */
export const DEFAULT_EXTRA_TOKENS = 2000;

/** How many cut items of a section to name, from the most that is useful down to a bare count. */
const NAMED_CUTS = [25, 5, 0];

type Fitted =
  | {
      readonly fits: true;
      readonly text: string;
      readonly shown: readonly PlacedItem[];
      readonly cut: readonly PlacedItem[];
    }
  | { readonly fits: false; readonly needed: number };

/** The budget covers the whole text, with the list of what was cut. A required item is never cut or shortened. */
export function fitToBudget(context: Context, budget: number | undefined): Fitted {
  const { items } = context;
  const withNeed = (wanted: PlacedItem['need']): PlacedItem[] => items.filter(({ need }) => need === wanted);
  const required = withNeed('required');
  // The final newline counts too.
  const sizeOf = (shown: Iterable<PlacedItem>, named: number): number =>
    renderContext(context, new Set(shown), named).length + 1;
  const [mostNamed = 0] = NAMED_CUTS;
  const limit =
    budget === undefined
      ? sizeOf(required, mostNamed) + DEFAULT_EXTRA_TOKENS * CHARACTERS_PER_TOKEN
      : budget * CHARACTERS_PER_TOKEN;
  const result = (chosen: readonly PlacedItem[], named: number): Fitted => {
    const shown = new Set(chosen);
    const text = renderContext(context, shown, named);
    return {
      fits: true,
      text,
      shown: items.filter((item) => shown.has(item)),
      cut: items.filter((item) => !shown.has(item)),
    };
  };
  if (sizeOf(items, 0) <= limit) return result(items, 0);

  const named = NAMED_CUTS.find((candidate) => sizeOf(required, candidate) <= limit);
  if (named === undefined)
    return { fits: false, needed: estimateTokens(`${renderContext(context, new Set(required), 0)}\n`) };
  const optional = [...withNeed('near'), ...withNeed('far')];
  const chosen = [
    ...required,
    ...fit(optional, limit - sizeOf(required, named), (item) => renderItem(item).length + 1),
  ];
  // Headings were not counted above.
  while (sizeOf(chosen, named) > limit) chosen.pop();
  return result(chosen, named);
}
