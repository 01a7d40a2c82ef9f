import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { failed, type Parsed } from './parsed.ts';

/** One `<testcase>`. The format has no standard, so only `name` can be counted on. */
export interface JunitCase {
  readonly name: string;
  readonly classname: string;
  /** The names of the `<testsuite>` elements around it, outermost first. */
  readonly suites: readonly string[];
  readonly file: string | undefined;
  readonly outcome: 'passed' | 'failed' | 'skipped';
  readonly message: string | undefined;
}

/** XML forbids control characters, but runners copy the colour codes of a test's output into their reports. */
const CONTROL = /[^\P{Cc}\t\n\r]|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));/giu;
const NOT_RUN = /^(skip|notrun|disabled|pending|todo|ignored)/i;

const childrenOf = (element: XmlElement): XmlElement[] => element.children.filter((node) => node instanceof XmlElement);

function caseOf(element: XmlElement, suites: readonly string[], file: string | undefined): JunitCase {
  const { name = '', classname = '', status = '', result = '' } = element.attributes;
  const children = childrenOf(element);
  const problem = children.find((child) => child.name === 'failure' || child.name === 'error');
  const isSkipped = children.some((child) => child.name === 'skipped') || NOT_RUN.test(status) || NOT_RUN.test(result);
  const about = { name, classname, suites, file: element.attributes.file ?? file };
  if (problem || /^(fail|error)/i.test(status))
    return { ...about, outcome: 'failed', message: problem?.attributes.message || problem?.text.trim() };
  return { ...about, outcome: isSkipped ? 'skipped' : 'passed', message: undefined };
}

function casesIn(element: XmlElement, suites: readonly string[], file: string | undefined): JunitCase[] {
  if (element.name === 'testcase') return [caseOf(element, suites, file)];
  const inner = element.name === 'testsuite' ? [...suites, element.attributes.name ?? ''] : suites;
  const children = childrenOf(element);
  // Under cypress, only an empty first suite names the file of the suites after it.
  const named = children.filter((child) => child.attributes.file);
  const shared = named.length === 1 && named[0]?.attributes.name === 'Root Suite' ? named[0].attributes.file : file;
  return children.flatMap((child) => casesIn(child, inner, element.attributes.file ?? shared));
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
