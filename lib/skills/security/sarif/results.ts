import { stripVTControlCharacters } from 'node:util';
import type { Result, Rule, Run } from '../../../../schemas/sarif.ts';
import { type Category, type Severity, severityOfScore } from '../../../base/vocabulary/security.ts';
import { type Claim, placeOf, type Sighting } from '../sighting.ts';

const BY_LEVEL = { error: 'high', warning: 'medium', note: 'low', none: 'info' } as const;

/** The commonest weaknesses of each category, by CWE number. */
const WEAKNESSES: readonly [Category, readonly number[]][] = [
  ['secrets', [259, 312, 321, 522, 532, 798]],
  ['injection', [74, 77, 78, 79, 89, 90, 94, 95, 96, 502, 611, 917, 943, 1336]],
  ['file', [22, 23, 73, 377, 434]],
  ['auth', [284, 285, 287, 306, 347, 384, 639, 862, 863]],
  ['api', [20, 352, 601, 770, 915, 918]],
  ['config', [16, 250, 295, 319, 489, 614, 732, 942, 1004]],
];

/** Runs of one tool in different categories, such as CodeQL's languages, do not speak for each other. */
export function sourceOf({ tool, automationDetails }: Run): string {
  const category = automationDetails?.id?.replace(/\/?[^/]*$/, '').replace(/^\//, '');
  return `sarif:${tool.driver.name.trim().toLowerCase()}${category ? `/${category}` : ''}`;
}

export function rulesOf({ tool }: Run): Rule[] {
  return [tool.driver, ...(tool.extensions ?? [])].flatMap((component) => component.rules ?? []);
}

function ruleOf(run: Run, { rule, ruleId, ruleIndex }: Result): Rule | undefined {
  const { index, name } = rule?.toolComponent ?? {};
  const extension = run.tool.extensions?.find((each, at) => at === index || (name && each.name === name));
  const indexed = (extension ?? run.tool.driver).rules?.[rule?.index ?? ruleIndex ?? -1];
  const id = ruleId ?? rule?.id;
  // An id may go on past its rule's: `CA5350/md5`.
  const isNamed = (each: Rule | undefined): boolean => !id || id === each?.id || id.startsWith(`${each?.id}/`);
  if (indexed && isNamed(indexed)) return indexed;
  return id ? (rulesOf(run).find((each) => each.id === id) ?? rulesOf(run).find(isNamed)) : undefined;
}

function messageOf(run: Run, rule: Rule | undefined, { message }: Result): string {
  const id = message?.id ?? '';
  const template = message?.text ?? (rule?.messageStrings?.[id] ?? run.tool.driver.globalMessageStrings?.[id])?.text;
  return (template ?? '')
    .replace(/\{\{|\}\}|\{(\d+)\}/g, (match, at) => (at ? (message?.arguments?.[at] ?? match) : match.slice(1)))
    .replace(/\[((?:\\.|[^\\[\]])*)\]\(\d+\)/g, '$1')
    .replace(/\\([[\]])/g, '$1');
}

/** By GitHub's bands where there is a score, and otherwise by level. */
function severityOf(rule: Rule | undefined, { kind, level, properties }: Result): Severity {
  const score = Number(
    String(properties?.['security-severity'] ?? rule?.properties?.['security-severity']).replace(',', '.'),
  );
  if (score > 0) return severityOfScore(score);
  const usual = (kind || 'fail') === 'fail' ? rule?.defaultConfiguration?.level : 'none';
  return BY_LEVEL[level ?? usual ?? 'warning'];
}

function categoryOf(run: Run, rule: Rule | undefined): Category | undefined {
  const tags = [rule?.properties?.tags].flat().join(' ');
  if (/gitleaks|trufflehog|secret/i.test(run.tool.driver.name) || /\bsecrets?\b/i.test(tags)) return 'secrets';
  const numbers = [...tags.matchAll(/\bcwe-(\d+)/gi)].map((match) => Number(match[1]));
  return WEAKNESSES.find(([, members]) => members.some((member) => numbers.includes(member)))?.[0];
}

/** A suppression that is under review or rejected is none. Early drafts of the standard call its status `state`. */
function claimOf({ suppressions }: Result): Claim | undefined {
  const accepted = suppressions?.find(({ status, state }) => (status ?? state ?? 'accepted') === 'accepted');
  return accepted && { by: 'scanner', reason: accepted.justification?.trim() || 'suppressed in the scanner' };
}

const HARMLESS_KINDS = ['pass', 'notapplicable', 'informational'];

/** A kind that troth does not know counts as a problem. */
export function isProblem({ kind, baselineState }: Result): boolean {
  return !HARMLESS_KINDS.includes(kind ?? 'fail') && baselineState !== 'absent';
}

/** `path` is as the scanner saw it, and `file` its project path if it has one. */
export function toSighting(run: Run, result: Result, path: string, file: string | undefined): Sighting {
  const rule = ruleOf(run, result);
  const id = (rule?.id ?? result.ruleId ?? result.rule?.id)?.trim() || 'unnamed';
  const category = categoryOf(run, rule);
  const region = result.locations?.[0]?.physicalLocation?.region;
  const secret = category === 'secrets' && region?.snippet?.text?.trim();
  const said = messageOf(run, rule, result);
  const description = secret ? said.replaceAll(secret, '[redacted]') : said;
  const heading = rule?.shortDescription?.text?.trim();
  // Semgrep's heading only repeats the rule's id.
  const firstSentence = stripVTControlCharacters(description)
    .trim()
    .split(/(?<=\.)\s|\n/)[0];
  const start = region?.startLine ?? 0;
  const line = Number.isSafeInteger(start) && start > 0 ? start : undefined;
  return {
    source: sourceOf(run),
    rule: id,
    category,
    title: heading && !heading.endsWith(id) ? heading : firstSentence || id,
    severity: severityOf(rule, result),
    file: file ?? '',
    line: file ? line : undefined,
    description: path && !file ? `${description} (in ${placeOf({ file: path, line })})` : description,
    claim: claimOf(result),
  };
}
