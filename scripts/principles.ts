import { lines } from '../lib/base/output/words.ts';
import { reviewDirectives } from '../lib/flows/review-directives.ts';
import { loadPrinciples, PRINCIPLES_FILE } from '../lib/records/principles.ts';
import { openChange } from '../lib/repo/change.ts';
import { describeProblems } from '../lib/repo/derive.ts';
import { principlesPacket } from '../lib/skills/governance/judgment/principles.ts';
import { CHANGE_OPTIONS, type Command, verb } from './support/cli/command.ts';
import { findingVerbs, packetResult } from './support/finding-verbs.ts';
import { runIfStarted } from './support/run-script.ts';

export default {
  summary: "Hold a change against the project's principles",
  verbs: {
    list: verb({
      summary: 'List the principles',
      example: 'troth principles list',
      options: {},
      async run(project) {
        const { principles, problems } = await loadPrinciples(project, await project.workTree());
        const items = principles.map(({ number, title, text }) => `${number}. ${title}${text && `\n   ${text}`}`);
        return {
          data: { principles, problems },
          text: lines(items) || (problems.length > 0 ? '' : `No principles in ${PRINCIPLES_FILE}.`),
          warnings: describeProblems(problems),
          exit: problems.length > 0 && principles.length === 0 ? 2 : 0,
        };
      },
    }),
    context: verb({
      summary: "Print every principle, the review's directives and the diff, for a person or an agent to judge",
      example: 'troth principles context --base origin/main',
      options: CHANGE_OPTIONS,
      async run(project, input) {
        const change = await openChange(project, input);
        const directives = await reviewDirectives(project, change.head);
        return packetResult(project, change.head, await principlesPacket(project, change, directives));
      },
    }),
    ...findingVerbs('principles'),
  },
} satisfies Command;

runIfStarted(import.meta.url);
