import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../../schemas/settings.ts';
import { groupBy, inGroups } from '../../base/collections.ts';
import { PORT_TAKEN } from '../../runners/shared/trial.ts';
import { type Lane, type Lanes, takeTurns } from './lanes.ts';
import { runnerOf, type Target } from './targets.ts';
import { inOneRun, inSeries, type Order, type Ran } from './trials.ts';

/** What the scheduler must know of some orders, and what it tells. */
export interface Client {
  /** A guess at the seconds that an order takes in a live runner. */
  costOf(order: Order): number;
  /** Whether it may run in a series at all, and whether its result there can be believed. */
  maySeries(order: Order): boolean;
  believes(order: Order, ran: Ran): boolean;
  /** A run of a whole file with no mutant on, to end its trials in a series. If it fails, they have left something behind. */
  controlFor(target: Target): Order | undefined;
  isFailure(order: Order, ran: Ran): boolean;
  take(order: Order, ran: Ran, wasAlone: boolean): void;
  /** Called whenever a runner has ended. */
  save(): void;
}

/** A series is long enough to be worth its start, and short enough that stopping it loses little. */
const SECONDS = { least: 1.5, most: 25, toIsolate: 0.4 };
const MAX_ORDERS = 400;
/** Another lane has the same port. */
const IS_BUSY = /EADDRINUSE|[aA]ddress already in use/;

const isBusy = (ran: Ran): boolean =>
  'tests' in ran
    ? ran.tests.some(({ message = '' }) => IS_BUSY.test(message))
    : 'failure' in ran && IS_BUSY.test(ran.detail?.join() ?? '');

/** Whether some runs met another lane on a port. Then none of them counts, and the lanes take turns. */
function metAnother(lane: Lane, results: ReadonlyMap<Order, Ran>): boolean {
  const hasMet = !lane.isAlone && (existsSync(join(lane.folder, PORT_TAKEN)) || [...results.values()].some(isBusy));
  if (hasMet) takeTurns();
  return hasMet;
}

function chunksOf({ width }: Lanes, orders: readonly Order[], costOf: Client['costOf']): Order[][] {
  const total = orders.reduce((sum, order) => sum + costOf(order), 0);
  const shares = Math.ceil(total / SECONDS.most / width) * width;
  const limit = Math.max(SECONDS.least, (total / shares) * 1.1);
  return [...groupBy(orders, ({ target }) => runnerOf(target)).values()].flatMap((own) =>
    inGroups([...groupBy(own, ({ target }) => target).values()].flat(), limit, (order) =>
      Math.max(costOf(order), limit / MAX_ORDERS),
    ),
  );
}

/** Runs orders in series where their runner can. What is in doubt there runs isolated, and the rest with a start each. */
export async function schedule(
  lanes: Lanes,
  settings: Settings,
  orders: readonly Order[],
  client: Client,
): Promise<void> {
  const [open, busy] = [new Set(orders), new Set<Order>()];
  const unlessBusy = (lane: Lane, asked: readonly Order[], results: Map<Order, Ran>): Map<Order, Ran> | undefined => {
    if (!metAnother(lane, results)) return results;
    for (const order of asked) if (open.delete(order)) busy.add(order);
    return undefined;
  };
  const take = (order: Order, ran: Ran, wasAlone: boolean): void => {
    open.delete(order);
    client.take(order, ran, wasAlone);
  };
  const live = orders.filter((order) => order.target.adapter.trials && client.maySeries(order));
  await lanes.each(chunksOf(lanes, live, client.costOf), async (chunk, lane) => {
    const byFile = groupBy(chunk, ({ target }) => target);
    const controls = new Map(
      [...byFile].map(([target, own]) => [target, own.length > 1 ? client.controlFor(target) : undefined]),
    );
    const all = [...byFile].flatMap(([target, own]) => [...own, controls.get(target) ?? []].flat());
    const results = unlessBusy(lane, chunk, await inSeries(lane, settings, all));
    if (!results) return;
    for (const [target, own] of byFile) {
      const control = controls.get(target);
      const after = control && results.get(control);
      const isClean = !control || (after && !client.isFailure(control, after));
      // A test that fails by itself now and then must not be taken for one that noticed.
      if (
        !isClean &&
        ![...open].some((order) => order.target === target && order.mutant === control.mutant && !order.tests)
      )
        open.add(control);
      for (const order of own) {
        const ran = results.get(order);
        if (ran && client.believes(order, ran) && (isClean || !client.isFailure(order, ran))) take(order, ran, false);
      }
    }
    client.save();
  });

  const apart: Order[] = [];
  for (const order of open)
    if (order.mutant !== 0 && (await order.target.adapter.trials?.())?.isolates) apart.push(order);
  await lanes.each(
    chunksOf(lanes, apart, (order) => client.costOf(order) + SECONDS.toIsolate),
    async (chunk, lane) => {
      const results = await inSeries(lane, settings, chunk, true);
      for (const [order, ran] of unlessBusy(lane, chunk, results) ?? [])
        if (client.believes(order, ran)) take(order, ran, true);
      client.save();
    },
  );

  const rest = [...open];
  const together = (order: Order): unknown =>
    order.mutant === 0 || order.tests || order.waived
      ? order
      : [runnerOf(order.target), order.mutant, order.bail].join();
  await lanes.each([...groupBy(rest, together).values()], async (group, lane) => {
    for (const [order, ran] of unlessBusy(lane, group, await inOneRun(lane, settings, group)) ?? [])
      take(order, ran, true);
    client.save();
  });
  if (busy.size > 0) await schedule(lanes, settings, [...busy], client);
}
