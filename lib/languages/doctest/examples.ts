import { digest } from '../../base/digest.ts';
import type { Unit } from '../../syntax/outline.ts';
import type { Span } from '../tests.ts';

/** One `>>>` with its continuation lines, and the output that it expects. */
export interface Example extends Span {
  readonly source: string;
  readonly want: string;
  /** Its directives, such as `+ELLIPSIS`, in order. */
  readonly options: readonly string[];
}

/** The examples that run in one namespace. `text` is what doctest reads, and `spans` where they stand in the file. */
export interface Doctest {
  readonly title: string;
  readonly text: string;
  readonly spans: readonly Example[];
}

const DIRECTIVE = /\s*#\s*doctest:\s*([^\n'"]*)$/gm;
const TAB = 8;

const expanded = (line: string): string =>
  line.split('\t').reduce((done, next) => done + ' '.repeat(TAB - (done.length % TAB)) + next);

/** As Python's doctest reads them: the output goes on to a blank line or the next prompt. */
export function examplesIn(text: string, offset = 0): Example[] {
  const lines = [...text.matchAll(/^.*/gm)].map(({ 0: raw, index }) => ({
    text: expanded(raw),
    start: offset + index,
    end: offset + index + raw.length,
  }));
  const examples: Example[] = [];
  const startsWith = (at: number, mark: string): boolean => !!lines[at]?.text.trimStart().startsWith(mark);
  for (let at = 0; at < lines.length; ) {
    const first = at++;
    if (!startsWith(first, '>>>')) continue;
    while (startsWith(at, '...')) at++;
    const output = at;
    while (lines[at]?.text.trim() && !startsWith(at, '>>>')) at++;
    const { text: head, start } = lines[first] as (typeof lines)[number];
    const joined = (from: number, to: number, margin: number): string =>
      lines
        .slice(from, to)
        .map((line) => line.text.slice(margin))
        .join('\n');
    const source = joined(first, output, head.indexOf('>') + '>>> '.length);
    examples.push({
      start,
      end: lines[at - 1]?.end as number,
      source: source.replace(DIRECTIVE, '').trimEnd(),
      want: joined(output, at, head.indexOf('>')),
      options: [...source.matchAll(DIRECTIVE)].flatMap(([, list = '']) => list.match(/[^\s,]+/g) ?? []).sort(),
    });
  }
  return examples;
}

/** Those that doctest runs: it passes over a bare comment. */
export const runIn = (text: string): Example[] =>
  examplesIn(text).filter(({ source, options }) => !options.includes('+SKIP') && /^\s*[^#\s]/m.test(source));

/** Examples that are all skipped make no test. */
export function unitsOf(doctests: readonly Doctest[], lineOf: (offset: number) => number): Unit[] {
  return doctests.flatMap(({ title, text, spans }): Unit[] => {
    const [run, { start = 0 } = {}, { end = 0 } = {}] = [runIn(text), spans[0], spans.at(-1)];
    if (run.length === 0) return [];
    const checks = spans
      .filter(({ want, options }) => want && !options.includes('+SKIP'))
      .map((each) => ({ line: lineOf(each.start) }));
    return [
      {
        role: 'test',
        scope: -1,
        standsAlone: true,
        title,
        digest: digest(JSON.stringify(run.map(({ source, want, options }) => [source, want, options]))),
        uses: [],
        start,
        end,
        line: lineOf(start),
        endLine: lineOf(end),
        body: { checks, rows: [], subtests: [] },
      },
    ];
  });
}
