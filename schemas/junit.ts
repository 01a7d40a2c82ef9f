import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { failed, type Parsed } from './parsed.ts';

/** One `<testcase>`, or a failure of a suite itself. The format has no standard, so only `name` can be counted on. */
export interface JunitCase {
  readonly name: string;
  readonly classname: string;
  /** The names of the `<testsuite>` elements around it, outermost first. */
  readonly suites: readonly string[];
  readonly file: string | undefined;
  readonly outcome: 'passed' | 'failed' | 'skipped' | 'expected-failure';
  readonly message: string | undefined;
  /** It passed after an attempt that failed. */
  readonly retried?: true | undefined;
  /** Set on a failure that is no test, in words that "failed" can follow. */
  readonly around?: string | undefined;
  /** The error was thrown outside the test's own calls, so an earlier test may have caused it. Bun says so. */
  readonly uncaught?: true | undefined;
}

/** XML forbids control characters, but runners copy the colour codes of a test's output into their reports. */
const CONTROL = /[^\P{Cc}\t\n\r]|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));/giu;
const NOT_RUN = /^(skip|notrun|disabled|pending|todo|ignored)/i;

const childrenOf = (element: XmlElement): XmlElement[] => element.children.filter((node) => node instanceof XmlElement);

const isProblem = ({ name }: XmlElement): boolean => name === 'failure' || name === 'error';
const NOT_COLLECTED = 'collection failure';

/** pytest's message for a file that does not load says only that, and the cause is in the text. */
const messageOf = ({ attributes: { message }, text }: XmlElement): string =>
  (message === NOT_COLLECTED ? text.trim() : message) || text.trim();

/** What a failed case stands for, if it is one that Surefire, Gradle, mocha or pytest makes up for a hook or a file. */
function aroundOf(name: string, classname: string, problem: XmlElement | undefined): string | undefined {
  const hook = /"(before|after) (all|each)" hook/.exec(name)?.[0];
  if (hook) return `the ${hook}`;
  if (problem?.attributes.message === NOT_COLLECTED) return `loading ${name}`;
  const isWholeClass = name === '' || (name === classname && /^\w+(\.[\w$]+)+$/.test(name));
  return isWholeClass || /^(classMethod|initializationError|executionError)$/.test(name)
    ? `the setup or teardown of ${classname || 'a suite'}`
    : undefined;
}

function caseOf(element: XmlElement, suites: readonly string[], file: string | undefined): JunitCase {
  const { name = '', classname = '', status = '', result = '' } = element.attributes;
  const children = childrenOf(element);
  // A `rerunFailure` is a further attempt of a test that never passed, and a `flakyFailure` one of a test that did.
  const problem = children.find(isProblem) ?? children.find((child) => /^rerun(Failure|Error)$/.test(child.name));
  const skip = children.find((child) => child.name === 'skipped');
  const about = { name, classname, suites, file: element.attributes.file ?? file, message: undefined };
  if (problem || /^(fail|error)/i.test(status)) {
    const around = aroundOf(name, classname, problem);
    const uncaught = problem?.attributes.uncaught === 'true' || undefined;
    const owner = around && !classname ? name : classname;
    return { ...about, classname: owner, outcome: 'failed', message: problem && messageOf(problem), around, uncaught };
  }
  if (skip?.attributes.type === 'pytest.xfail') return { ...about, outcome: 'expected-failure' };
  if (skip || NOT_RUN.test(status) || NOT_RUN.test(result)) return { ...about, outcome: 'skipped' };
  const retried = children.some((child) => /^flaky(Failure|Error)$/.test(child.name)) || undefined;
  return { ...about, outcome: 'passed', retried };
}

/** The failures of a suite that are no case's. RSpec only counts them, in `errors`. */
function ownFailures(suite: XmlElement, cases: readonly JunitCase[]): string[] {
  const problems = childrenOf(suite).filter(isProblem).map(messageOf);
  const [errors, failures] = [Number(suite.attributes.errors ?? 0), Number(suite.attributes.failures ?? 0)];
  const shown = cases.filter(({ outcome, retried }) => outcome === 'failed' || retried).length;
  const isUntold = problems.length === 0 && errors > 0 && shown <= failures && !hasError(suite);
  return isUntold ? [`The report counts errors outside its tests: ${errors}.`] : problems;
}

function hasError(element: XmlElement): boolean {
  return (
    /error$/i.test(element.name) ||
    /^error/i.test(element.attributes.status ?? '') ||
    childrenOf(element).some(hasError)
  );
}

function casesIn(element: XmlElement, suites: readonly string[], file: string | undefined): JunitCase[] {
  if (element.name === 'testcase') return [caseOf(element, suites, file)];
  const inner = element.name === 'testsuite' ? [...suites, element.attributes.name ?? ''] : suites;
  const children = childrenOf(element);
  // Under cypress, only an empty first suite names the file of the suites after it.
  const named = children.filter((child) => child.attributes.file);
  const shared = named.length === 1 && named[0]?.attributes.name === 'Root Suite' ? named[0].attributes.file : file;
  const own = element.attributes.file ?? shared;
  const cases = children.flatMap((child) => casesIn(child, inner, own));
  if (!/^testsuites?$/.test(element.name)) return cases;
  const name = element.attributes.name ?? '';
  const about = { name, classname: name, suites: inner, file: own, around: `the suite ${name}`.trim() };
  return [
    ...cases,
    ...ownFailures(element, cases).map((message) => ({ ...about, outcome: 'failed' as const, message })),
  ];
}

export function parse(source: string): Parsed<JunitCase[]> {
  try {
    const { root } = parseXml(source.replace(CONTROL, '').trimStart(), { ignoreUndefinedEntities: true });
    if (root?.name !== 'testsuites' && root?.name !== 'testsuite')
      return failed(1, `it starts with <${root?.name}>, not <testsuites> or <testsuite>`);
    return { ok: true, value: casesIn(root, [], undefined) };
  } catch (error) {
    if (error instanceof XmlError) return failed(error.line, error.message.replace(/ \(line .*/s, ''));
    throw error;
  }
}
