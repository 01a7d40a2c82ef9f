import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { readOutline } from '../../languages/outlines.ts';
import { isUnspecified } from '../../records/specs.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forBase } from '../../runs/replay/aside.ts';
import { isTest } from '../../runs/verdict.ts';
import { fileOf, type Trial } from './trial.ts';

// A test that no spec names is held to what it did at the base.

/** Those of some tests that pass at the head, and were broken at the base. */
async function mendedAmong(
  { project, base, atHead }: Trial,
  changes: readonly GuaranteeChange[],
  wasBroken: (seen: Observation | undefined) => boolean,
  evidence: string,
): Promise<GuaranteeChange[]> {
  const open = changes.filter(({ behavior }) => isUnspecified(behavior));
  const tests = open.map(({ behavior }) => behavior);
  const before = await observe(forBase(project), base, tests, 'unproved');
  const broken = tests.filter((test) => wasBroken(before.get(test)));
  const now = await atHead(broken);
  return open
    .filter(({ behavior }) => broken.includes(behavior) && now(behavior)?.verdict === 'passed')
    .map((each) => ({ ...each, verdict: 'stronger', evidence }));
}

/** A test that failed may be given an input that it lacked. `extended` are those whose inputs only gained members. */
export const mendedTests = (trial: Trial, extended: readonly GuaranteeChange[]): Promise<GuaranteeChange[]> =>
  mendedAmong(
    trial,
    extended.filter(({ extension }) => !extension?.expectsMore),
    (seen) => seen?.verdict === 'failed',
    'it failed before this change, and passes now with all its steps and checks as they were',
  );

/** A file that neither troth nor its runner could parse promised nothing. */
export async function mendedFiles(trial: Trial): Promise<GuaranteeChange[]> {
  const unparsed: GuaranteeChange[] = [];
  for (const each of trial.read.values()) {
    const isWhole = each.verdict === 'unknown' && each.behavior.test && !each.behavior.test.fragment;
    if (isWhole && (await readOutline(trial.project, trial.base, fileOf(each.behavior)))?.problem) unparsed.push(each);
  }
  return mendedAmong(
    trial,
    unparsed,
    (seen) => /^(failed|unverified)$/.test(seen?.verdict ?? '') && !seen?.report?.some(isTest),
    'its file could not be loaded before this change, and passes now',
  );
}
