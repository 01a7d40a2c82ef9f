import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { beginRun, blame, endRun, FILES, failure, record } from '../shared/journal.ts';
import { hideOwnArguments } from '../shared/own-arguments.ts';
import { theWatcher } from '../shared/watcher.ts';

hideOwnArguments();

interface Result {
  readonly id: string;
  readonly description: string;
  readonly status: string;
  readonly failedExpectations: readonly { readonly message: string }[];
}

interface Ending extends Pick<Result, 'failedExpectations'> {
  readonly overallStatus: string;
  readonly incompleteReason?: string;
}

const OUTCOMES: Readonly<Record<string, ReportedTest['outcome']>> = { passed: 'passed', failed: 'failed' };

/** jasmine lays such an error at the door of whichever spec is running. */
const STRAY = /^(Uncaught exception|Unhandled promise rejection)/;

const messageOf = ({ failedExpectations }: Pick<Result, 'failedExpectations'>): string =>
  failedExpectations.map(({ message }) => message).join('\n');

module.exports = class {
  private readonly file = FILES[0] as string;
  private readonly suites: string[] = [];

  jasmineStarted(): void {
    beginRun();
    blame(this.file);
  }

  suiteStarted({ description }: Result): void {
    this.suites.push(description);
  }

  suiteDone(suite: Result): void {
    const message = messageOf(suite);
    if (message) record(failure(this.file, this.suites, 'a beforeAll or afterAll hook', message));
    this.suites.pop();
  }

  specStarted({ id }: Result): void {
    theWatcher().begin(this.file, id);
  }

  specDone(spec: Result): void {
    const [{ id, description, status }, message] = [spec, messageOf(spec)];
    theWatcher().end(id);
    record({
      file: this.file,
      titles: [...this.suites, description],
      key: id,
      outcome: message.startsWith('Not run because a beforeAll') ? 'not-run' : (OUTCOMES[status] ?? 'skipped'),
      message: message || undefined,
    });
    const stray = spec.failedExpectations.find((each) => STRAY.test(each.message));
    if (stray) record(failure(this.file, [], 'code that ran after its test', stray.message));
  }

  jasmineDone(run: Ending): void {
    theWatcher().close();
    const message = messageOf(run);
    if (message) record(failure(this.file, [], 'a beforeAll or afterAll hook, or code outside any test', message));
    if (run.overallStatus === 'incomplete')
      record(failure(this.file, [], 'the run', `jasmine calls it incomplete: ${run.incompleteReason}`));
    endRun(run.overallStatus === 'passed');
  }
};
