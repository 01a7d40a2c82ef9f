import { TrothError } from '../lib/base/errors.ts';
import { count } from '../lib/base/output/words.ts';
import { changesJson, intentGate } from '../lib/gates/intent.ts';
import { describeLoosened, loosenedJson, looseningGate } from '../lib/gates/loosening.ts';
import { INTENT_MARKER } from '../lib/records/intents.ts';
import { isUnspecified } from '../lib/records/specs.ts';
import { formatTracking, readTracking } from '../lib/records/tracking.ts';
import { writeProjectFile } from '../lib/repo/atomic-write.ts';
import { openChange } from '../lib/repo/change.ts';
import { findCommit, requireCommit } from '../lib/repo/git/repository.ts';
import { type Project, requireRepository } from '../lib/repo/project.ts';
import { CHANGE_OPTIONS, gateResult, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

async function lastVerified(project: Project): Promise<string | undefined> {
  const marker = readTracking(await project.workTree(), INTENT_MARKER);
  if (!marker) return undefined;
  const commit = findCommit(requireRepository(project), marker.commit ?? '');
  if (commit) return commit;
  const cause = marker.commit
    ? `names commit ${marker.commit}, which this repository does not have`
    : 'has no "commit:" line';
  throw new TrothError(
    `${INTENT_MARKER} ${cause}`,
    'Start from a commit that you trust:  troth verify-intent --base REV --advance',
  );
}

export default singleVerb({
  summary: 'Judge each edit to a test, and check that those that weaken or redefine one have a new intent record',
  example: 'troth verify-intent --base origin/main',
  writes: true,
  options: {
    ...CHANGE_OPTIONS,
    base: {
      ...CHANGE_OPTIONS.base,
      help: 'compare with the merge base of this revision (default: .intent-last-verified, else HEAD)',
    },
    advance: { type: 'flag', help: 'if the gate passes, record HEAD in .intent-last-verified' },
    force: { type: 'flag', help: 'with --advance, record HEAD whatever the gate says' },
  },
  async run(project, input) {
    const forced = input.advance && input.force;
    const base = input.base ?? (forced ? undefined : await lastVerified(project));
    const change = await openChange(project, { ...input, base });
    const settings = await looseningGate(project, change);
    const intent = await project.aside(() => intentGate(project, change));
    const judgment = {
      ...intent,
      findings: [...settings.findings, ...intent.findings],
      notes: [...settings.notes, ...intent.notes],
    };
    const advanced = input.advance && (forced || judgment.findings.length === 0);
    if (advanced)
      writeProjectFile(
        project.root,
        INTENT_MARKER,
        formatTracking('Intent gate last-verified', {
          commit: requireCommit(requireRepository(project), input.head ?? 'HEAD'),
        }),
      );
    const edited = judgment.changes.flatMap(({ behavior }) => (isUnspecified(behavior) ? [] : behavior.id));
    const isAuthorized = (id: string): boolean =>
      judgment.declared.has(id) && !judgment.findings.some(({ file }) => file === judgment.declared.get(id)?.file);
    return gateResult(
      judgment,
      [
        ...describeLoosened(settings),
        intent.changes.length > 0
          ? `${count(intent.changes.length, 'changed guarantee')}, each with a new intent record`
          : 'no guarantee changed',
      ].join('; '),
      {
        baseline: change.base.commit ?? null,
        changes: await changesJson(intent),
        edited_accepted: edited,
        records_in_change: judgment.records.map((record) => record.id),
        authorized: edited.filter(isAuthorized),
        unauthorized: edited.filter((id) => !isAuthorized(id)),
        loosened: loosenedJson(settings),
        advanced,
      },
    );
  },
});

runIfStarted(import.meta.url);
