import { nested, pitfallsOf } from '../../base/markdown-sections.ts';
import { CHARACTERS_PER_TOKEN, estimateTokens } from '../../base/output/tokens.ts';
import type { Word } from '../../base/vocabulary/knowledge.ts';
import type { Knowledge } from './compile.ts';
import type { Config } from './config.ts';
import { type Content, contentOf, gistOf } from './content.ts';
import type { Selected } from './query.ts';

export type Mode = Word<'LoadoutMode'>;

/** One node as a loadout shows it. */
export interface Reading extends Selected {
  readonly content: Content;
  readonly readMode: Word<'ReadingPriority'>;
  readonly text: string;
  readonly isCut?: boolean;
}

export const CUT_MARK = '[cut to fit the token budget; the path above has the rest]';

/** Full text only when the nodes would take a small part of the context that is left. */
export function chooseMode({ loadout }: Config, selected: readonly Selected[], available: number | undefined): Mode {
  const { low_threshold: least, budget_fraction: fraction, default_mode: fallback } = loadout.mode_selection;
  if (!available) return fallback;
  const cost = selected.reduce(
    (sum, { node }) => sum + loadout.context_size_tokens[node.written?.context_size ?? 'medium'],
    0,
  );
  return available >= least && cost <= fraction * available ? 'full' : 'routing';
}

function read(knowledge: Knowledge, selected: Selected, mode: Mode): Reading {
  const content = contentOf(knowledge, selected.node);
  const { coactivated_reading_priority: forCompanions } = knowledge.sources.config.loadout;
  const priority = selected.kind === 'coactivated' ? forCompanions : selected.node.written?.reading_priority;
  const as = (readMode: Reading['readMode'], text: string): Reading => ({
    ...selected,
    content,
    readMode,
    text: nested(text),
  });
  const pitfalls = priority === 'pitfalls-only' ? pitfallsOf(content.full) : undefined;
  if (pitfalls) return as('pitfalls-only', pitfalls);
  const isFull = priority ? priority === 'full' || (priority === 'summary' && !content.summary) : mode === 'full';
  return isFull ? as('full', content.full) : as('summary', gistOf(content));
}

/** Each node in its read mode. Past the guard's limit, mirrors fall to their summaries, since the source is at hand. */
export function readAll(
  knowledge: Knowledge,
  selected: readonly Selected[],
  mode: Mode,
): { readings: Reading[]; demoted: string[] } {
  const readings = selected.map((each) => read(knowledge, each, mode));
  const limit = knowledge.sources.config.loadout.full_mode_max_tokens ?? Number.POSITIVE_INFINITY;
  const uncuttable = readings
    .filter(({ kind }) => kind !== 'advisory')
    .reduce((sum, { text }) => sum + estimateTokens(text), 0);
  const falls = ({ node, readMode }: Reading): boolean =>
    uncuttable > limit && node.mirror !== undefined && readMode === 'full';
  return {
    readings: readings.map((reading) =>
      falls(reading) ? { ...reading, readMode: 'summary', text: nested(gistOf(reading.content)) } : reading,
    ),
    demoted: readings
      .filter(falls)
      .map(({ node }) => node.id)
      .sort(),
  };
}

function cutTo(text: string, room: number): string {
  let kept = '';
  // Closing a fence that the cut left open makes the text longer again.
  for (let length = room; length > 0; length -= kept.length - room) {
    kept = nested(
      text
        .slice(0, length)
        .replace(/[\ud800-\udbff]$/, '')
        .trimEnd(),
      0,
    );
    if (kept.length <= room) return kept;
  }
  return '';
}

/** Gives `room` characters to the advisory nodes in order of rank, and cuts what does not fit. */
export function fitAdvisory(readings: readonly Reading[], room: number, { loadout }: Config): Reading[] {
  let left = room;
  return readings.map((reading) => {
    if (reading.kind !== 'advisory') return reading;
    const allowed =
      reading.readMode === 'summary' ? Math.min(left, loadout.routing_tokens_per_node * CHARACTERS_PER_TOKEN) : left;
    const text = reading.text.length <= allowed ? reading.text : cutTo(reading.text, allowed);
    left -= text.length;
    return { ...reading, text, isCut: text !== reading.text };
  });
}
