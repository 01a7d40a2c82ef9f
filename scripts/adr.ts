import { count, lines, table } from '../lib/base/output/words.ts';
import { ADR_STATUSES } from '../lib/base/vocabulary/decisions.ts';
import { verifyAdrs } from '../lib/gates/adrs.ts';
import { loadAdrs } from '../lib/records/adrs.ts';
import { describeProblems } from '../lib/repo/derive.ts';
import { createAdr } from '../lib/skills/governance/new-adr.ts';
import { ruleViolations } from '../lib/skills/governance/rules/violations.ts';
import { type Command, DATE_OPTION, gateResult, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default {
  summary: 'Record the decisions that span the project',
  verbs: {
    new: verb({
      summary: 'Write a decision record with the next free id',
      example: 'troth adr new --title "Tenants share one schema" --status accepted --related-code src/db',
      writes: true,
      options: {
        title: { type: 'text', value: 'TEXT', required: true, help: 'the decision in one line' },
        status: { type: 'text', choices: ADR_STATUSES, help: 'only an accepted decision binds (default: proposed)' },
        decision: { type: 'text', value: 'TEXT', help: 'the text of its Decision section' },
        tag: { type: 'texts', value: 'TAG', help: 'words to find it by' },
        'related-code': { type: 'paths', value: 'PATH', help: 'the files, folders or patterns that it governs' },
        supersedes: { type: 'text', value: 'ID', help: 'the decision that it replaces' },
        date: DATE_OPTION,
      },
      async run(project, { status = 'proposed', tag: tags, 'related-code': related, ...input }) {
        const related_code = related.map((path) => path || '**');
        const created = await createAdr(project, { ...input, status, tags, related_code });
        return {
          data: { ...created, status },
          text: lines(
            `${created.id} (${status}): ${created.file}`,
            created.edited && `Marked as superseded: ${created.edited}`,
          ),
          warnings: created.notes,
        };
      },
    }),
    list: verb({
      summary: 'List the decisions, MADR and adr-tools records among them',
      example: 'troth adr list --status accepted',
      options: {
        status: { type: 'text', choices: ADR_STATUSES, help: 'only decisions with this status' },
        tag: { type: 'text', value: 'TAG', help: 'only decisions with this tag' },
      },
      async run(project, { status, tag }) {
        const { adrs: all, problems, notes } = await loadAdrs(project, await project.workTree());
        const adrs = all
          .filter((adr) => status === undefined || adr.status === status)
          .filter((adr) => tag === undefined || adr.tags.some((own) => own.toLowerCase() === tag.toLowerCase()))
          .map(({ lines: _positions, ...adr }) => adr);
        const rows = adrs.map(({ id, status, title, rules }) => [
          id,
          status,
          title + (rules.length > 0 ? ` (${count(rules.length, 'rule')})` : ''),
        ]);
        return {
          data: { adrs, problems, notes },
          text: table(rows) || 'No decisions.',
          warnings: [...describeProblems(problems), ...notes],
        };
      },
    }),
    verify: verb({
      summary: 'Check that records are valid, ids are unique and supersede links hold',
      example: 'troth adr verify',
      options: {},
      async run(project) {
        const snapshot = await project.workTree();
        const { findings, notes } = await verifyAdrs(project, snapshot);
        const { violations, notes: aboutRules } = await ruleViolations(project, snapshot);
        const present =
          violations.length > 0
            ? [`the code has ${count(violations.length, 'violation')} of rules; see troth status`]
            : [];
        const { adrs } = await loadAdrs(project, snapshot);
        return gateResult(
          { findings, notes: [...notes, ...aboutRules, ...present] },
          `${count(adrs.length, 'decision')}: every record and link holds`,
          { violations },
        );
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
