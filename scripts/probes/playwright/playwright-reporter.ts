import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { FILES, failure, record, timerFailures } from '../shared/journal.ts';

interface TestError {
  readonly message?: string;
  readonly stack?: string;
}

interface Step {
  readonly title: string;
  readonly category: string;
  readonly error?: TestError;
  readonly steps: readonly Step[];
}

interface TestCase {
  readonly title: string;
  readonly expectedStatus: string;
  readonly results: readonly {
    readonly status: string;
    readonly errors: readonly TestError[];
    readonly steps: readonly Step[];
  }[];
  outcome(): 'skipped' | 'expected' | 'unexpected' | 'flaky';
}

interface Suite {
  readonly title: string;
  readonly location?: { readonly file: string };
  readonly suites: readonly Suite[];
  readonly tests: readonly TestCase[];
}

interface Config {
  readonly failOnFlakyTests?: boolean;
}

function outcomeOf(test: TestCase, { failOnFlakyTests }: Config): ReportedTest['outcome'] {
  const outcome = test.outcome();
  if (outcome === 'skipped') return test.expectedStatus === 'skipped' ? 'skipped' : 'not-run';
  if (outcome === 'unexpected' || (outcome === 'flaky' && failOnFlakyTests)) return 'failed';
  return test.expectedStatus === 'passed' ? 'passed' : 'expected-failure';
}

function messageOf(test: TestCase): string {
  const errors = test.results.findLast((result) => result.errors.length > 0)?.errors ?? [];
  const message = errors.map((error) => error.message).join('\n');
  if (test.outcome() === 'flaky') return `It passed only on a retry, and failOnFlakyTests is set.\n${message}`;
  return message || (test.expectedStatus === 'failed' ? 'It was expected to fail, and passed.' : '');
}

/** Playwright fails only the test that happened to run last before an `afterAll` hook. */
const failedTeardowns = ({ results }: TestCase): Step[] =>
  (results.at(-1)?.steps ?? [])
    .filter(({ title }) => title === 'After Hooks' || title === 'Worker Cleanup')
    .flatMap(({ steps }) => steps)
    .filter(({ category, title, error }) => category === 'hook' && error && title !== 'afterEach hook');

function* reported(file: string, suite: Suite, titles: readonly string[], config: Config): Generator<ReportedTest> {
  for (const test of suite.tests) {
    const outcome = outcomeOf(test, config);
    const message = outcome === 'failed' ? messageOf(test) : undefined;
    const retried = (outcome === 'passed' && test.outcome() === 'flaky') || undefined;
    yield { file, titles: [...titles, test.title], outcome, retried, message };
    if (outcome !== 'failed') continue;
    for (const { title } of failedTeardowns(test))
      yield failure(file, [], title.endsWith(' hook') ? `the ${title}` : `the hook "${title}"`, message);
    yield* timerFailures(file, test.results.at(-1)?.errors.map(({ stack }) => stack) ?? []);
    // Another file runs only as the set-up or the teardown of a project that was asked for.
    if (!FILES.includes(file)) yield failure('', [], `the set-up or teardown "${test.title}"`, message);
  }
  for (const inner of suite.suites)
    yield* reported(file, inner, inner.title ? [...titles, inner.title] : titles, config);
}

export default class Reporter {
  private root: Suite | undefined;
  private config: Config = {};
  private readonly errors: TestError[] = [];

  onBegin(config: Config, root: Suite): void {
    this.config = { failOnFlakyTests: !!config.failOnFlakyTests || process.argv.includes('--fail-on-flaky-tests') };
    this.root = root;
  }

  onError(error: TestError): void {
    this.errors.push(error);
  }

  onEnd(): void {
    const files = this.root?.suites.flatMap((project) => project.suites) ?? [];
    const tests = files.flatMap((suite) => [...reported(suite.location?.file ?? '', suite, [], this.config)]);
    const message = this.errors.map((error) => error.message).join('\n');
    // With no report, the run counts as one that could not be made.
    const lacksBrowser = tests.some((test) => test.message?.includes("Executable doesn't exist"));
    if (lacksBrowser) console.error('A browser is missing. Install it with: npx playwright install');
    else record(...tests, ...(message ? [failure('', [], 'code outside any test', message)] : []));
  }
}
