import { groupBy } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { needsRecord } from '../../guarantees/changes.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../../records/specs.ts';
import { changeBetween } from '../../repo/change.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { builtInRunner } from '../../runners/runners.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forMix } from '../../runs/replay/aside.ts';
import { movedHomes } from '../../runs/replay/follow.ts';
import { pruned } from '../../runs/replay/prune.ts';
import { selectBehaviors } from '../../runs/select.ts';
import { selectFiles } from '../../runs/select-files.ts';
import { verdictsIn } from '../../runs/test-verdicts.ts';
import { stateOfAll } from '../../runs/uses.ts';
import { reportedFor } from '../../runs/verdict.ts';
import { fileOf, type Trial } from './trial.ts';

/** How an old test fared on the new code. It is `excused` if it was skipped, or its failure is not the edit's doing. */
export type Outcome =
  { readonly kind: 'passed' | 'excused' } | { readonly kind: 'redefined' | 'unreplayable'; readonly seen: Observation };

interface Run {
  readonly seen: Observation;
  readonly mix: Snapshot;
}

/** A test is red only if it fails this many more times in a row. */
const CONFIRMATIONS = 2;
const MAX_FILES_ALONE = 20;

/** The runners' and compilers' words for a module that is not found, or cannot be read as it is set up. */
const NO_MODULE =
  /Cannot find (module|package)|Failed to (resolve|load url|parse)|ModuleNotFoundError|Module not found|Unexpected token|Transform failed/;
const NO_NAME =
  /ImportError|SyntaxError|ReferenceError|TypeError|AttributeError|NameError|\bTS\d{4}|build failed|setup failed|\.\w+:\d+:\d+: /;

const NOT_EXPORTED = /(?:cannot import name|does not provide an export named) '(\w+)'/;

const failedItself = ({ own = [] }: Observation): boolean => own.some(({ outcome }) => outcome === 'failed');
const didNotStart = (seen: Observation): boolean =>
  seen.verdict === 'unverified' ||
  seen.shortfall === 'not-run' ||
  (seen.verdict === 'failed' && !failedItself(seen) && !seen.own?.some(({ outcome }) => outcome === 'passed'));

/** Where only the harness differs, a file that throws as it loads has met a fault. Old test code may just be out of date. */
function isRed({ causes, sides }: Trial, test: Behavior, seen: Observation): boolean {
  if (seen.verdict !== 'failed') return false;
  if (!didNotStart(seen)) return true;
  const [words, { tests, harness = [] } = {}] = [seen.message ?? '', causes.get(fileOf(test))];
  // A set-up file is test code too, and may import a name that the change takes away with its use.
  const [, lost] = NOT_EXPORTED.exec(words) ?? [];
  const names = (side: Snapshot, path: string): boolean => !!lost && !!readText(side, path)?.includes(lost);
  const importsLost = (path: string): boolean =>
    sides.isSupport(path) && names(sides.change.base, path) && !names(sides.change.head, path);
  const hasOldCode = tests?.length !== 0 || harness.some(importsLost);
  return !NO_MODULE.test(words) && !seen.around?.startsWith('the step') && !(hasOldCode && NO_NAME.test(words));
}

/** An old test as a mix has it: in the file that the code around it moved to. */
function placed({ sides }: Trial, behavior: Behavior): Behavior {
  const { test } = behavior;
  const file = movedHomes(sides).get(fileOf(behavior));
  return test && file ? { ...behavior, test: { ...test, file } } : behavior;
}

async function observeOld(
  trial: Trial,
  mix: Snapshot,
  tests: readonly Behavior[],
  when: 'unseen' | 'always',
): Promise<Map<Behavior, Observation>> {
  const originals = new Map(tests.map((test) => [placed(trial, test), test]));
  const seen = await observe(forMix(trial.project), mix, [...originals.keys()], when);
  return new Map([...seen].map(([test, each]) => [originals.get(test) ?? test, each]));
}

/** The failed tests that only the report knows, as when a helper registers them. */
async function straysIn({ project, base }: Trial, wholes: ReadonlyMap<Behavior, Observation>): Promise<Behavior[]> {
  const named = groupBy((await loadSpecs(project, base)).behaviors, fileOf);
  return [...wholes].flatMap(([whole, seen]) => {
    const taken = (named.get(whole.id) ?? []).flatMap(({ test }) =>
      test ? reportedFor(seen.report ?? [], seen.outline, test) : [],
    );
    return [...verdictsIn(whole, seen).tests.values()]
      .filter(({ unit, verdict, own }) => !unit && verdict === 'failed' && !own.some((each) => taken.includes(each)))
      .map(({ test }) => test);
  });
}

