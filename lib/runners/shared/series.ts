import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { append } from '../../base/collections.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, ReportedTest, SeriesReport, TrialReport } from '../runner.ts';
import { readJsonLines } from './trace.ts';
import type { Trial } from './trial.ts';

// A runner that stays alive finds its trials in `series.json`, and appends to `series.jsonl` as it goes.

/** `trial` is a place in that list. One may run in several parts, as under each of a runner's projects. */
export interface SeriesLine {
  readonly trial: number;
  /** `doubted` takes back what was or will be said of it. */
  readonly state: 'began' | 'part' | 'ended' | 'hung' | 'doubted';
  readonly tests?: readonly ReportedTest[] | undefined;
  readonly seconds?: number | undefined;
}

/** Starts a runner, and again for the rest whenever a trial ends its process. */
export async function runSeries(
  { scratch }: Batch,
  trials: readonly Trial[],
  start: (files: string[], env: Record<string, string>) => Promise<ProgramResult>,
): Promise<SeriesReport> {
  const reports = new Map<Trial, TrialReport>();
  const [order, path] = [join(scratch, 'series.json'), join(scratch, 'series.jsonl')];
  for (let open = trials; open.length > 0; ) {
    const files = [...new Set(open.map(({ file }) => file))];
    writeFileSync(order, JSON.stringify(open));
    writeFileSync(join(scratch, 'part.json'), JSON.stringify(files));
    for (const each of [path, ...open.map(({ events }) => events)]) rmSync(each, { force: true });
    await start(files, { TROTH_SERIES: order });
    const lines = readJsonLines<SeriesLine>(path);
    const told = new Map<Trial, SeriesLine[]>();
    for (const line of lines) append(told, open[line.trial] as Trial, line);
    const settled = new Set<Trial>();
    for (const [trial, own] of told) {
      const has = (state: SeriesLine['state']): boolean => own.some((line) => line.state === state);
      const seconds = own.reduce((sum, line) => sum + (line.seconds ?? 0), 0);
      if (own.at(-1)?.state !== 'part') settled.add(trial);
      if (has('doubted')) continue;
      if (has('hung')) reports.set(trial, { end: 'hung', seconds });
      else if (has('ended')) reports.set(trial, { tests: own.flatMap(({ tests = [] }) => tests), seconds });
    }
    open = settled.size > 0 ? open.filter((trial) => !settled.has(trial)) : [];
  }
  return reports;
}
