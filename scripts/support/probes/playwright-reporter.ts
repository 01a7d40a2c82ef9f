import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { PLAN, writeReport } from './scratch.ts';

interface TestError {
  readonly message?: string;
  readonly stack?: string;
}

interface TestCase {
  readonly title: string;
  readonly expectedStatus: string;
  readonly results: readonly { readonly status: string; readonly errors: readonly TestError[] }[];
}

interface Suite {
  readonly title: string;
  readonly location?: { readonly file: string };
  readonly suites: readonly Suite[];
  readonly tests: readonly TestCase[];
}

function outcomeOf({ expectedStatus, results }: TestCase): ReportedTest['outcome'] {
  const status = results.at(-1)?.status ?? 'skipped';
  if (status === 'skipped' || expectedStatus !== 'passed') return 'skipped';
  return status === 'passed' ? 'passed' : 'failed';
}

function* reported(file: string, suite: Suite, titles: readonly string[]): Generator<ReportedTest> {
  for (const test of suite.tests) {
    const message =
      test.results
        .at(-1)
        ?.errors.map((error) => error.message)
        .join('\n') || undefined;
    yield { file, titles: [...titles, test.title], outcome: outcomeOf(test), message };
  }
  for (const inner of suite.suites) yield* reported(file, inner, inner.title ? [...titles, inner.title] : titles);
}

export default class Reporter {
  private root: Suite | undefined;
  private readonly errors: TestError[] = [];

  onBegin(_config: unknown, root: Suite): void {
    this.root = root;
  }

  onError(error: TestError): void {
    this.errors.push(error);
  }

  onEnd(): void {
    const files = this.root?.suites.flatMap((project) => project.suites) ?? [];
    const tests = files.flatMap((suite) => [...reported(suite.location?.file ?? '', suite, [])]);
    const message = this.errors.map((error) => error.message).join('\n');
    // With no report, the run counts as one that could not be made.
    const lacksBrowser = tests.some((test) => test.message?.includes("Executable doesn't exist"));
    if (lacksBrowser) console.error('A browser is missing. Install it with: npx playwright install');
    else
      writeReport([
        ...tests,
        ...(message ? PLAN.files : []).map((file) => ({ file, titles: [], outcome: 'failed' as const, message })),
      ]);
  }
}
