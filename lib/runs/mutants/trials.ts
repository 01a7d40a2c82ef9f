import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Settings } from '../../../schemas/settings.ts';
import { sortedUnique } from '../../base/collections.ts';
import type { ReportedTest, RunnerFailure, TrialReport, Trials } from '../../runners/runner.ts';
import { readJsonLines } from '../../runners/shared/trace.ts';
import type { Trial, TrialEvent } from '../../runners/shared/trial.ts';
import { trueReport } from '../true-report.ts';
import { withBatch, withStayingBatch } from './batches.ts';
import type { Lane } from './lanes.ts';
import type { Target } from './targets.ts';

/** A trial before it has a place to run. The path of `written` is a project's. */
export interface Order extends Omit<Trial, 'file' | 'path' | 'events' | 'own' | 'since'> {
  readonly target: Target;
}

export type Ran = (TrialReport | RunnerFailure) & { readonly events: readonly TrialEvent[] };

function planned(
  { root, folder, since, isAlone }: Lane,
  { target, written, ...order }: Order,
  name: string | number,
): Trial {
  const plan = { ...order, own: dirname(folder), since, isAlone };
  const [path, events] = [join(folder, `${name}.json`), join(folder, `${name}.jsonl`)];
  writeFileSync(path, JSON.stringify({ ...plan, events }));
  rmSync(events, { force: true });
  return {
    ...plan,
    file: join(root, target.file),
    path,
    events,
    written: written && { ...written, file: join(root, written.file) },
  };
}

/** The orders must share a runner and a folder. Those that the runner does not vouch for are left out. */
export async function inSeries(
  lane: Lane,
  settings: Settings,
  orders: readonly Order[],
  isolated = false,
): Promise<Map<Order, Ran>> {
  const targets = [...new Set(orders.map(({ target }) => target))];
  const { adapter } = targets[0] as Target;
  const trials = orders.map((order, index) => planned(lane, { ...order, isolated }, index));
  const seconds = trials.reduce((sum, trial) => sum + trial.seconds, 60);
  const own = (await adapter.trials?.()) as Trials;
  const withOne = own.stays ? withStayingBatch : withBatch;
  const reports = await withOne(lane, settings, targets, { seconds }, (batch) => own.series(batch, trials, adapter));
  return new Map(
    trials.flatMap((trial, index) => {
      const report = reports.get(trial);
      return report ? [[orders[index] as Order, { ...report, events: readJsonLines<TrialEvent>(trial.events) }]] : [];
    }),
  );
}

/**
 * One run of the runner, for orders that differ only in their files. If that stops at a failure, the files that it
 * says nothing of are left out.
 */
export async function inOneRun(lane: Lane, settings: Settings, orders: readonly Order[]): Promise<Map<Order, Ran>> {
  const [first, targets] = [orders[0] as Order, orders.map(({ target }) => target)];
  const limits = {
    seconds: orders.reduce((sum, { seconds }) => sum + seconds, 0),
    limit: Math.max(...orders.map(({ limit }) => limit)),
    limits: orders.length === 1 ? first.limits : undefined,
  };
  const trial = planned(lane, { ...first, ...limits }, 'alone');
  const since = performance.now();
  const told = await withBatch<RunnerFailure | { end: 'hung' } | { tests: ReportedTest[] }>(
    lane,
    settings,
    targets,
    trial,
    async (batch, { endings }) => {
      const report = await first.target.adapter.run(batch);
      if ([...endings.values()].some(({ outcome }) => outcome === 'timed-out')) return { end: 'hung' } as const;
      return 'failure' in report ? report : { tests: trueReport(first.target.adapter.name, report, endings) };
    },
  );
  const about = {
    seconds: (performance.now() - since) / 1000 / orders.length,
    events: readJsonLines<TrialEvent>(trial.events),
  };
  if (!('tests' in told)) return new Map([[first, { ...told, ...about }]]);
  const testsOf = ({ file }: Target): ReportedTest[] =>
    told.tests.filter((test) => test.file === join(lane.root, file));
  const red = sortedUnique(told.tests.flatMap(({ file, outcome }) => (outcome === 'failed' ? file : [])));
  const known = orders.filter(
    ({ target }) => !first.bail || red.length === 0 || red.includes(join(lane.root, target.file)),
  );
  return new Map(known.map((order) => [order, { ...about, tests: testsOf(order.target) }]));
}
