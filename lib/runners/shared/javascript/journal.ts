import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../../base/collections.ts';
import { extensionOf } from '../../../base/paths.ts';
import { isOutlined, languageOf } from '../../../languages/languages.ts';
import { fitsTitle } from '../../../languages/locator.ts';
import { outliner } from '../../../languages/outlines.ts';
import type { ProgramResult } from '../../../repo/project.ts';
import { decode } from '../../../repo/snapshot.ts';
import { testCases, type Unit } from '../../../syntax/outline.ts';
import type { Batch, Report, ReportedTest } from '../../runner.ts';
import { noReport, outputOf } from '../reports.ts';
import { readJsonLines } from '../trace.ts';

// A reporter writes what it learns at once, to `journal.jsonl`, so that a process that dies leaves a true account.

export interface Entry extends ReportedTest {
  /** It is no test, and gives its outcome to each written test within `titles` that has none of its own. */
  readonly forTheRest?: true;
}

/** A later line replaces an earlier one with the same id, and one with no entry takes it back. */
export interface JournalLine {
  readonly id?: string | undefined;
  readonly entry?: Entry | undefined;
}

const LAST_WORDS = 3000;

async function writtenRest(
  { project }: Batch,
  tests: readonly ReportedTest[],
  { file, titles: suites, outcome }: Entry,
): Promise<ReportedTest[]> {
  const language = isOutlined(file) && languageOf(file);
  const outline =
    language && existsSync(file) && (await outliner(project, language))(decode(readFileSync(file)), extensionOf(file));
  const isWithin = (chain: readonly Unit[], titles: readonly string[]): boolean =>
    titles.every((title, at) => at < chain.length && fitsTitle(chain[at] as Unit, title));
  const reported = tests.filter(({ around }) => !around);
  return (outline ? testCases(outline) : [])
    .filter(({ chain }) => isWithin(chain, suites))
    .filter(({ chain }) => !reported.some(({ titles }) => titles.length === chain.length && isWithin(chain, titles)))
    .map(({ titles }) => ({ file, titles: [...suites, ...titles.slice(suites.length)], outcome }));
}

async function readJournal(batch: Batch, path: string, result: ProgramResult): Promise<ReportedTest[]> {
  const latest = new Map(readJsonLines<JournalLine>(path).map(({ id, entry }, line) => [id ?? line, entry]));
  const entries = [...latest.values()].flatMap((entry) => entry ?? []);
  const ending = outputOf(result).slice(-LAST_WORDS) || 'It ended before its tests did.';
  const told = entries
    .filter(({ forTheRest }) => !forTheRest)
    .map((test) => (test.around && test.message === undefined ? { ...test, message: ending } : test));
  const byFile = groupBy(told, ({ file }) => file);
  const tests = [...told];
  for (const entry of entries.filter(({ forTheRest }) => forTheRest)) {
    const rest = await writtenRest(batch, byFile.get(entry.file) ?? [], entry);
    byFile.set(entry.file, [...(byFile.get(entry.file) ?? []), ...rest]);
    tests.push(...rest);
  }
  return tests;
}

export interface JournalRun {
  readonly name: string;
  /** The files of each process. */
  readonly parts: readonly (readonly string[])[];
  start(files: readonly string[]): Promise<ProgramResult>;
  /** For a runner that ended before its reporter began. */
  withoutJournal?(name: string, batch: Batch, result: ProgramResult): Report;
}

/** Starts a runner once for each part of a batch, and reads what its reporter wrote. */
export async function runWithJournal(
  batch: Batch,
  { name, parts, start, withoutJournal }: JournalRun,
): Promise<Report> {
  const path = join(batch.scratch, 'journal.jsonl');
  let tests: readonly ReportedTest[] = [];
  for (const files of parts) {
    rmSync(path, { force: true });
    writeFileSync(join(batch.scratch, 'part.json'), JSON.stringify(files));
    const result = await start(files);
    const report =
      result.outcome === 'exited' && existsSync(path)
        ? await readJournal(batch, path, result)
        : (withoutJournal?.(name, { ...batch, files }, result) ?? noReport(name, result));
    if ('failure' in report) return report;
    tests = [...tests, ...report];
  }
  return tests;
}
