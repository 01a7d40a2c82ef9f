import { writeGeneratedFile } from '../lib/flows/artifacts/journal.ts';
import { formatBacklog } from '../lib/flows/status/backlog.ts';
import { formatStatus } from '../lib/flows/status/format.ts';
import { gatherStatus } from '../lib/flows/status/status.ts';
import { BACKLOG_FILE } from '../lib/records/generated.ts';
import { loadAllSpecs } from '../lib/records/specs.ts';
import { buildBehaviorGraph } from '../lib/runs/behavior-graph.ts';
import { type Command, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

const ROWS_IN_TEXT = 5;
const GAPS_IN_JSON = 20;
const summary = 'Show what is red, owed, uncovered, stale or unanswered; runs no test';

export default {
  summary,
  fallback: 'show',
  verbs: {
    show: verb({
      summary,
      example: 'troth status --limit 20',
      options: {
        limit: { type: 'number', value: 'N', help: `how many rows of each list to show (default: ${ROWS_IN_TEXT})` },
      },
      async run(project, { limit }) {
        const status = await gatherStatus(project, await project.workTree());
        const { worklists, gaps, ...rest } = status;
        const sample = gaps?.ranked.slice(0, limit ?? GAPS_IN_JSON);
        return {
          data: { ...worklists, ...rest, gaps: gaps && { total: gaps.total, sample } },
          text: formatStatus(status, limit ?? ROWS_IN_TEXT),
        };
      },
    }),
    'write-backlog': verb({
      summary: 'Write BACKLOG.md from the work tree, which the artifact commit otherwise does',
      example: 'troth status --write-backlog',
      writes: true,
      options: {},
      async run(project) {
        const snapshot = await project.workTree();
        await loadAllSpecs(project, snapshot);
        const backlog = await formatBacklog(project, snapshot, await buildBehaviorGraph(project, snapshot, 'never'));
        const changed = backlog !== undefined && writeGeneratedFile(project, BACKLOG_FILE, backlog);
        const text =
          backlog === undefined
            ? 'There are no specs or findings to list.'
            : `${BACKLOG_FILE} ${changed ? 'was written' : 'is up to date'}.`;
        return { data: { file: BACKLOG_FILE, changed }, text };
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
