import { append } from '../../../collections.ts';
import type { ReportedTest } from '../adapter.ts';
import { failedFile } from '../reports.ts';

/** A line of `go test -json`. */
interface TestEvent {
  readonly Action: string;
  readonly Test?: string;
  readonly Output?: string;
}

const OUTCOMES: Readonly<Record<string, ReportedTest['outcome']>> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const MAX_LINES = 40;

export interface PackageResult {
  readonly tests: readonly ReportedTest[];
  readonly outcome: ReportedTest['outcome'] | 'not-built' | undefined;
}

/** Reads the run of one package. `fileOf` holds the file of each test function that was asked for. */
export function readTestEvents(stdout: string, stderr: string, fileOf: ReadonlyMap<string, string>): PackageResult {
  const events = stdout.split('\n').flatMap((line): TestEvent[] => (line.startsWith('{') ? [JSON.parse(line)] : []));
  const output = new Map<string, string[]>([['', [stderr]]]);
  const messageOf = (name: string): string => (output.get(name) ?? []).slice(0, MAX_LINES).join('');
  const tests: ReportedTest[] = [];
  let outcome: PackageResult['outcome'];
  for (const { Action, Test = '', Output } of events) {
    const [, key = '', row] = /^([^/]*)(?:\/(.*))?$/s.exec(Test) ?? [];
    if (Output && !/^\s*=== /.test(Output)) append(output, key, Output);
    const [ended, file] = [OUTCOMES[Action], fileOf.get(key)];
    if (ended && Test === '') outcome = ended;
    if (ended && file)
      tests.push({
        file,
        titles: [key],
        row,
        key,
        outcome: ended,
        message: ended === 'failed' ? messageOf(key) : undefined,
      });
  }
  if (/\[(build|setup) failed\]/.test(stdout)) outcome = 'not-built';
  if (outcome !== 'failed' && outcome !== 'not-built') return { tests, outcome };
  // A panic ends the whole binary, so the tests after it have no verdict of their own.
  const cause = [...output.keys()].map(messageOf).find((text) => /^(panic|fatal error):/m.test(text)) ?? messageOf('');
  const cutShort = [...fileOf]
    .filter(([name]) => !tests.some(({ key, row }) => key === name && !row))
    .map(([, file]) => file);
  return { tests: [...tests, ...[...new Set(cutShort)].map((file) => failedFile(file, cause))], outcome };
}
