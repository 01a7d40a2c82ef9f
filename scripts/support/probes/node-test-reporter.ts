import { resolve } from 'node:path';
import type { TestEvent } from 'node:test/reporters';
import { fileURLToPath } from 'node:url';
import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';

const MAX_OUTPUT = 4000;

const pathOf = (file = ''): string => (file.startsWith('file:') ? fileURLToPath(file) : resolve(file));

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const titles: string[] = [];
  const output = new Map<string, string>();
  for await (const { type, data } of events) {
    if (type === 'test:start') titles.splice(data.nesting, titles.length, data.name);
    if (type === 'test:stderr')
      output.set(pathOf(data.file), `${output.get(pathOf(data.file)) ?? ''}${data.message}`.slice(-MAX_OUTPUT));
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    // A suite fails when any test in it does, which says nothing of the others.
    const cause = type === 'test:fail' && (data.details.error as { failureType?: string }).failureType;
    if (data.details.type === 'suite' && (!cause || cause === 'subtestsFailed')) continue;
    const file = pathOf(data.file);
    // A file that crashes, or has no tests, is reported as a test named after it.
    const isFile = data.nesting === 0 && resolve(data.name) === file;
    const error = type === 'test:fail' ? ((data.details.error.cause ?? data.details.error) as Error) : undefined;
    const test: ReportedTest = {
      file,
      titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name],
      outcome:
        data.skip !== undefined || data.todo !== undefined || (isFile && !error)
          ? 'skipped'
          : error
            ? 'failed'
            : 'passed',
      message: error && ((isFile && output.get(file)) || String(error.message ?? error)),
    };
    yield `${JSON.stringify(test)}\n`;
  }
}
