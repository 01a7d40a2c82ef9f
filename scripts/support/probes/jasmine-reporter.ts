import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { writeReport } from './scratch.ts';
import { theWatcher } from './watcher.ts';

interface Result {
  readonly id: string;
  readonly description: string;
  readonly status: string;
  readonly failedExpectations: readonly { readonly message: string }[];
}

const OUTCOMES: Readonly<Record<string, ReportedTest['outcome']>> = { passed: 'passed', failed: 'failed' };

export default class Reporter {
  private readonly file = process.argv.at(-1) as string;
  private readonly suites: string[] = [];
  private readonly tests: ReportedTest[] = [];

  suiteStarted({ description }: Result): void {
    this.suites.push(description);
  }

  suiteDone(): void {
    this.suites.pop();
  }

  specStarted({ id }: Result): void {
    theWatcher().begin(this.file, id, this.suites.join());
  }

  specDone({ id, description, status, failedExpectations }: Result): void {
    theWatcher().end(id, this.suites.join());
    this.tests.push({
      file: this.file,
      titles: [...this.suites, description],
      key: id,
      outcome: OUTCOMES[status] ?? 'skipped',
      message: failedExpectations.map(({ message }) => message).join('\n') || undefined,
    });
  }

  jasmineDone(): void {
    theWatcher().close();
    writeReport(this.tests);
  }
}
