import { resolve } from 'node:path';
import type { TestEvent } from 'node:test/reporters';
import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { PLAN, pathOf } from './scratch.ts';

const MAX_OUTPUT = 4000;

type Ending = Extract<TestEvent, { type: 'test:pass' | 'test:fail' }>;

function outcomeOf({ type, data }: Ending, isFile: boolean): ReportedTest['outcome'] {
  if (data.skip !== undefined || data.todo !== undefined) return 'skipped';
  if (type === 'test:fail') return 'failed';
  return isFile ? 'skipped' : 'passed';
}

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const titles: string[] = [];
  const output = new Map<string, string>();
  // An event names the file that called `test`, which may be a shared helper. Files are reported one after another.
  let file = '';
  for await (const event of events) {
    const { type, data } = event;
    const named = data && 'file' in data && data.file ? resolve(pathOf(data.file)) : '';
    if (type === 'test:stderr') output.set(named, `${output.get(named) ?? ''}${data.message}`.slice(-MAX_OUTPUT));
    if (type === 'test:start') {
      titles.splice(data.nesting, titles.length, data.name);
      if (PLAN.files.includes(named)) file = named;
      else if (data.nesting === 0) file = '';
    }
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const failure = type === 'test:fail' ? (data.details.error as Error & { failureType?: string }) : undefined;
    // A suite fails when any test in it does, which says nothing of the others.
    if (data.details.type === 'suite' && (!failure || failure.failureType === 'subtestsFailed')) continue;
    // A file that crashes, or has no tests, is reported as a test named after it.
    const isFile = data.nesting === 0 && resolve(data.name) === named;
    const error = (failure?.cause ?? failure) as Error | undefined;
    const path = [...titles.slice(0, data.nesting), data.name];
    const test: ReportedTest = {
      file,
      titles: isFile ? [] : path,
      key: path.join(' > '),
      outcome: outcomeOf(event, isFile),
      message: error && ((isFile && output.get(file)) || String(error.message ?? error)),
    };
    yield `${JSON.stringify(test)}\n`;
  }
}
