import { groupBy } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { count } from '../../base/output/words.ts';
import { type GuaranteeChange, isRewrite } from '../../guarantees/changes.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type Comparison, compareByMutants, type Pair } from '../../runs/mutants/compare.ts';
import { type Lab, withLab } from '../../runs/mutants/lab.ts';
import type { Subject } from '../../runs/mutants/strength.ts';
import { adaptersOf } from '../../runs/mutants/subjects.ts';
import { targetsFor } from '../../runs/mutants/targets.ts';
import { describeMutant } from '../../runs/mutants/wording.ts';
import { outlinedText } from '../../runs/source-trees.ts';
import { fileOf, type Trial } from './trial.ts';

const MAX_FILES = 6;
/** The commit hook gives up after this long. That can only leave an edit in doubt, so no later gate is stricter for it. */
const SECONDS_AT_COMMIT = 45;

/** What may act otherwise on another machine or day, where no run here can show it. */
const SURROUNDINGS =
  /\b(process\.(env|platform|arch|versions?|argv)|import\.meta\.env|Deno\.(env|build)|Bun\.env|os\.(environ|getenv|Getenv|LookupEnv|name|platform|hostname)|sys\.(platform|version_info|argv|modules)|platform\.\w+|runtime\.(GO\w+|Version)|testing\.Short|Date\.now|new Date\(\)|time\.(Now|time)|\w+\.(now|today|utcnow)\(|[rR]and(om)?\b|troth)/g;

/** What decides whether a test runs or counts, which no mutant shows. */
const MARKS =
  /\/\/ ?(go:|\+)build.*|\bmark\.(?!parametrize|usefixtures|asyncio|anyio|trio)\w+|\b(skip\w*|Skip\w*|retry|retries|reruns|flaky|xfail|expectedFailure|runIf|todo|tags?:)|\.(only|fails|failing|fixme)\b|^\W*@\w+$/g;

/** What can run a check where its failure is lost. */
const ASIDE =
  /\b(go func|setTimeout|setImmediate|queueMicrotask|Thread|create_task|try|catch|except|suppress|recover)\b|\btesting\.T\{/g;

/** What lets a check take more values, or only show one. Coarse mutants would fail it all the same. */
const LOOSE =
  /\b(approx|isclose|allclose|\w*[cC]loseTo|\w*AlmostEquals?|InDelta|InEpsilon|anything|ANY|\w+Containing|toBe(Truthy|Defined)|print|Logf?)\b|\b(expect\.any|console\.\w+)\(/g;

/** The first such thing that an edit has more of than before. */
function asksAnew(diff: readonly string[]): string | undefined {
  const wordsIn = (sign: string): string[] =>
    diff
      .filter((line) => line.startsWith(sign))
      .flatMap((line) => [SURROUNDINGS, MARKS, ASIDE, LOOSE].flatMap((words) => line.slice(2).match(words) ?? []));
  const [old, now] = [groupBy(wordsIn('-'), String), groupBy(wordsIn('+'), String)];
  return [...now].find(([word, all]) => all.length > (old.get(word)?.length ?? 0))?.[0];
}

function subjectIn({ surveys }: Lab, behavior: Behavior): Subject | string {
  const survey = surveys.find(({ target }) => target.file === fileOf(behavior));
  const test = survey?.find(behavior.test);
  if (!survey || !test)
    return survey?.failure ? `could not be run: ${survey.failure}` : 'was not found in a run of its file';
  return test.doubt ?? { survey, test };
}

function revise(change: GuaranteeChange, comparison: Comparison): GuaranteeChange {
  if (comparison.verdict === 'unknown') return { ...change, evidence: `${change.evidence}, and ${comparison.reason}` };
  const evidence =
    comparison.verdict === 'weaker'
      ? `the old test noticed ${describeMutant(comparison.witness)}; the new one does not`
      : `the old test still passes, and the new one notices all ${comparison.noticed} that it does of ${count(comparison.tried, 'mutant')}`;
  return { ...change, verdict: comparison.verdict, evidence, extension: undefined };
}

/** Settles by mutants the rewritten tests whose old versions still pass. `mix` has those on the head's product code. */
export async function verdictsByMutants(
  trial: Trial,
  mix: Snapshot,
  candidates: readonly GuaranteeChange[],
): Promise<GuaranteeChange[]> {
  const { project, successorOf } = trial;
  const { head } = trial.sides.change;
  const [revised, open] = [[] as GuaranteeChange[], [] as GuaranteeChange[]];
  const diffs = new Map<GuaranteeChange, readonly string[]>();
  for (const change of candidates.filter(isRewrite)) {
    diffs.set(change, (await change.lines?.()) ?? []);
    const word = asksAnew(diffs.get(change) ?? []);
    if (word)
      revised.push(
        revise(change, {
          verdict: 'unknown',
          reason: `it gains \`${word}\`, which mutants cannot vouch for`,
        }),
      );
    else open.push(change);
  }
  const olds = open.map(({ behavior }) => behavior);
  if (adaptersOf(olds).size > MAX_FILES)
    return [
      ...revised,
      ...open.map((change) =>
        revise(change, { verdict: 'unknown', reason: 'too many test files are in doubt to try mutants on each' }),
      ),
    ];
  const before = (await targetsFor(project, mix, adaptersOf(olds))).filter(({ product }) => product.length > 0);
  if (before.length === 0) return revised;
  const after = await targetsFor(project, head, adaptersOf(olds.map(successorOf)));
  project.progress(`troth: trying mutants on ${count(open.length, 'rewritten test')}`);

  async function compare(labs: { old: Lab; current: Lab }): Promise<GuaranteeChange[]> {
    const pairs = new Map<Pair, GuaranteeChange>();
    const unpaired = open.flatMap((change) => {
      const [old, current] = [
        subjectIn(labs.old, change.behavior),
        subjectIn(labs.current, successorOf(change.behavior)),
      ];
      const unknown = (reason: string): GuaranteeChange =>
        revise(change, { verdict: 'unknown', reason: `mutants could not be tried: ${reason}` });
      if (typeof old === 'string') return unknown(`the old test ${old}`);
      if (typeof current === 'string') return unknown(`the new test ${current}`);
      const written = new Set(diffs.get(change)?.flatMap((line) => (line.startsWith('+') ? line.slice(1).trim() : [])));
      const lines = outlinedText(head, current.survey.target.file).split('\n');
      pairs.set(
        { old, current, editAt: (line) => [lines[line - 1]?.trim() ?? ''].find((text) => written.has(text)) },
        change,
      );
      return [];
    });
    const found = await compareByMutants(
      labs,
      [...pairs.keys()],
      ({ file }) => mix.files.get(file) === head.files.get(file),
    );
    return [
      ...unpaired,
      ...[...found].map(([pair, comparison]) => revise(pairs.get(pair) as GuaranteeChange, comparison)),
    ];
  }
  try {
    // Code that only the old tests load is the first place to look for what the new ones miss.
    const sources = before.flatMap(({ product }) => product).filter((file) => head.files.has(file));
    const deadline = trial.sides.change.atCommit ? performance.now() + SECONDS_AT_COMMIT * 1000 : undefined;
    const found = await withLab(project, mix, { targets: before, deadline }, (old) =>
      withLab(project, head, { targets: after, sources, deadline }, (current) => compare({ old, current })),
    );
    return [...revised, ...found];
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    return [...revised, ...open.map((change) => revise(change, { verdict: 'unknown', reason: error.message }))];
  }
}
