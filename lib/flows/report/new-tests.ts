import { sortedUnique } from '../../base/collections.ts';
import type { Edit } from '../../gates/edits.ts';
import type { IntentJudgment } from '../../gates/intent.ts';
import { locatorFor } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { testCases } from '../../syntax/outline.ts';
import type { Excerpts } from './excerpts.ts';
import type { ReportDiff, Row } from './report-data.ts';

/** The new tests of the files from which some edits remove a test. Only a person can tell whether one takes its place. */
export async function newTestsBeside(
  project: Project,
  { change: { base, head }, intent }: { readonly change: Change; readonly intent: IntentJudgment },
  edits: readonly Edit[],
  excerpts: Excerpts,
): Promise<ReportDiff[]> {
  const files = sortedUnique(
    edits.flatMap(({ verdict, file }) => (verdict === 'removed' && head.files.has(file) ? file : [])),
  );
  const before = await readOutlines(project, base, files);
  const followed = new Set([...intent.changes, ...intent.free].flatMap(({ successor }) => successor?.locator ?? []));
  return [...(await readOutlines(project, head, files))].flatMap(([file, outline]) => {
    const old = before.get(file);
    const known = new Set((old ? testCases(old) : []).map(({ titles }) => titles.join('\0')));
    const lines = new Set(
      testCases(outline)
        .filter((test) => !known.has(test.titles.join('\0')) && !followed.has(locatorFor(file, outline, test) ?? ''))
        .flatMap(({ unit }) => excerpts.linesOf(head, file).slice(unit.line - 1, unit.endLine)),
    );
    return lines.size > 0
      ? excerpts.fitted(
          file,
          [...lines].map(({ number, shown }): Row => ['+', 0, number, shown]),
        )
      : [];
  });
}
