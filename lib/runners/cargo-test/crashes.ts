import type { ReportedTest } from '../runner.ts';
import type { Section } from './output.ts';

/** Each crash costs a run, and one fault can make every test of a crate crash. */
const MAX_CRASHES = 8;
const LAST_LINES = 20;

/** Runs the same program once more, with these arguments. */
export type Again = (args: readonly string[]) => Promise<Section | undefined>;

interface Settled {
  readonly tests: ReadonlyMap<string, Pick<ReportedTest, 'outcome' | 'message'>>;
  /** The words of a crash that no test is known to have caused. */
  readonly crash: string | undefined;
}

const wordsOf = ({ text }: Section): string =>
  [
    'The test binary exited before the run was over.',
    ...text
      .split('\n')
      .filter((line) => line.trim() && !/^(running \d|test .* \.\.\. (ok|ignored.*)$)/.test(line))
      .slice(-LAST_LINES),
  ].join('\n');

/**
 * The verdicts of one program's tests. A test that ends the program has failed, and the others run again without it.
 * They then run on one thread, since only so does the program say which test it has started.
 */
export async function settled(first: Section, again: Again): Promise<Settled> {
  if (first.isWhole) return { tests: first.tests, crash: undefined };
  const culprits = new Map<string, Pick<ReportedTest, 'outcome' | 'message'>>();
  let last: Section | undefined = first;
  while (culprits.size < MAX_CRASHES) {
    last = await again(['--test-threads=1', '--exact', ...[...culprits.keys()].flatMap((name) => ['--skip', name])]);
    if (!last?.running || culprits.has(last.running)) break;
    culprits.set(last.running, { outcome: 'failed', message: wordsOf(last) });
  }
  const listed = last?.isWhole ? undefined : await again(['--list']);
  const unreached = (listed?.text.match(/^\S+(?=: test$)/gm) ?? []).map(
    (name) => [name, { outcome: 'not-run' }] as const,
  );
  const failedAtFirst = [...first.tests].filter(([, { outcome }]) => outcome === 'failed');
  const tests = new Map([...unreached, ...failedAtFirst, ...(last?.tests ?? []), ...culprits]);
  const isExplained = culprits.size > 0 && (last?.isWhole || !!last?.running);
  return { tests, crash: isExplained ? undefined : wordsOf(last?.isWhole === false ? last : first) };
}
