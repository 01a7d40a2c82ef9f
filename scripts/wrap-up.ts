import { TrothError } from '../lib/base/errors.ts';
import { formatFindings } from '../lib/base/output/findings.ts';
import { lines, shortId } from '../lib/base/output/words.ts';
import { OPTIONAL_PHASES, type WrapUp, wrapUp } from '../lib/flows/wrap-up/wrap-up.ts';
import { describeRecord } from '../lib/workers/record.ts';
import { DATE_OPTION, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';
import { openPool, WORKER_OPTIONS } from './support/workers.ts';

const MARKS = { done: '✓', skipped: '-', 'not-judged': '?', unverified: '?', blocked: '✗' };
const NAME_WIDTH = 'artifacts'.length;

const ENDINGS = {
  complete: { exit: 0, text: 'Wrapped up.' },
  planned: { exit: 0, text: 'Dry run: nothing was written, committed or sent.' },
  blocked: { exit: 1, text: 'Blocked. Settle that, then resume:  troth wrap-up' },
  unverified: { exit: 2, text: 'Could not check. That is not a pass. To resume:  troth wrap-up' },
} as const;

function formatPhase({ phase, outcome, summary, detail = [] }: WrapUp['phases'][number]): string {
  return lines(
    `${MARKS[outcome]} ${phase.padEnd(NAME_WIDTH)}  ${summary}`,
    detail.map((line) => `    ${line}`.trimEnd()),
  );
}

export default singleVerb({
  summary: 'Finish a piece of work: commit the code, check and review it, and commit what follows from it',
  example: 'troth wrap-up --message "Add passkey login"',
  writes: true,
  options: {
    message: { type: 'text', value: 'TEXT', help: "the code commit's message (default: one that names its files)" },
    base: { type: 'text', value: 'REV', help: 'where the work began (default: the last wrap-up, or the trunk)' },
    'include-untracked': {
      type: 'flag',
      help: 'commit untracked files too, without asking; never one that holds a secret',
    },
    learn: { type: 'flag', help: 'keep what the work taught as tentative knowledge, without asking' },
    'no-graph': { type: 'flag', help: 'do not write graph.json' },
    'no-docs': { type: 'flag', help: 'do not update the docs' },
    'no-specs': { type: 'flag', help: 'do not update the specs' },
    'no-security': { type: 'flag', help: 'do not scan the changed code' },
    date: DATE_OPTION,
    ...WORKER_OPTIONS,
    'dry-run': { type: 'flag', help: 'run the checks and show the plan; write, commit and send nothing' },
  },
  async run(project, input, io) {
    if (input.message?.trim() === '') throw new TrothError('--message must not be empty');
    const pool = await openPool(project, input, io);
    const without = OPTIONAL_PHASES.filter((phase) => input[`no-${phase}`]);
    const result = await wrapUp(project, {
      ...input,
      without,
      pool,
      dryRun: input['dry-run'],
      includeUntracked: input['include-untracked'],
      confirm: io.confirm,
    });
    const findings = result.phases.flatMap((phase) => phase.findings ?? []);
    const notes = [...new Set(result.phases.flatMap((phase) => phase.notes ?? []))];
    const phases = result.phases.map(({ phase, outcome, summary, detail = [] }) => ({
      phase,
      outcome,
      summary,
      detail,
    }));
    const workers = pool?.record();
    return {
      data: {
        ...result,
        phases,
        findings,
        changes: result.phases.flatMap((phase) => phase.changes ?? []),
        notes,
        workers,
      },
      text: lines(
        `The work since ${result.base ? `${shortId(result.base)} (${result.since})` : 'the repository began'}`,
        result.phases.map(formatPhase),
        findings.length > 0 && `\n${formatFindings(findings)}\n`,
        workers && workers.questions.length > 0 && describeRecord(workers),
        ENDINGS[result.status].text,
      ),
      warnings: notes,
      exit: ENDINGS[result.status].exit,
    };
  },
});

runIfStarted(import.meta.url);
