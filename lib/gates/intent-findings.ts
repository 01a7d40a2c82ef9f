import { groupBy, once } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { type Finding, VERDICTS } from '../base/finding.ts';
import { redacted } from '../base/output/redaction.ts';
import { inLine } from '../base/output/terminal.ts';
import { count, fileLine, lines, sample, shellWord } from '../base/output/words.ts';
import { type GuaranteeChange, isLeftOut } from '../guarantees/changes.ts';
import { languageOf } from '../languages/languages.ts';
import { isUnspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { isOwnConfig } from '../runners/shared/harness/files.ts';
import type { Declaration } from './declarations.ts';
import { fateOf, isFileGone, locatorOf, shortNames } from './record-names.ts';

/** From this many findings on, typing their names is a chore. */
const MANY = 3;
/** Longer names than this are given by their place. */
const MAX_NAMES_LENGTH = 100;
const MAX_PROGRESS_LINES = 5;

export const gravestFirst = (a: GuaranteeChange, b: GuaranteeChange): number =>
  VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict);

/** Where a change is shown, which `intent new --test` takes for all the tests shown there. */
export const placeOf = ({ file, line }: GuaranteeChange): string => `${file}:${line ?? 1}`;

export function describeFree(free: readonly GuaranteeChange[]): string | undefined {
  if (free.length === 0) return undefined;
  const kindOf = ({ verdict, rule, renames, behavior, successor = behavior }: GuaranteeChange): string => {
    const isRenamed = rule === 'test-moved' || renames?.size || successor.locator !== behavior.locator;
    return verdict === 'same' && isRenamed ? 'moved or renamed' : verdict;
  };
  const kinds = [...groupBy(free.toSorted(gravestFirst), kindOf)].map(([kind, all]) => `${all.length} ${kind}`);
  return `${count(free.length, 'edit needs', 'edits need')} no record: ${kinds.join(', ')}`;
}

const countsOf = (changes: readonly GuaranteeChange[]): string[] =>
  [...groupBy(changes, ({ verdict }) => verdict)].map(([verdict, all]) => `${all.length} ${verdict}`);

/** Tests may run for minutes, and whoever waits can start on these. */
export async function tellReading(
  project: Project,
  { head }: Change,
  declarations: readonly Declaration[],
  free: readonly GuaranteeChange[],
): Promise<void> {
  const open = declarations.flatMap(({ change, record }) => (record ? [] : change)).sort(gravestFirst);
  const causes = [...groupBy(open, (each) => (isFileGone(each, head.files) ? each.file : placeOf(each))).values()];
  const counts = [
    ...countsOf(open),
    declarations.length > open.length && `${declarations.length - open.length} declared`,
    free.length > 0 && `${free.length} free`,
  ];
  const shown = causes.slice(0, MAX_PROGRESS_LINES).map((group) => {
    const first = group[0] as GuaranteeChange;
    const subject = group.length > 1 ? count(group.length, 'test') : inLine(first.behavior.title);
    return `  ${first.verdict}  ${subject}  ${fileLine(first)}${first.verdict === 'unknown' ? '  (until its tests have run)' : ''}`;
  });
  const heading = `troth: read ${count(declarations.length + free.length, 'edit')} to tests: ${counts.filter(Boolean).join(', ')}`;
  project.progress(await redacted(project.schemas, lines(heading, shown)), shown);
}

function namesFor(group: readonly GuaranteeChange[], all: readonly GuaranteeChange[], { head }: Change): string {
  const members = new Set(group);
  const isTest = ({ behavior }: GuaranteeChange): boolean => isUnspecified(behavior);
  const ids = group.filter((each) => !isTest(each)).map(({ behavior }) => behavior.id);
  const others = once(() => all.filter((each) => isTest(each) && !members.has(each)));
  const tests = shortNames(group.filter(isTest), head.files, others).map(shellWord);
  const spelled = [ids.length > 0 && ['--behavior', ...ids], tests.length > 0 && ['--test', ...tests]]
    .flatMap((words) => words || [])
    .join(' ');
  const places = [...new Set(group.map(placeOf))].map(shellWord);
  const isAll = group.length === all.length && new Set(group.map(({ file }) => file)).size > MANY;
  if (isAll) return '--changed';
  const byPlace = `--test ${places.join(' ')}`;
  const isHardToType = inLine(spelled) !== spelled || spelled.length > Math.max(MAX_NAMES_LENGTH, byPlace.length);
  return isHardToType ? byPlace : spelled;
}

