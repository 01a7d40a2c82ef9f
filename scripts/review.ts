import { EXIT_CODES, type Finding, toReport } from '../lib/base/finding.ts';
import { formatReport } from '../lib/base/output/findings.ts';
import { reviewDirectives } from '../lib/flows/review-directives.ts';
import { findingsJudgment } from '../lib/gates/findings.ts';
import { openChange } from '../lib/repo/change.ts';
import { CHECKS } from '../lib/skills/governance/findings/log.ts';
import { assess, openFindings } from '../lib/skills/governance/findings/standing.ts';
import { describeReview, formatForReader } from '../lib/skills/governance/judgment/describe.ts';
import { notJudged, review } from '../lib/skills/governance/judgment/review.ts';
import { describeRecord } from '../lib/workers/record.ts';
import { CHANGE_OPTIONS, DATE_OPTION, gateResult, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';
import { openPool, WORKER_OPTIONS } from './support/workers.ts';

export default singleVerb({
  summary: 'Judge a change against principles, directives and decisions, and record what is found',
  example: 'troth review --base origin/main --agent claude',
  writes: true,
  options: {
    base: CHANGE_OPTIONS.base,
    only: { type: 'texts', value: 'CHECK', choices: CHECKS, help: 'run only these checks' },
    open: { type: 'flag', help: 'judge nothing; list the findings that wait for an answer' },
    date: DATE_OPTION,
    ...WORKER_OPTIONS,
  },
  async run(project, input, io) {
    const waiting = async () => openFindings(project, await project.workTree());
    if (input.open) {
      const open = await waiting();
      return gateResult(findingsJudgment(open), 'no finding is open', { open: open.findings });
    }
    const change = await openChange(project, input);
    const pool = await openPool(project, input, io);
    const checks = CHECKS.filter((name) => input.only.length === 0 || input.only.includes(name));
    const dryRun = input['dry-run'];
    const directives = await reviewDirectives(project, change.head);
    const result = await review(project, change, { checks, directives, pool, date: input.date, dryRun });
    const open = await waiting();
    const { findings, notes } = findingsJudgment(open);
    const unjudged: Finding[] = dryRun ? [] : notJudged(result);
    const report = toReport({ findings: [...findings, ...unjudged], notes: [...result.notes, ...notes] });
    // With no worker, the reader is the judge.
    const packets = pool || dryRun ? [] : result.packets.filter(({ skipped }) => !skipped);
    const { threads } = await assess(project, change.head);
    return {
      data: {
        ...report,
        checks: result.checks,
        outcomes: result.outcomes,
        open: open.findings,
        packets,
        workers: pool?.record(),
      },
      text: [
        ...packets.map((packet) => formatForReader(packet, threads)),
        describeReview(result),
        ...(pool ? [describeRecord(pool.record())] : []),
        formatReport({ ...report, findings }, dryRun ? 'nothing was sent or written' : 'no finding is open'),
      ].join('\n\n'),
      exit: dryRun ? 0 : EXIT_CODES[report.status],
    };
  },
});

runIfStarted(import.meta.url);
