import { sample, table } from '../lib/base/output/words.ts';
import { openChange } from '../lib/repo/change.ts';
import { describeProblems } from '../lib/repo/derive.ts';
import { driftGaps, driftPacket } from '../lib/skills/governance/judgment/drift.ts';
import { loadStatements } from '../lib/skills/governance/statements.ts';
import { CHANGE_OPTIONS, type Command, verb } from './support/cli/command.ts';
import { findingVerbs, packetResult } from './support/finding-verbs.ts';
import { runIfStarted } from './support/run-script.ts';

export default {
  summary: 'Hold changed code against the decisions that govern it',
  verbs: {
    context: verb({
      summary: 'Print the decisions in the blast radius and the diff that reaches them',
      example: 'troth drift context --base origin/main',
      options: CHANGE_OPTIONS,
      async run(project, input) {
        const change = await openChange(project, input);
        return packetResult(project, change.head, await driftPacket(project, change));
      },
    }),
    gaps: verb({
      summary: 'List the decisions whose related_code is missing or matches no file',
      example: 'troth drift gaps',
      options: {},
      async run(project) {
        const snapshot = await project.workTree();
        const gaps = await driftGaps(project, snapshot);
        const notes = describeProblems((await loadStatements(project, snapshot)).problems);
        const rows = gaps.map(({ id, file, unmatched }) => [
          id,
          file,
          unmatched.length > 0 ? `matches no file: ${sample(unmatched)}` : 'has no related_code',
        ]);
        return { data: { gaps, notes }, text: table(rows) || 'No decision lacks its code.', warnings: notes };
      },
    }),
    ...findingVerbs('drift'),
  },
} satisfies Command;

runIfStarted(import.meta.url);
