import { groupBy } from '../../base/collections.ts';
import { describeApproval, signatureOf } from '../../gates/approvals.ts';
import { type Edit, editsOf } from '../../gates/edits.ts';
import type { IntentJudgment } from '../../gates/intent.ts';
import { gravestFirst } from '../../gates/intent-findings.ts';
import type { Loosening } from '../../gates/loosening.ts';
import { knownLocators, locatorFor } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import type { Intent } from '../../records/intents.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { readText } from '../../repo/snapshot.ts';
import { diffOfFiles, type Sides, splitChange } from '../../runs/replay/sides.ts';
import { testCases } from '../../syntax/outline.ts';

/** A record with all that it covers, or all that no record does. */
export interface Entry {
  readonly record: Intent | undefined;
  /** Who signed it, or who it claims agreed. */
  readonly approval: string | undefined;
  readonly edits: readonly Edit[];
  readonly loosened: readonly Loosening[];
}

export interface HarnessEdit {
  readonly file: string;
  readonly diff: readonly string[];
}

/** What a change does to the project's promises. Every diff is made from the files, and none is taken from a record. */
export interface Review {
  /** What is undeclared comes first, then the records by their gravest edit. */
  readonly entries: readonly Entry[];
  readonly sides: Sides;
  readonly harness: readonly HarnessEdit[];
  /** The new tests of each file that lost one, as added lines. One of them may be meant to take its place. */
  readonly newcomers: ReadonlyMap<string, readonly string[]>;
}

/** Edits to what runs the tests: a runner's config, the test script, set-up files. */
export async function harnessEdits(project: Project, sides: Sides): Promise<HarnessEdit[]> {
  const edits: HarnessEdit[] = [];
  for (const file of sides.harness.keys()) edits.push({ file, diff: await diffOfFiles(project, sides, [file]) });
  return edits.filter(({ diff }) => diff.length > 0);
}

async function newcomersOf(
  project: Project,
  { base, head }: Change,
  intent: IntentJudgment | undefined,
): Promise<Review['newcomers']> {
  const { changes = [], free = [] } = intent ?? {};
  const files = new Set(
    changes.flatMap(({ rule, file }) => (rule === 'test-removed' && head.files.has(file) ? file : [])),
  );
  const [before, after] = [await readOutlines(project, base, files), await readOutlines(project, head, files)];
  const known = new Set([
    ...[...changes, ...free].map(({ successor }) => successor?.locator),
    ...[...before].flatMap(([file, outline]) => knownLocators(file, outline)),
  ]);
  const added = [...after].map(([file, outline]) => {
    const lines = (readText(head, file) ?? '').split('\n');
    const fresh = testCases(outline).filter((test) => !known.has(locatorFor(file, outline, test)));
    return [
      file,
      fresh.flatMap(({ unit }) => lines.slice(unit.line - 1, unit.endLine).map((line) => `+ ${line}`.trimEnd())),
    ] as const;
  });
  return new Map(added.filter(([, lines]) => lines.length > 0));
}

export async function reviewOf(
  project: Project,
  change: Change,
  intent: IntentJudgment | undefined,
  loosenings: readonly Loosening[],
): Promise<Review> {
  const changes = groupBy(
    intent?.changes.toSorted(gravestFirst) ?? [],
    (each) => intent?.declared.get(each.behavior.id)?.file,
  );
  const steps = groupBy(loosenings, ({ record }) => record?.file);
  const records = [...(intent?.declared.values() ?? []), ...loosenings.flatMap(({ record }) => record ?? [])];
  const entries: Entry[] = [];
  for (const file of new Set([undefined, ...changes.keys(), ...steps.keys()])) {
    const record = records.find((each) => each.file === file);
    if (changes.has(file) || steps.has(file))
      entries.push({
        record,
        approval: record && describeApproval(record, await signatureOf(project, change, record)),
        edits: await editsOf(project, change, changes.get(file) ?? []),
        loosened: steps.get(file) ?? [],
      });
  }
  const sides = await splitChange(project, change);
  return {
    entries,
    sides,
    harness: await harnessEdits(project, sides),
    newcomers: await newcomersOf(project, change, intent),
  };
}
