import { toReport } from '../../base/finding.ts';
import { causesOf } from '../../base/output/findings.ts';
import { count, listed } from '../../base/output/words.ts';
import { check, describePass } from '../../gates/check.ts';
import { findingsJudgment } from '../../gates/findings.ts';
import { changesJson } from '../../gates/intent.ts';
import { loadSpecs } from '../../records/specs.ts';
import { surfaceOf } from '../../runs/surface.ts';
import { CHECKS } from '../../skills/governance/findings/log.ts';
import { openFindings } from '../../skills/governance/findings/standing.ts';
import { describeReview } from '../../skills/governance/judgment/describe.ts';
import { notJudged, review } from '../../skills/governance/judgment/review.ts';
import { reviewDirectives } from '../review-directives.ts';
import type { PhaseResult, Run } from './phase.ts';

/** Every fact gate. Open findings wait for the review, which may first clear or add some. */
export async function factsPhase({ project, change }: Run): Promise<PhaseResult> {
  const result = await check(project, await change());
  const { status, findings, notes } = toReport({
    ...result,
    findings: result.findings.filter(({ gate }) => gate !== 'findings'),
  });
  const about = {
    notes,
    changes: await changesJson(result.gates.intent),
    detail: result.summary ? [result.summary] : [],
  };
  if (status === 'pass') return { ...about, outcome: 'done', summary: describePass(result) };
  return { ...about, outcome: status, summary: count(causesOf(findings).length, 'finding'), findings };
}

export async function surfacePhase({ project, change }: Run): Promise<PhaseResult> {
  const opened = await change();
  if ((await loadSpecs(project, opened.head)).behaviors.length === 0)
    return { outcome: 'done', summary: 'no behavior to confirm or accept' };
  const { candidates, gaps } = await surfaceOf(project, opened);
  return {
    outcome: 'done',
    summary: `${count(candidates.length, 'behavior')} to confirm or accept; ${count(gaps.length, 'changed file')} with no behavior`,
    detail: [
      ...listed(
        'to confirm or accept',
        candidates.map(({ id }) => id),
      ),
      ...listed('no behavior covers', gaps),
    ],
  };
}

/** A worker that was asked for and did not judge stops the run. With none, the run goes on and says what was not judged. */
export async function reviewPhase({ project, change: open, pool, date, dryRun }: Run): Promise<PhaseResult> {
  const change = await open();
  const directives = await reviewDirectives(project, change.head);
  const result = await review(project, change, { checks: CHECKS, directives, pool, date, dryRun });
  const waiting = toReport(findingsJudgment(await openFindings(project, await project.workTree())));
  const unjudged = notJudged(result);
  const about = { detail: describeReview(result).split('\n'), notes: [...result.notes, ...waiting.notes] };
  if (waiting.status !== 'pass') {
    const summary = `${count(waiting.findings.length, 'finding')} to answer`;
    return { ...about, outcome: waiting.status, summary, findings: waiting.findings };
  }
  if (unjudged.length === 0) return { ...about, outcome: 'done', summary: 'no finding is open' };
  const summary = `${count(unjudged.length, 'check')} not judged`;
  if (pool && !dryRun) {
    const findings = unjudged.map((finding) => ({
      ...finding,
      fix: 'To go on without a judgment:  troth wrap-up --agent none',
    }));
    return { ...about, outcome: 'unverified', summary, findings };
  }
  const base = change.base.commit?.slice(0, 12);
  const packets = base && !pool ? [`to judge it yourself:  troth review --base ${base}`] : [];
  return { ...about, outcome: 'not-judged', summary, detail: [...about.detail, ...packets] };
}