/** Runs old tests, and tries again without their neighbours where those may have kept them from loading. */
async function runOld(trial: Trial, whole: Snapshot, guarded: readonly Behavior[]): Promise<Map<Behavior, Run>> {
  const { sides, read } = trial;
  const project = forMix(trial.project);
  const runs = new Map<Behavior, Run>();
  const run = async (mix: Snapshot, tests: readonly Behavior[]): Promise<void> => {
    const inParts = new Set(tests.filter(({ test }) => test?.fragment).map(fileOf));
    const wholes = guarded.filter((each) => isUnspecified(each) && inParts.has(each.id));
    const all = await observeOld(trial, mix, [...tests, ...wholes], 'unseen');
    const strays = await straysIn(trial, new Map([...all].filter(([each]) => wholes.includes(each))));
    const more = await observeOld(trial, mix, strays, 'unseen');
    for (const test of [...tests, ...strays])
      runs.set(test, { seen: (all.get(test) ?? more.get(test)) as Observation, mix });
  };
  await run(
    whole,
    (await trial.testsIn(guarded)).filter(({ id }) => read.get(id)?.verdict !== 'removed'),
  );

  const judged = [...read.values()].filter(
    (each) =>
      needsRecord(each) && !each.extension && (each.rule.startsWith('test-') || each.rule === 'behavior-removed'),
  );
  let [mix, leftOut] = [whole, [] as typeof judged];
  const stuck = (): Behavior[] =>
    [...runs].flatMap(([test, { seen }]) =>
      didNotStart(seen) && !leftOut.some(({ behavior }) => behavior.id === test.id) ? [test] : [],
    );
  for (leftOut of [judged.filter(({ verdict }) => verdict === 'removed'), judged]) {
    if (stuck().length === 0) return runs;
    mix = await pruned(
      project,
      sides,
      whole,
      leftOut.flatMap(({ behavior }) => placed(trial, behavior).test ?? []),
    );
    if (mix !== whole) await run(mix, stuck());
  }
  const dragged = stuck().filter((test) => {
    const runner = builtInRunner(test.adapter);
    return runner?.sharesProcess && !runs.get(test)?.seen.failure;
  });
  const files = [...groupBy(dragged, fileOf).values()];
  for (const tests of files.length > 1 ? files.slice(0, MAX_FILES_ALONE) : [])
    for (const [test, seen] of await observeOld(trial, mix, tests, 'always')) runs.set(test, { seen, mix });
  return runs;
}

/** Those of some red tests that stay red, which a flaky one seldom does. */
async function steadilyRed(trial: Trial, mix: Snapshot, tests: readonly Behavior[]): Promise<readonly Behavior[]> {
  const shelf = trial.project.cache.shelf<true>('replay-confirmed');
  const state = stateOfAll(mix, (path) => path === SETTINGS_FILE || !isWithin(path, KNOWLEDGE_BASE));
  const keyOf = ({ id }: Behavior): string => digest(state + id);
  let open = tests.filter((test) => !shelf.get(keyOf(test)));
  for (let round = 0; round < CONFIRMATIONS; round++) {
    const again = await observeOld(trial, mix, open, 'always');
    open = open.filter((test) => again.get(test)?.verdict === 'failed');
  }
  for (const test of open) shelf.set(keyOf(test), true);
  return tests.filter((test) => shelf.get(keyOf(test)));
}

/** Runs the base's tests and harness on the head's product code, for the files that both halves of the change reach. */
export async function replayOldTests(trial: Trial): Promise<Map<Behavior, Outcome>> {
  const { project, sides, base, read, causes } = trial;
  const outcomes = new Map<Behavior, Outcome>();
  const edited = new Set([...read.values()].map(({ behavior }) => fileOf(behavior)));
  const touched = trial.guarded.filter((each) => causes.has(fileOf(each)) || edited.has(fileOf(each)));
  if (sides.product.length === 0 || touched.length === 0) return outcomes;
  const { plain, whole } = await trial.mixes();
  const ofProduct = changeBetween(base, plain);
  const named = await selectBehaviors(
    project,
    ofProduct,
    touched.filter((each) => !isUnspecified(each)),
  );
  const files = await selectFiles(
    project,
    ofProduct,
    new Map([...trial.suite].filter(([whole]) => touched.includes(whole))),
  );
  const runs = await runOld(trial, await whole(), [...named.reasons.keys(), ...files.reasons.keys()]);

  const red = [...runs].filter(([test, { seen }]) => isRed(trial, test, seen)).map(([test]) => test);
  const atHead = await trial.atHead(red);
  const turnedGreen = red.filter((test) => {
    const { verdict, shortfall } = atHead(test) ?? {};
    return (
      verdict === 'passed' ||
      (verdict === 'skipped' && shortfall !== 'not-run' && read.get(test.id)?.verdict !== 'weaker')
    );
  });
  const redefined = new Set<Behavior>();
  for (const [mix, tests] of groupBy(await trial.greenAtBase(turnedGreen), (test) => (runs.get(test) as Run).mix))
    for (const test of await steadilyRed(trial, mix, tests)) redefined.add(test);

  for (const [test, { seen }] of runs) {
    if (redefined.has(test)) outcomes.set(test, { kind: 'redefined', seen });
    else if (didNotStart(seen) && !red.includes(test)) outcomes.set(test, { kind: 'unreplayable', seen });
    else outcomes.set(test, { kind: seen.verdict === 'passed' ? 'passed' : 'excused' });
  }
  return outcomes;
}
