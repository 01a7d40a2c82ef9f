import { groupBy } from '../base/collections.ts';
import type { Verdict } from '../base/finding.ts';
import { marginOf, nearChanges } from '../base/output/excerpt.ts';
import { sentence } from '../base/output/findings.ts';
import { inLine } from '../base/output/terminal.ts';
import { count, fileLine, firstLines, lines, sample } from '../base/output/words.ts';
import type { GuaranteeChange } from '../guarantees/changes.ts';
import type { Excerpt } from '../guarantees/compare.ts';
import { isUnspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { gravestFirst } from './intent-findings.ts';
import { fateOf, isFileGone } from './record-names.ts';

/** One edit as a reviewer is shown it: in a record, in the summary of a pull request, or on the review page. */
export interface Edit {
  /** The gravest among its tests, with the evidence for that one. */
  readonly verdict: Verdict;
  readonly evidence: string;
  /** The one test concerned, or how many there are and the first few. */
  readonly subject: string;
  readonly file: string;
  readonly line: number | undefined;
  readonly changes: readonly GuaranteeChange[];
  /** Empty where the edit is not in guarded text, as one to the harness. */
  readonly before: readonly Excerpt[];
  readonly after: readonly Excerpt[];
  /** The changed lines, with a few around each. */
  readonly diff: readonly string[];
}

const CONTEXT_LINES = 3;
/** What a changed line means often lies further up, so a test of up to this length is shown whole. */
const WHOLE_LINES = 40;
const MAX_NAMED_TESTS = 3;

export const nameOfTest = ({ behavior }: GuaranteeChange): string =>
  isUnspecified(behavior) ? (behavior.test?.fragment ?? behavior.title) : `${behavior.id} ${behavior.title}`;

function dedented({ lines }: Excerpt): string[] {
  const indent = marginOf(lines);
  return lines.map((line) => line.slice(indent));
}

/** The first line stays, since it says which test or helper this is. */
function aroundChanges(marked: readonly string[]): string[] {
  const near = nearChanges(marked, CONTEXT_LINES);
  if (!near.includes(true)) return [];
  const kept = near.map((isNear, at) => at === 0 || marked.length <= WHOLE_LINES || isNear);
  return marked.flatMap((line, at) => {
    const isLoneGap = kept[at - 1] && kept[at + 1] !== false;
    return kept[at] || isLoneGap ? line.trimEnd() : kept[at - 1] ? '  …' : [];
  });
}

async function shown(project: Project, change: GuaranteeChange): Promise<Pick<Edit, 'before' | 'after' | 'diff'>> {
  const { before = [], after = [] } = change.excerpts?.() ?? {};
  const { markedLines } = await project.schemas.patch();
  const own = aroundChanges(markedLines(before.flatMap(dedented), after.flatMap(dedented)));
  const other = own.length === 0 || change.causes ? ((await change.lines?.()) ?? []) : [];
  return { before, after, diff: [...own, ...other] };
}

/** Tests that one helper, one config or one deleted file changed are one edit. The gravest come first. */
export async function editsOf(project: Project, whole: Change, changes: readonly GuaranteeChange[]): Promise<Edit[]> {
  const { head } = whole;
  const all = [];
  for (const change of changes.toSorted(gravestFirst)) all.push({ change, ...(await shown(project, change)) });
  const causes = groupBy(all, ({ change, diff }) =>
    JSON.stringify([change.file, isFileGone(change, head.files) || [change.line, diff.length ? diff : change.message]]),
  );
  return [...causes.values()].map((group): Edit => {
    const { change: first, ...text } = group[0] as (typeof group)[number];
    const names = group.map(({ change }) => nameOfTest(change));
    const isGone = isFileGone(first, head.files);
    return {
      verdict: first.verdict,
      evidence: isGone ? fateOf(first.file, whole) : first.evidence,
      subject: names.length > 1 ? `${count(names.length, 'test')}: ${sample(names, MAX_NAMED_TESTS)}` : names.join(),
      file: first.file,
      line: isGone ? undefined : first.line,
      changes: group.map(({ change }) => change),
      ...text,
      ...(isGone && { before: group.flatMap(({ before }) => before), diff: group.flatMap(({ diff }) => diff) }),
    };
  });
}

/** At most `most` lines of the diff are shown, each cut at `length`. */
interface Layout {
  readonly most: number;
  readonly length: number;
  wording(evidence: string): string;
}

const FOR_A_PERSON: Layout = { most: 60, length: 200, wording: sentence };

export function formatEdit(edit: Edit, { most, length, wording }: Layout = FOR_A_PERSON): string {
  return lines(
    `✗ ${edit.verdict}  ${inLine(edit.subject)}  ${fileLine(edit)}`,
    [wording(edit.evidence), ...firstLines(edit.diff, most, length)].map((line) => `  ${line}`),
  );
}
