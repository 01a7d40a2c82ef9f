import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { append } from '../../base/collections.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, ReportedTest, SeriesReport, TrialReport } from '../runner.ts';
import { isDone, post } from './mailbox.ts';
import { readJsonLines } from './trace.ts';
import type { Trial } from './trial.ts';

// A runner finds its trials in the mailbox `series.json`, and appends to `series.jsonl` as it goes. Then it ends, or
// waits for the next series.

export type Listed = Trial & { readonly place: number };

/** `trial` is a place in that list. One may run in several parts, as under each of a runner's projects. */
export interface SeriesLine {
  readonly trial: number;
  /** `doubted` takes back what was or will be said of it. */
  readonly state: 'began' | 'part' | 'ended' | 'hung' | 'doubted';
  readonly tests?: readonly ReportedTest[] | undefined;
  readonly seconds?: number | undefined;
}

/** The runners that wait for another series, each with the files that it was started for. */
const waiting = new WeakMap<Batch, { readonly run: Promise<ProgramResult>; readonly files: readonly string[] }>();

const orderIn = ({ scratch }: Batch): string => join(scratch, 'series.json');

/** Lets the runner of a batch end, if it still waits. */
export async function dismiss(batch: Batch): Promise<void> {
  const runner = waiting.get(batch);
  waiting.delete(batch);
  if (runner) post(orderIn(batch), null);
  await runner?.run;
}

/**
 * Starts a runner unless one waits, and again for the rest whenever a trial ends its process. One that `loadsAny` can
 * run files that it was not started for.
 */
export async function runSeries(
  batch: Batch,
  trials: readonly Trial[],
  start: (files: string[], env: Record<string, string>) => Promise<ProgramResult>,
  loadsAny = false,
): Promise<SeriesReport> {
  const reports = new Map<Trial, TrialReport>();
  const [order, path] = [orderIn(batch), `${orderIn(batch)}l`];
  for (let open = trials; open.length > 0; ) {
    const files = [...new Set(open.map(({ file }) => file))];
    if (!loadsAny && files.some((file) => !waiting.get(batch)?.files.includes(file))) await dismiss(batch);
    writeFileSync(join(batch.scratch, 'part.json'), JSON.stringify(files));
    for (const each of [path, ...open.map(({ events }) => events)]) rmSync(each, { force: true });
    post(
      order,
      open.map((trial, place): Listed => ({ ...trial, place })),
    );
    const runner = waiting.get(batch) ?? { run: start(files, { TROTH_SERIES: order }), files };
    waiting.set(batch, runner);
    if (!(await isDone(order, runner.run))) await dismiss(batch);
    const told = new Map<Trial, SeriesLine[]>();
    for (const line of readJsonLines<SeriesLine>(path)) append(told, open[line.trial] as Trial, line);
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
