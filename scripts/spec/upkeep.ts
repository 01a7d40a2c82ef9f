import { count, lines, sample, shellWord, table } from '../../lib/base/output/words.ts';
import { principleLines } from '../../lib/skills/specs/principles.ts';
import { scanForSpecs } from '../../lib/skills/specs/upkeep/scan.ts';
import { updateSpecs } from '../../lib/skills/specs/upkeep/update.ts';
import { describeRecord } from '../../lib/workers/record.ts';
import { DATE_OPTION, verb } from '../support/cli/command.ts';
import { openPool, WORKER_OPTIONS } from '../support/workers.ts';

export const scan = verb({
  summary: 'Propose specs from tests, from clusters of code and, with a worker, from reading it',
  example: 'troth spec scan --dry-run',
  writes: true,
  options: {
    folders: { type: 'paths', positional: true, value: 'FOLDER', help: 'where to look (default: the whole project)' },
    date: DATE_OPTION,
    ...WORKER_OPTIONS,
  },
  async run(project, input, io) {
    const pool = await openPool(project, input, io);
    const dryRun = input['dry-run'];
    const result = await scanForSpecs(project, { ...input, dryRun, pool });
    const rows = result.proposed.map(({ source, subject, behaviors, file }) => [
      `from ${source}`,
      count(behaviors, 'behavior'),
      file ?? subject,
    ]);
    const decisions = result.proposed.flatMap(({ title, proposed_decisions }) =>
      proposed_decisions.map((decision) => `  ${title}: ${decision}`),
    );
    const principles = rows.length > 0 ? principleLines(result.principles).map((line) => `  ${line}`) : [];
    const text = lines(
      rows.length > 0 && table(rows),
      decisions.length > 0 && 'Proposed decisions, which bind nothing until you move them into intentional_decisions:',
      decisions,
      principles.length > 0 && 'Confirm only what agrees with the principles:',
      principles,
      `${count(rows.length, 'spec')} ${dryRun ? 'would be ' : ''}proposed. A proposed behavior blocks nothing until it is accepted; troth status lists what to confirm.`,
      pool && describeRecord(pool.record()),
    );
    return {
      data: { ...result, workers: pool?.record() },
      text,
      warnings: result.notes,
      exit: result.unjudged > 0 && !dryRun ? 2 : 0,
    };
  },
});

export const update = verb({
  summary: 'Follow renamed files, and list the specs that changes since the last update have reached',
  example: 'troth spec update',
  writes: true,
  options: {
    base: { type: 'text', value: 'REV', help: 'count from this revision (default: .spec-last-update)' },
    'dry-run': { type: 'flag', help: 'show what would change, and write nothing' },
  },
  async run(project, input) {
    const result = await updateSpecs(project, { base: input.base, dryRun: input['dry-run'] });
    const some = (label: string, paths: readonly string[]) => paths.length > 0 && `  ${label}: ${sample(paths)}`;
    const text = lines(
      result.renamed.map(
        ({ spec, from, to }) => `${spec}  ${input['dry-run'] ? 'would follow' : 'followed'} ${from} -> ${to}`,
      ),
      result.to_review.map(({ spec, title, changed, reached, gone }) =>
        lines(
          `${spec}  ${title}: read it again`,
          some('changed', changed),
          some('imports what changed', reached),
          some('gone', gone),
        ),
      ),
      result.to_adopt.length > 0 &&
        `Tests that no behavior names:  troth spec adopt ${result.to_adopt.map(shellWord).join(' ')}`,
    );
    return { data: result, text: text || '✓ no spec is in the blast radius', warnings: result.notes };
  },
});