/** One edit to a config may leave out many files. */
const isUnrunFile = ({ rule, verdict, message, file }: GuaranteeChange): boolean =>
  rule === 'test-left-out' && verdict === 'removed' && message.includes(file);

/** The files of a group, and the edited files in which the reason most likely lies. */
function unrunDetail(group: readonly GuaranteeChange[], { paths }: Change): string[] {
  const files = [...new Set(group.map(({ file }) => file))];
  const configs = [...paths].filter((path) => isOwnConfig(path) || !(languageOf(path) || /\.(md|rst|txt)$/.test(path)));
  return [
    ...(files.length > 1 ? [`Files: ${sample(files, 3)}`] : []),
    ...(configs.length > 0 ? [`Look at what this change does to ${sample(configs, 3)}`] : []),
  ];
}

/** One finding for each accepted behavior, and one for all the other tests that share a cause. */
export async function undeclaredFindings(
  project: Project,
  change: Change,
  undeclared: readonly Declaration[],
): Promise<{ findings: Finding[]; notes: string[] }> {
  const { base, head, tip, isAmend } = change;
  const since = (tip || isAmend) && base.commit ? ` --base ${base.commit.slice(0, 12)}` : '';
  // A record for the work tree would not cover a test that is only partly staged.
  const onDisk = head.kind === 'index' ? await project.workTree() : head;
  const isPartly = undeclared.some(({ change: { file } }) => onDisk.files.get(file) !== head.files.get(file));
  const scope = `${since}${isPartly ? ' --staged' : ''}`;
  const told = [];
  for (const each of undeclared.toSorted((a, b) => gravestFirst(a.change, b.change)))
    told.push({ ...each, detail: await each.change.lines?.() });
  // The diff is part of the cause, so that a test with an edit of its own never hides among those that share a helper.
  const causes = groupBy(told, ({ change: each, detail, outdated, refusal }) =>
    JSON.stringify([
      outdated?.record.id ?? refusal,
      ...(isUnrunFile(each)
        ? [each.message.replace(each.file, '')]
        : [
            each.file,
            isFileGone(each, head.files) || [isLeftOut(each) || each.line, detail?.length ? detail : each.message],
          ]),
    ]),
  );
  const all = undeclared.map((each) => each.change);
  const findings = [...causes].flatMap(([key, group]) => {
    const changes = group.map((each) => each.change);
    const shared = namesFor(changes, all, change);
    const tests = changes.flatMap(({ behavior }) => (isUnspecified(behavior) ? locatorOf(behavior) : []));
    const verdicts = countsOf(changes.filter(({ behavior }) => isUnspecified(behavior)));
    return group.flatMap(({ change: each, outdated, refusal, detail }): Finding[] => {
      const { behavior, rule, verdict, evidence, file, line } = each;
      const isTest = isUnspecified(behavior);
      if (isTest && behavior.id !== tests[0]) return [];
      const why = outdated ? `${outdated.record.id} ${outdated.why}` : (refusal ?? 'no new intent record names it');
      const message = isFileGone(each, head.files) && isTest ? fateOf(file, change) : each.message;
      return [
        {
          gate: 'intent',
          rule,
          ...(isTest ? { tests } : { behavior: behavior.id }),
          test: behavior.locator,
          title: behavior.title,
          verdict,
          evidence: `${isTest && verdicts.length > 1 ? `${verdicts.join(', ')}: ` : ''}${evidence === each.message ? message : evidence}`,
          cause: digest(key).slice(0, 12),
          file,
          line,
          message: `${message}, and ${why}`,
          detail: isUnrunFile(each) ? unrunDetail(changes, change) : detail,
          fix: `If you meant it:  troth intent new ${shared}${scope} --rationale "…"`,
        },
      ];
    });
  });
  const offer = `One record can declare all ${undeclared.length}:  troth intent new --changed${scope} --rationale "…"`;
  return { findings, notes: findings.length < MANY ? [] : [offer] };
}
