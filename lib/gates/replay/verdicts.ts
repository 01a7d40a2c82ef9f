import type { Finding } from '../../base/finding.ts';
import { clipped, oneLine, sample } from '../../base/output/words.ts';
import { type GuaranteeChange, type GuaranteeChanges, isRewrite, needsRecord } from '../../guarantees/changes.ts';
import { type Behavior, isUnspecified } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import type { Observation } from '../../runs/observe.ts';
import { diffOfFiles, type Sides } from '../../runs/replay/sides.ts';
import type { Replayed } from '../replay.ts';
import { provedExtensions } from './extensions.ts';
import { harnessChanges } from './failing-tests.ts';
import { mendedFiles, respelledTests, unheldTests } from './mended.ts';
import { replayOldTests } from './old-tests.ts';
import { fileOf, openTrial, type Trial } from './trial.ts';

const MAX_WORDS_LENGTH = 300;
const MAX_SHOWN_FILES = 3;
const NO_RUNNER = /is not installed|could not be started|stopped at the time limit/;

/** What a runner said, without its stack and its excerpt of the test. */
function wordsOf({ failure, message = '', around, shortfall }: Observation): string {
  const lines = (failure ? [failure.failure, ...(failure.detail ?? [])] : message.split('\n')).filter((line) =>
    line.trim(),
  );
  const marked = lines.filter((line) => /^E {2,}/.test(line)).map((line) => line.slice(1));
  const stack = lines.findIndex((line, index) => index > 0 && /^\s+at /.test(line));
  const words = oneLine((marked.length > 0 ? marked : stack === -1 ? lines : lines.slice(0, stack)).join(' '));
  const unsaid = shortfall === 'not-run' ? 'the run ended before it' : `${around ?? 'it'} gave no reason`;
  return clipped(words || unsaid, MAX_WORDS_LENGTH);
}

function redefinition(
  { project, sides, read, causes, successorOf }: Trial,
  behavior: Behavior,
  seen: Observation,
): GuaranteeChange {
  const found = {
    verdict: 'redefined',
    evidence: `The old test fails on the new code: ${wordsOf(seen)}`,
    extension: undefined,
  } as const;
  const { harness = [], tests = [] } = causes.get(fileOf(behavior)) ?? {};
  const earlier = read.get(behavior.id);
  if (earlier?.lines && needsRecord(earlier)) return { ...earlier, ...found };
  const shown = [...harness, ...tests].slice(0, MAX_SHOWN_FILES);
  return {
    ...found,
    behavior,
    successor: successorOf(behavior),
    renames: earlier?.renames,
    rule: 'test-changed',
    message: harness.length > 0 ? 'its harness changed' : 'the test code around it changed',
    file: shown[0] ?? fileOf(behavior),
    lines: () => diffOfFiles(project, sides, shown),
    causes: shown,
  };
}

function couldNotCheck({ failure }: Observation): Finding {
  const message = `the old tests could not be run on the new code: ${failure?.failure}`;
  return {
    gate: 'intent',
    rule: 'runner-failed',
    unverified: true,
    message,
    detail: failure?.detail,
    fix: failure?.fix,
  };
}

/** By the id of each test whose file its compiler cannot read either. No record would help there. */
async function uncompiledTests(trial: Trial, changes: readonly GuaranteeChange[]): Promise<Map<string, Finding>> {
  const unparsed = changes.flatMap(({ isUnparsed, behavior }) => (isUnparsed ? behavior : []));
  const atHead = await trial.atHead(unparsed);
  return new Map(
    unparsed.flatMap((test) => {
      const seen = atHead(test);
      if (!seen?.failure || NO_RUNNER.test(seen.failure.failure)) return [];
      const message = `the edits to the tests of ${fileOf(test)} cannot be judged: ${seen.failure.failure}`;
      return [[test.id, { ...couldNotCheck(seen), message }]];
    }),
  );
}

