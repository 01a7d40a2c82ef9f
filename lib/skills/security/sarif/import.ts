import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Run } from '../../../../schemas/sarif.ts';
import { groupBy } from '../../../base/collections.ts';
import { TrothError } from '../../../base/errors.ts';
import { count } from '../../../base/output/words.ts';
import { openSources } from '../../../findings/line-anchor.ts';
import { requireParsed } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { decode } from '../../../repo/snapshot.ts';
import type { Followed } from '../follow.ts';
import { recordSurvey } from '../record-survey.ts';
import { describeTally } from '../report.ts';
import type { ScanResult } from '../scan.ts';
import { placeFault, type Sighting, settle } from '../sighting.ts';
import { mapPaths, scannerPath } from './locations.ts';
import { isProblem, rulesOf, sourceOf, toSighting } from './results.ts';

const MAX_BYTES = 200_000_000;

interface ImportOptions {
  readonly file: string;
  readonly date: string;
  readonly dryRun: boolean;
  /** The scanner saw only part of the project, so nothing closes. */
  readonly partial: boolean;
}

async function readRuns(project: Project, file: string): Promise<readonly Run[]> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new TrothError(`${file} is not a file`);
  if (stats.size > MAX_BYTES) throw new TrothError(`${file} is larger than 200 MB`);
  const runs = requireParsed(file, (await project.schemas.sarif()).parse(decode(readFileSync(file))));
  if (runs.length === 0) throw new TrothError(`${file} holds no run, so it says nothing about the code`);
  if (runs.some((run) => run.tool.driver.name === 'troth'))
    throw new TrothError(`${file} was written by troth; importing it would double its findings`);
  return runs;
}

/** In SARIF, no list of results means that the tool failed; an empty one means that it found nothing. */
const hasFailed = (run: Run): boolean =>
  !run.results || !!run.invocations?.some((each) => each.executionSuccessful === false);

/** Some tools list every rule that they ran, and others only those that fired. Only the former can rule a rule out. */
function ruleFilter(runs: readonly Run[], sightings: readonly Sighting[]): (rule: string | undefined) => boolean {
  const listed = new Set(runs.flatMap(rulesOf).map((rule) => rule.id));
  const fired = new Set<string | null | undefined>(sightings.map((sighting) => sighting.rule));
  return [...listed].every((id) => fired.has(id)) ? () => true : (rule) => listed.has(rule);
}

/** Takes a scanner's results into the ledger, and closes those of its earlier results that it no longer has. */
export async function importSarif(
  project: Project,
  { file, date, dryRun, partial }: ImportOptions,
): Promise<ScanResult> {
  const runs = await readRuns(project, file);
  const sources = openSources(await project.workTree());
  const results = runs.flatMap((run) =>
    (run.results ?? []).map((result) => ({ run, result, path: scannerPath(run, result) })),
  );
  const scanned = results.map((each) => each.path);
  const paths = mapPaths(project, sources.snapshot, scanned);
  const all = results.map(({ run, result, path }) => toSighting(run, result, path, paths.toProject(path)));
  const problems = all.filter((_, index) => isProblem(results[index]?.result ?? {}));
  const keyOf = (each: Sighting): string =>
    JSON.stringify([each.source, each.rule, each.file, each.line, each.description]);
  const distinct = [...groupBy(problems, keyOf).values()].map(
    (group) => group.find((each) => !each.claim) ?? (group[0] as Sighting),
  );
  const sightings = await settle(project, sources, distinct);

  const bySource = groupBy(runs, sourceOf);
  const speaksFor = new Map(
    [...bySource].map(([source, group]) => [source, !group.some(hasFailed) && ruleFilter(group, all)]),
  );
  const absence = ({ now }: Followed): string | undefined => {
    const ran = speaksFor.get(now.source);
    return !partial && ran && ran(now.rule) ? 'its scanner no longer reports it' : undefined;
  };
  const astray = sightings.filter((sighting) => placeFault(sources, sighting)).length;
  const leftOut = all.length - distinct.length;
  const notes = [...paths.notes];
  if (astray > 0) notes.push(`${count(astray, 'result')} with no such file or line in this project, kept for review`);
  if (leftOut > 0) notes.push(`left out as passed, absent or repeated: ${count(leftOut, 'result')}`);
  const missing = runs
    .filter(hasFailed)
    .map((run) => `${run.tool.driver.name} did not finish, so none of its findings was closed`);
  const tools = [...new Set(runs.map((run) => run.tool.driver.name))].join(', ');
  const fact = `Imported ${count(sightings.length, 'result')} of ${tools} from ${basename(file)}.`;
  const run = { date, dryRun, missing, notes, facts: [fact], dropped: [], advances: false, isRoutine: false };
  const recorded = await recordSurvey(project, sources, { sightings, absence }, run);
  return {
    ...recorded,
    status: missing.length > 0 ? 'unverified' : 'complete',
    summary: `${fact} Findings: ${describeTally(recorded.findings)}.`,
    files: new Set(sightings.flatMap((sighting) => sighting.file || [])).size,
    dropped: [],
    missing,
    notes,
  };
}
