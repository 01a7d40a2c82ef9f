import { digest } from '../../base/digest.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { timeLimit } from '../batch.ts';
import type { Bench } from './bench.ts';
import { type Client, schedule } from './schedule.ts';
import { type Numbered, openSurvey, type StoredSurvey, type Survey, surveyOf } from './survey.ts';
import type { Target } from './targets.ts';
import type { Order } from './trials.ts';

const redIn = (survey: StoredSurvey | undefined): number => survey?.tests.filter(({ isRed }) => isRed).length ?? 0;

/** Runs each test file with no mutant on, to learn which tests pass and what each reaches. */
export async function surveyAll(
  bench: Bench,
  targets: readonly Target[],
  marks?: readonly string[],
): Promise<Survey[]> {
  const { project, snapshot, settings, lanes, mutantOf, mutantsOf } = bench;
  const shelf = project.cache.shelf<StoredSurvey>('mutant-surveys');
  const keyOf = (target: Target): string =>
    target.state() + bench.scopeOf(target) + (marks ? digest(marks.join('\0')) : '');
  const numbered: Numbered = {
    mutantOf,
    aboutFile: (file) => [snapshot.files.get(file) as string, mutantsOf(file).length],
  };
  const found = new Map<Target, StoredSurvey>();
  for (const target of targets) {
    const stored = shelf.get(keyOf(target));
    if (stored?.files.every(([file, id]) => snapshot.files.get(file) === id)) found.set(target, stored);
  }
  const open = targets.filter((target) => !found.has(target));
  const outlines = await readOutlines(
    project,
    snapshot,
    targets.map(({ file }) => file),
  );
  const read = ({ target }: Order, ran: Parameters<Client['take']>[1]): StoredSurvey =>
    surveyOf(target, outlines.get(target.file), ran, numbered);
  const doubted = new Map<Order, number>();
  const orders = open.map((target) => ({
    target,
    mutant: 0,
    tests: marks,
    bail: false,
    limit: Number.MAX_SAFE_INTEGER,
    seconds: timeLimit(settings),
  }));
  await schedule(lanes, settings, orders, {
    costOf: () => 0.6,
    maySeries: () => true,
    believes(order, ran) {
      const red = 'tests' in ran ? ran.tests.filter(({ outcome }) => outcome === 'failed').length : 1;
      if (red > 0) doubted.set(order, Math.max(1, redIn(read(order, ran))));
      return red === 0;
    },
    controlFor: () => undefined,
    isFailure: () => false,
    take(order, ran, wasAlone) {
      const survey = read(order, ran);
      const stored = { ...survey, isAlone: wasAlone && redIn(survey) < (doubted.get(order) ?? 1) };
      found.set(order.target, stored);
      // Whatever kept it from running may be the machine's fault.
      if (!survey.failure && redIn(survey) < Math.max(1, survey.tests.length)) shelf.set(keyOf(order.target), stored);
      bench.onRun();
    },
    save: () => project.cache.flush(),
  });
  return targets.map((target) =>
    openSurvey(target, outlines.get(target.file), found.get(target) as StoredSurvey, mutantsOf),
  );
}