export async function verdictsByRunning(
  project: Project,
  sides: Sides,
  read: GuaranteeChanges,
  standIns: ReadonlyMap<string, ReadonlySet<string>>,
): Promise<Replayed> {
  const trial = await openTrial(project, sides, read);
  const outcomes = await replayOldTests(trial);
  const byId = new Map([...outcomes].map(([{ id }, outcome]) => [id, outcome]));
  const revised = new Map(
    [...(await provedExtensions(trial, byId)), ...(await mendedFiles(trial)), ...(await harnessChanges(trial))].map(
      (each) => [each.behavior.id, each],
    ),
  );
  const findings = new Map<string, Finding>();
  const [notes, unreplayed] = [new Set(read.notes), new Map<string, string>()];

  const strengthened = [...outcomes].flatMap(([test, { kind }]) =>
    kind === 'unreplayable' && isUnspecified(test) && trial.read.get(test.id)?.verdict === 'stronger' ? test : [],
  );
  const held = await trial.greenAtBase(strengthened);
  // Such a test promised nothing here that the replay could have found broken.
  const promisesNothing = (test: Behavior): boolean => strengthened.includes(test) && !held.includes(test);

  const lacksRunner = ({ failure }: Observation): boolean => NO_RUNNER.test(failure?.failure ?? '');
  // A run that fails is not stored, so each question would start the runner again.
  const atHead = await trial.atHead(
    [...outcomes].flatMap(([test, outcome]) => {
      const seen = outcome.kind === 'unreplayable' && !revised.has(test.id) ? outcome.seen : undefined;
      return seen?.verdict === 'unverified' && !lacksRunner(seen) ? test : [];
    }),
  );

  for (const [test, outcome] of outcomes) {
    if (outcome.kind === 'redefined') revised.set(test.id, redefinition(trial, test, outcome.seen));
    if (outcome.kind !== 'unreplayable' || revised.has(test.id)) continue;
    const [{ seen }, earlier] = [outcome, trial.read.get(test.id)];
    if (lacksRunner(seen) || atHead(test)?.verdict === 'unverified') {
      const finding = couldNotCheck(
        seen.failure
          ? seen
          : { ...seen, failure: { failure: wordsOf(seen), fix: "Install the project's dependencies." } },
      );
      if (sides.change.atCommit && isUnspecified(test)) notes.add(finding.message);
      else findings.set(finding.message, finding);
    } else if (!earlier || promisesNothing(test)) unreplayed.set(fileOf(test), wordsOf(seen));
    else if (earlier.verdict === 'stronger' || earlier.verdict === 'unknown') {
      const reason = `the old test could not be run on the new code: ${wordsOf(seen)}`;
      const evidence = earlier.verdict === 'unknown' ? `${earlier.evidence}, and ${reason}` : reason;
      revised.set(test.id, { ...earlier, verdict: 'unknown', evidence });
    }
  }
  if (unreplayed.size > 0)
    notes.add(
      `not replayed, since the old tests do not load on the new code: ${sample([...unreplayed.keys()])} (${[...unreplayed.values()][0]})`,
    );
  const doubted = read.changes.flatMap(({ behavior: { id } }) =>
    /^(passed|excused)$/.test(byId.get(id)?.kind ?? 'passed') ? (revised.get(id) ?? trial.read.get(id) ?? []) : [],
  );
  const mayRewrite = (await readSettings(project, sides.change.head)).tests?.mutants !== false;
  if (doubted.some(isRewrite) && mayRewrite) {
    const [{ verdictsByMutants }, mix] = [await import('./mutants.ts'), await (await trial.mixes()).whole()];
    for (const each of await verdictsByMutants(trial, mix, doubted)) revised.set(each.behavior.id, each);
  }
  const unsettled = doubted.map((each) => revised.get(each.behavior.id) ?? each);
  const unheld = await unheldTests(trial, unsettled);
  for (const each of [...unheld, ...(await respelledTests(trial, unsettled))]) revised.set(each.behavior.id, each);
  if (unheld.length > 0)
    notes.add(
      `edits to the steps of tests that do not pass here were not tried: ${sample(unheld.map(({ behavior }) => behavior.id))}`,
    );
  if (standIns.size > 0 && mayRewrite) {
    const isOpen = (id: string): boolean => !needsRecord(revised.get(id) ?? trial.read.get(id) ?? { verdict: 'same' });
    for (const each of await (await import('./replaced.ts')).replacedSubjects(trial, standIns, isOpen))
      revised.set(each.behavior.id, each);
  }
  const uncompiled = await uncompiledTests(trial, read.changes);
  for (const finding of uncompiled.values()) findings.set(finding.message, finding);
  const all = [
    ...[...read.changes, ...read.free].filter(({ behavior }) => !revised.has(behavior.id)),
    ...revised.values(),
  ].filter(({ behavior }) => !uncompiled.has(behavior.id));
  return {
    ...read,
    changes: all.filter(needsRecord),
    free: all.filter((each) => !needsRecord(each)),
    notes: [...notes],
    findings: [...findings.values()],
  };
}
