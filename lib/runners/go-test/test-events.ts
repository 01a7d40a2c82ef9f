import { append } from '../../base/collections.ts';
import type { ReportedTest } from '../runner.ts';

/** A line of `go test -json`. */
interface TestEvent {
  readonly Action: string;
  readonly Test?: string;
  readonly Output?: string;
}

const OUTCOMES: Readonly<Record<string, ReportedTest['outcome']>> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const MAX_LINES = 40;
const PANIC = /^(panic|fatal error): /m;
/** The testing package catches a panic of a test's own goroutine, fails that test, and panics again. */
const TEST_PANIC = /\[recovered.*\]$/m;

export interface PackageResult {
  /** The tests that came to an end. */
  readonly tests: readonly ReportedTest[];
  readonly outcome: ReportedTest['outcome'] | 'not-built' | undefined;
  /** What was printed outside any test. */
  readonly output: string;
  /** Set if the binary ended early. `culprit` is the test that ended it, where that is known. */
  readonly crash?: { readonly culprit: string | undefined; readonly message: string };
}

/** Go passes a test all of whose subtests were skipped. Subtests end before their parents. */
function withSkippedParents(ends: readonly (readonly [string, ReportedTest['outcome']])[]): typeof ends {
  const hasRunChild = new Map<string, boolean>();
  return ends.map(([name, told]) => {
    const outcome = told === 'passed' && hasRunChild.get(name) === false ? 'skipped' : told;
    // A subtest's own name may hold a slash, so any prefix may be its parent.
    for (const { index } of name.matchAll(/\//g)) {
      const parent = name.slice(0, index);
      hasRunChild.set(parent, hasRunChild.get(parent) || outcome !== 'skipped');
    }
    return [name, outcome];
  });
}

/** Reads the run of one package. `fileOf` holds the file of each test function that was asked for. */
export function readTestEvents(stdout: string, stderr: string, fileOf: ReadonlyMap<string, string>): PackageResult {
  const events = stdout.split('\n').flatMap((line): TestEvent[] => (line.startsWith('{') ? [JSON.parse(line)] : []));
  const printed = new Map<string, string[]>([['', [stderr]]]);
  const messageOf = (name: string): string => (printed.get(name) ?? []).slice(0, MAX_LINES).join('');
  const ends: [string, ReportedTest['outcome']][] = [];
  const running = new Set<string>();
  let outcome: PackageResult['outcome'];
  let isFinished = false;
  for (const { Action, Test = '', Output } of events) {
    if (Output && !/^\s*(=== |--- (PASS|SKIP): )/.test(Output)) append(printed, Test.split('/')[0] as string, Output);
    if (Test === '' && (Output === 'PASS\n' || Output === 'FAIL\n')) isFinished = true;
    const ended = OUTCOMES[Action];
    if (Test === '') outcome = ended ?? outcome;
    else if (ended) ends.push([Test, ended]);
    if (Action === 'run' || Action === 'cont') running.add(Test);
    else if (ended || Action === 'pause') running.delete(Test);
  }
  const tests = withSkippedParents(ends).flatMap(([name, ended]): ReportedTest[] => {
    const [, key = '', row] = /^([^/]*)(?:\/(.*))?$/s.exec(name) ?? [];
    const [file, message] = [fileOf.get(key), ended === 'failed' ? messageOf(key) : undefined];
    return file ? [{ file, titles: [key], row, key, outcome: ended, message }] : [];
  });
  const output = messageOf('');
  if (/\[(build|setup) failed\]/.test(stdout)) return { tests, outcome: 'not-built', output };
  if (isFinished || (outcome !== 'failed' && running.size === 0)) return { tests, outcome, output };

  const texts = [...printed].map(([name, lines]) => [name, lines.join('')] as const);
  const [name, text] = texts.findLast(([, each]) => PANIC.test(each)) ?? [];
  if (name === undefined || text === undefined) {
    const [only, ...others] = new Set([...running].map((each) => each.split('/')[0] as string));
    const message = `The test binary exited before the run was over.\n${messageOf(only ?? '')}`;
    return { tests, outcome, output, crash: { culprit: others.length === 0 ? only : undefined, message } };
  }
  const message = text.slice(text.search(PANIC)).split('\n').slice(0, MAX_LINES).join('\n');
  const failedLast = ends.findLast(([each, ended]) => ended === 'failed' && fileOf.has(each))?.[0];
  return { tests, outcome, output, crash: { culprit: TEST_PANIC.test(text) ? failedLast : undefined, message } };
}
