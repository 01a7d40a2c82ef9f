import { type Line, linesOf, textOf, titled } from '../../base/markdown-sections.ts';
import { CHARACTERS_PER_TOKEN, estimateTokens, fit } from '../../base/output/budget.ts';
import type { Word } from '../../base/vocabulary/knowledge.ts';
import type { Project } from '../../repo/project.ts';
import type { Knowledge } from './compile.ts';
import type { Config } from './config.ts';
import { type Content, contentOf, gistOf } from './content.ts';
import type { Selected } from './query.ts';

export type Mode = Word<'LoadoutMode'>;

/** One node as a loadout shows it. */
export interface Reading extends Selected {
  readonly content: Content;
  readonly readMode: Word<'ReadingPriority'>;
  readonly lines: readonly Line[];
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

/** A node's text stays inside the third-level section that quotes it: its headings sink, and its last fence is closed. */
function quote(written: readonly Line[]): Pick<Reading, 'lines' | 'text'> {
  const lines = written.map((line) =>
    line.level > 0 ? { ...line, text: line.text.replace(/#+/, '#'.repeat(Math.min(6, line.level + 3))) } : line,
  );
  return { lines, text: closed(textOf(lines), lines) };
}

const closed = (text: string, lines: readonly Line[]): string =>
  [text, lines[text.split('\n').length - 1]?.fence ?? []].flat().join('\n');

/** A gist may start with a comment from a block of code. */
const quoteGist = (content: Content) => quote(linesOf(gistOf(content).replace(/^#+\s/, '\\$&'), []));

async function read(project: Project, knowledge: Knowledge, selected: Selected, mode: Mode): Promise<Reading> {
  const content = await contentOf(project, knowledge, selected.node);
  const { coactivated_reading_priority: forCompanions } = knowledge.sources.config.loadout;
  const priority = selected.kind === 'coactivated' ? forCompanions : selected.node.written?.reading_priority;
  const pitfalls = priority === 'pitfalls-only' ? titled(content.full, /\b(pitfall|warning|gotcha|caution)/i) : [];
  if (pitfalls.length > 0) return { ...selected, content, readMode: 'pitfalls-only', ...quote(pitfalls.flat()) };
  const isFull = priority ? priority === 'full' || (priority === 'summary' && !content.summary) : mode === 'full';
  return {
    ...selected,
    content,
    readMode: isFull ? 'full' : 'summary',
    ...(isFull ? quote(content.full) : quoteGist(content)),
  };
}

/** Each node in its read mode. Past the guard's limit, mirrors fall to their summaries, since the source is at hand. */
export async function readAll(
  project: Project,
  knowledge: Knowledge,
  selected: readonly Selected[],
  mode: Mode,
): Promise<{ readings: Reading[]; demoted: string[] }> {
  const readings = await Promise.all(selected.map((each) => read(project, knowledge, each, mode)));
  const limit = knowledge.sources.config.loadout.full_mode_max_tokens ?? Number.POSITIVE_INFINITY;
  const uncuttable = readings
    .filter(({ kind }) => kind !== 'advisory')
    .reduce((sum, { text }) => sum + estimateTokens(text), 0);
  const falls = ({ node, readMode }: Reading): boolean =>
    uncuttable > limit && node.mirror !== undefined && readMode === 'full';
  return {
    readings: readings.map((reading) =>
      falls(reading) ? { ...reading, readMode: 'summary', ...quoteGist(reading.content) } : reading,
    ),
    demoted: readings
      .filter(falls)
      .map(({ node }) => node.id)
      .sort(),
  };
}

function cutTo(reading: Reading, room: number): Reading {
  let text = reading.text;
  // Closing a fence that the cut left open makes the text longer again.
  for (let length = room; text.length > room; length -= text.length - room) {
    // Neither half a character nor a fence's mark may end it.
    const kept = reading.text
      .slice(0, Math.max(0, length))
      .trimEnd()
      .replace(/[\ud800-\udbff]$|(^|\n) *[`~]+$/, '')
      .trimEnd();
    text = kept && closed(kept, reading.lines);
  }
  return { ...reading, text, isCut: reading.isCut || text !== reading.text };
}

/** Gives `room` characters to the advisory nodes in order of rank, and cuts what does not fit. */
export function fitAdvisory(readings: readonly Reading[], room: number, { loadout }: Config): Reading[] {
  const most = loadout.routing_tokens_per_node * CHARACTERS_PER_TOKEN;
  const capped = readings.map((each) =>
    each.kind === 'advisory' && each.readMode === 'summary' ? cutTo(each, most) : each,
  );
  return fit(capped, room, ({ kind, text }) => (kind === 'advisory' ? text.length : 0), cutTo);
}
