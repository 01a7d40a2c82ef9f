import { resolve } from 'node:path';
import type { TestEvent } from 'node:test/reporters';
import type { Entry } from '../../../lib/runners/shared/javascript/journal.ts';
import { endRun, FILES, failure, presume, record } from '../shared/journal.ts';
import { pathOf } from '../shared/scratch.ts';

const MAX_OUTPUT = 4000;
const LATE_ERROR = /^(Error|Warning): .* generated asynchronous activity after the test ended/s;

type Ending = Extract<TestEvent, { type: 'test:pass' | 'test:fail' }>;
type Failure = Error & { readonly failureType?: string };

const errorOf = ({ type, data }: Ending): Failure | undefined =>
  type === 'test:fail' ? data.details.error : undefined;

function messageOf(error: Failure): string {
  const cause = (error.cause ?? error) as Error;
  return String(cause.message ?? cause);
}

const hookOf = ({ message }: Failure): string | undefined =>
  /^failed running (\w+ hook)/.exec(message)?.[1]?.replace(/^/, 'the ');

/** `subtests` are the outcomes of those directly in it. */
function outcomeOf(event: Ending, subtests: readonly Entry['outcome'][]): Entry['outcome'] {
  const { skip, todo, expectFailure } = event.data as Ending['data'] & { expectFailure?: unknown };
  const error = errorOf(event);
  if (skip !== undefined) return 'skipped';
  if (todo !== undefined) return error ? 'expected-failure' : 'skipped';
  if (error) return /^test did not finish before its parent/.test(error.message) ? 'not-run' : 'failed';
  if (expectFailure) return 'expected-failure';
  if (subtests.length === 0 || subtests.includes('passed')) return 'passed';
  return subtests.includes('expected-failure') ? 'expected-failure' : 'skipped';
}

function recordSuite(event: Ending, file: string, titles: readonly string[]): void {
  const error = errorOf(event);
  // The body of a skipped suite never runs, so Node does not know its tests.
  if (event.data.skip !== undefined) record({ file, titles, outcome: 'skipped', forTheRest: true });
  // A suite fails when any test in it does, which says nothing of the others.
  if (!error || event.data.todo !== undefined || /^(subtestsFailed|cancelledByParent)$/.test(error.failureType ?? ''))
    return;
  record(failure(file, titles, hookOf(error) ?? 'the suite', messageOf(error)));
}

/** A file that crashes, has no tests or has a hook of its own fail is reported as a test named after it. */
function recordFile(event: Ending, file: string, output: string): void {
  const error = errorOf(event);
  if (!error) record({ file, titles: [], outcome: 'skipped' });
  else if (error.failureType === 'hookFailed') record(failure(file, [], 'the after hook', messageOf(error)));
  // This takes the place of the preload's entry, which cannot know what the process printed.
  else presume(`crash ${file}`, failure(file, [], 'the test file', output || messageOf(error)));
}

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const planned = new Set(FILES);
  const titles: string[] = [];
  const outcomes: Entry['outcome'][][] = [];
  // An event names the file that called `test`, which may be a shared helper. Files are reported one after another.
  let [file, output] = ['', ''];
  for await (const event of events) {
    const { type, data } = event;
    const named = data && 'file' in data && data.file ? resolve(pathOf(data.file)) : '';
    const isFile = data && 'name' in data && data.nesting === 0 && resolve(data.name) === named;
    const isOutput = type === 'test:stdout' || type === 'test:stderr';
    if (named !== file && (isOutput || (type === 'test:start' && isFile && planned.has(named))))
      [file, output] = [named, ''];
    if (type === 'test:stderr') output = `${output}${data.message}`.slice(-MAX_OUTPUT);
    if (type === 'test:diagnostic' && LATE_ERROR.test(data.message)) {
      record(failure(file, [], 'code that ran after its test', data.message));
      output = `${data.message}\n${output}`;
    }
    if (type === 'test:start') titles.splice(data.nesting, titles.length, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const path = [...titles.slice(0, data.nesting), data.name];
    const outcome = outcomeOf(event, outcomes.splice(data.nesting + 1)[0] ?? []);
    outcomes[data.nesting] ??= [];
    outcomes[data.nesting]?.push(outcome);
    if (isFile) recordFile(event, file, output);
    else if (data.details.type === 'suite') recordSuite(event, file, path);
    else {
      const error = errorOf(event);
      const hook = error && hookOf(error);
      const message = error && (hook ? `${hook} failed: ${messageOf(error)}` : messageOf(error));
      record({ file, titles: path, key: path.join(' > '), outcome, message });
    }
  }
  endRun(false);
  yield '';
}
