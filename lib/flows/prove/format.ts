import { compareText, groupBy, memoize } from '../../base/collections.ts';
import { bar, inLine } from '../../base/output/terminal.ts';
import { clipped, count, fileLine, lines, oneLine, paragraphs } from '../../base/output/words.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type Mutant, rankOf } from '../../runs/mutants/mutants.ts';
import { outlinedText } from '../../runs/source-trees.ts';
import type { Fate, Progress, Proof, ProvedTest } from './prove.ts';

const SHOWN = { tests: 20, survivors: 15, characters: 140, lines: 3 };

/** Those that tests ran and let pass come first, and of several on one line only the gravest is near the top. */
export function survivorsOf({ mutants }: Proof): Fate[] {
  const byGravity = (a: Fate, b: Fate): number =>
    Number(a.fate === 'unreached') - Number(b.fate === 'unreached') ||
    rankOf(a.mutant) - rankOf(b.mutant) ||
    compareText(a.mutant.file, b.mutant.file) ||
    a.mutant.ordinal - b.mutant.ordinal;
  const all = mutants.filter(({ fate }) => fate === 'survived' || fate === 'unreached').sort(byGravity);
  const leading = new Set([...groupBy(all, ({ mutant }) => fileLine(mutant)).values()].map(([first]) => first));
  return [...all.filter((each) => leading.has(each)), ...all.filter((each) => !leading.has(each))];
}

/** The whole lines that a mutant touches, and what stands in their place. */
export function mutatedLines(
  text: string,
  { start, end, from, to, put, gist }: Mutant,
): { old: string[]; now: string } {
  const [lineStart, lineEnd] = [text.lastIndexOf('\n', start - 1) + 1, `${text}\n`.indexOf('\n', end)];
  const old = text.slice(lineStart, lineEnd).split('\n');
  // An edit that a compiler needs spelled out is shown as it is meant.
  const shown = gist && start < end && from === text.slice(start, end) ? to : put;
  return { old, now: oneLine(text.slice(lineStart, start) + (shown === ';' ? '' : shown) + text.slice(end, lineEnd)) };
}

function diffOf(text: string, mutant: Mutant): string[] {
  const { old, now } = mutatedLines(text, mutant);
  const marked = (mark: string, line: string): string => `  ${mark} ${inLine(clipped(line.trim(), SHOWN.characters))}`;
  const removed = old.length > SHOWN.lines ? [old[0] as string, '…', old.at(-1) as string] : old;
  return [...removed.map((line) => marked('-', line)), ...(now === '' ? [] : [marked('+', now)])];
}

function describeTests(tests: readonly ProvedTest[]): string {
  const weak = ['hollow', 'unknown'].flatMap((wanted) => tests.filter(({ strength }) => strength === wanted));
  const shown = weak.slice(0, SHOWN.tests).map(({ strength, locator, behavior, file, line, reason }) => {
    const title = inLine(locator.slice(file.length).replace(/^(::|#)/, '') || file);
    return `${strength === 'hollow' ? '✗' : '?'} ${strength}  ${behavior ? `${behavior}  ` : ''}${title}  ${fileLine({ file, line: line ?? 0 })}\n  ${inLine(reason)}`;
  });
  return lines(
    shown,
    weak.length > shown.length && `and ${weak.length - shown.length} more, which --format json lists`,
  );
}

export function formatProof(proof: Proof, snapshot: Snapshot): string {
  const { tests, mutants, notes } = proof;
  const [survivors, textOf] = [survivorsOf(proof), memoize((file: string) => outlinedText(snapshot, file))];
  const shown = survivors
    .slice(0, SHOWN.survivors)
    .map(({ mutant, fate }) =>
      lines(
        `! ${fileLine(mutant)}  ${proof.isWhole ? 'no test' : 'none of these tests'} ${fate === 'unreached' ? 'runs' : 'notices'} this`,
        diffOf(textOf(mutant.file), mutant),
      ),
    );
  const tally = <T>(all: readonly T[], keyOf: (each: T) => string, words: Readonly<Record<string, string>>): string => {
    const groups = groupBy(all, keyOf);
    return Object.entries(words)
      .flatMap(([key, word]) => (groups.has(key) ? `${groups.get(key)?.length} ${word}` : []))
      .join(', ');
  };
  const ofTests = tally(tests, ({ strength }) => strength, { proved: 'proved', hollow: 'hollow', unknown: 'unknown' });
  const ofMutants = tally(mutants, ({ fate }) => fate, {
    noticed: 'noticed',
    survived: 'survived',
    unreached: 'in code that no test runs',
    invalid: 'left out as they do not compile',
    untried: 'not tried, as the tests failed before they got there',
  });
  return paragraphs(
    describeTests(tests),
    lines(
      shown,
      survivors.length > shown.length && `and ${survivors.length - shown.length} more, which --format json lists`,
    ),
    lines(
      notes.map((note) => `! ${inLine(note)}`),
      tests.length > 0 && `${count(tests.length, 'test')}: ${ofTests}`,
      mutants.length > 0 && `${count(mutants.length, 'mutant')}: ${ofMutants}`,
      tests.length + mutants.length === 0 &&
        !proof.isUnverified &&
        'nothing to prove: no test, and no line that has a mutant',
    ),
  );
}

export function proofJson(proof: Proof): object {
  const total = (wanted: Fate['fate']): number => proof.mutants.filter(({ fate }) => fate === wanted).length;
  return {
    tests: proof.tests.map(({ locator, behavior, strength, reason }) => ({ locator, behavior, strength, reason })),
    survivors: survivorsOf(proof).map(({ mutant: { file, line, from, to, kind }, fate }) => ({
      file,
      line,
      from,
      to,
      kind,
      reached: fate === 'survived',
    })),
    mutants: {
      total: proof.mutants.length,
      noticed: total('noticed'),
      survived: total('survived'),
      unreached: total('unreached'),
      invalid: total('invalid'),
      untried: total('untried'),
    },
    notes: proof.notes,
  };
}

export function progressBar({ of, settled, total, runs }: Progress): string {
  const done = `${settled} of ${count(total, of)} ${of === 'test' ? 'proved' : 'noticed'}`;
  return `${bar(total === 0 ? 0 : settled / total)} ${done}, ${count(runs, 'run')}`;
}
