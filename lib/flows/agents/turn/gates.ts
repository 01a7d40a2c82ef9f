import { TrothError } from '../../../base/errors.ts';
import { type Finding, toReport } from '../../../base/finding.ts';
import { count, sample } from '../../../base/output/words.ts';
import { type CheckResult, check } from '../../../gates/check.ts';
import { type IntentJudgment, intentGate } from '../../../gates/intent.ts';
import type { Change } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import { readSettings } from '../../../repo/settings.ts';

/** The tests that a commit would leave to the push still run if they are expected to take this share of the time. */
const SHARE_FOR_THE_REST = 0.5;

export interface Outcome {
  readonly findings: readonly Finding[];
  /** What was not run. */
  readonly gaps: readonly string[];
  readonly intent?: IntentJudgment | undefined;
}

/** What reading alone is sure of. */
export async function plainlyWeaker(project: Project, change: Change): Promise<Outcome> {
  const intent = await intentGate(project, change, { readOnly: true });
  return {
    findings: intent.findings.filter(({ verdict }) => verdict === 'weaker' || verdict === 'removed'),
    gaps: [],
    intent,
  };
}

function outcomeOf(result: CheckResult): Outcome {
  const { deferred, files = [] } = result.gates.behaviors ?? {};
  const unrun = files.filter(({ verdict }) => verdict === 'unverified').map(({ file }) => file);
  const gaps = [
    deferred?.files ? `${count(deferred.files, 'affected test file')} did not fit tests.budget` : [],
    unrun.length > 0 ? `${sample(unrun, 3)} could not be run` : [],
  ];
  return { findings: toReport(result).findings, gaps: gaps.flat(), intent: result.gates.intent };
}

/** Gives nothing if the programs that the gates start are not done by a deadline. */
async function checkBy(project: Project, change: Change, deadline: number): Promise<CheckResult | undefined> {
  let isLate = false;
  const runProgram: Project['runProgram'] = async (program) => {
    const timeoutSeconds = Math.min(program.timeoutSeconds, Math.max(0, deadline - performance.now()) / 1000);
    const result = await project.runProgram({ ...program, timeoutSeconds });
    isLate ||= result.outcome === 'timed-out' && timeoutSeconds < program.timeoutSeconds && !program.signal?.aborted;
    // A run that was cut short must not be remembered as a failure.
    if (isLate) throw new TrothError('the time is up');
    return result;
  };
  const result = await check({ ...project, runProgram }, change).catch((error) =>
    isLate ? undefined : Promise.reject(error),
  );
  return isLate ? undefined : result;
}

/**
 * The gates of a commit and, if those pass, the tests that it would leave out. All ends within some seconds, since an
 * agent that stops a hook for taking too long may say nothing of it.
 */
export async function runGates(project: Project, change: Change, seconds: number): Promise<Outcome> {
  const deadline = performance.now() + seconds * 1000;
  const first = await checkBy(project, { ...change, atCommit: true }, deadline);
  if (!first) {
    const gaps = [`the tests took over ${seconds} s, so edits to them were only read`];
    return { ...(await plainlyWeaker(project, change)), gaps };
  }
  const { deferred } = first.gates.behaviors ?? {};
  const goesOn =
    first.findings.length === 0 &&
    !!deferred?.files &&
    deferred.seconds <= seconds * SHARE_FOR_THE_REST &&
    (await readSettings(project, change.head)).tests?.budget === undefined;
  return outcomeOf((goesOn && (await checkBy(project, change, deadline))) || first);
}
