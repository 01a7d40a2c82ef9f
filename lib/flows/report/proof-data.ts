import { compareText, groupBy, memoize } from '../../base/collections.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { rankOf } from '../../runs/mutants/mutants.ts';
import type { StoredStrength } from '../../runs/mutants/stored-strengths.ts';
import { outlinedText } from '../../runs/source-trees.ts';
import { mutatedLines } from '../prove/format.ts';
import { spelled } from '../prove/scope.ts';
import { type Survivor, storedSurvivors } from '../prove/stored-survivors.ts';
import type { Excerpts, Line } from './excerpts.ts';
import type { ReportProof, ReportStrength, ReportSurvivor, Row } from './report-data.ts';

const MAX_SURVIVORS = 1000;
const CONTEXT_LINES = 2;
/** Of a mutant that takes out a long block, so many lines are shown at each end. */
const END_LINES = 3;

export type StrengthOf = (behavior: Behavior) => ReportStrength | undefined;

/** A behavior that names several tests, as a whole file does, can fail if any of them can. */
export async function strengthFinder(
  project: Project,
  snapshot: Snapshot,
  stored: readonly StoredStrength[],
  specified: readonly Behavior[],
): Promise<StrengthOf> {
  const [byLocator, byFile] = [groupBy(stored, ({ locator }) => locator), groupBy(stored, ({ file }) => file)];
  const byId = new Map<string, readonly StoredStrength[] | undefined>();
  for (const { id, test } of specified) {
    if (!test || !byFile.has(test.file)) continue;
    const locators = await spelled(project, snapshot, test);
    byId.set(id, locators ? locators.flatMap((locator) => byLocator.get(locator) ?? []) : byFile.get(test.file));
  }
  return ({ id, locator = '' }) => {
    const own = byId.get(id) ?? byLocator.get(locator) ?? [];
    const [best] = ['proved', 'unknown', 'hollow'].flatMap(
      (wanted) => own.find(({ strength }) => strength === wanted) ?? [],
    );
    return best && { strength: best.strength, reason: best.reason };
  };
}

function whyOf({ isReached, isWhole }: Survivor): string {
  if (isWhole) return isReached ? 'No test notices this' : 'No test runs this';
  return `None of the tests that were proved ${isReached ? 'notices' : 'runs'} this`;
}

function rowsOf({ mutant }: Survivor, text: string, lines: readonly Line[]): Row[] {
  const { old, now } = mutatedLines(text, mutant);
  const [start, end] = [mutant.line - 1, mutant.line - 1 + old.length];
  const own = lines.slice(start, end);
  const context = ({ number, shown }: Line): Row => [' ', number, number, shown];
  // A mutant may cut a secret into pieces that no rule knows.
  const mutated = own.every(({ raw, shown }) => raw === shown) ? now : '[redacted]';
  const indent = /^\s*/.exec(own[0]?.shown ?? '')?.[0];
  return [
    ...lines.slice(Math.max(0, start - CONTEXT_LINES), start).map(context),
    ...own
      .filter((_, at) => at < END_LINES || at >= own.length - END_LINES)
      .map(({ number, shown }): Row => ['-', number, 0, shown]),
    ...(mutated === '' ? [] : [['+', 0, mutant.line, indent + mutated] as const]),
    ...lines.slice(end, end + CONTEXT_LINES).map(context),
  ];
}

export async function proofData(
  project: Project,
  snapshot: Snapshot,
  strengths: readonly StoredStrength[],
  excerpts: Excerpts,
): Promise<ReportProof> {
  const byPlace = ({ mutant: a }: Survivor, { mutant: b }: Survivor): number =>
    compareText(a.file, b.file) || a.line - b.line || a.ordinal - b.ordinal;
  const all = (await storedSurvivors(project, snapshot)).sort(
    (a, b) => Number(b.isReached) - Number(a.isReached) || rankOf(a.mutant) - rankOf(b.mutant) || byPlace(a, b),
  );
  const textOf = memoize((file: string) => outlinedText(snapshot, file));
  const survivors = all
    .slice(0, MAX_SURVIVORS)
    .sort(byPlace)
    .map((survivor): ReportSurvivor => {
      const { file, line } = survivor.mutant;
      const diff = excerpts.fitted(file, rowsOf(survivor, textOf(file), excerpts.linesOf(snapshot, file)));
      return { line, why: whyOf(survivor), isDated: survivor.isDated, diff };
    });
  const weak = strengths
    .filter(({ strength }) => strength !== 'proved')
    .map(({ locator, strength, reason }) => ({ locator, strength, reason }))
    .sort((a, b) => compareText(a.strength, b.strength) || compareText(a.locator, b.locator));
  return { proved: strengths.length - weak.length, weak, survivors, omitted: all.length - survivors.length };
}
