import { TrothError } from '../lib/base/errors.ts';
import { reviewDirectives } from '../lib/flows/review-directives.ts';
import type { Project } from '../lib/repo/project.ts';
import { contradictionsPacket } from '../lib/skills/governance/judgment/contradictions.ts';
import { loadStatements, requireStatement } from '../lib/skills/governance/statements.ts';
import { type Command, type Result, verb } from './support/cli/command.ts';
import { findingVerbs, packetResult } from './support/finding-verbs.ts';
import { runIfStarted } from './support/run-script.ts';

async function contextOf(project: Project, kind: 'SPEC' | 'ADR', typed: string): Promise<Result> {
  const snapshot = await project.workTree();
  const id = /^\d+$/.test(typed) ? `${kind}-${typed}` : typed;
  const subject = requireStatement(await loadStatements(project, snapshot), id);
  if (subject.tier === 'principle') throw new TrothError('nothing outranks a principle; name a spec or an ADR');
  const directives = await reviewDirectives(project, snapshot);
  return packetResult(project, snapshot, await contradictionsPacket(project, snapshot, subject, directives));
}

export default {
  summary: 'Hold a spec or a decision against the intent that the project already has',
  verbs: {
    context: verb({
      summary: "Print a spec with the principles, every accepted ADR and its category's decisions",
      example: 'troth contradictions context --spec SPEC-004',
      options: { spec: { type: 'text', value: 'ID', required: true, help: 'the spec that changed' } },
      run: (project, { spec }) => contextOf(project, 'SPEC', spec),
    }),
    'adr-context': verb({
      summary: 'Print an ADR with the principles and the other accepted ADRs',
      example: 'troth contradictions adr-context --adr ADR-002',
      options: { adr: { type: 'text', value: 'ID', required: true, help: 'the ADR that changed' } },
      run: (project, { adr }) => contextOf(project, 'ADR', adr),
    }),
    ...findingVerbs('contradictions'),
  },
} satisfies Command;

runIfStarted(import.meta.url);
