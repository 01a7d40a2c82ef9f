import { count, paragraphs } from '../../../base/output/words.ts';
import { intentGate } from '../../../gates/intent.ts';
import { type Project, requireRepository } from '../../../repo/project.ts';
import { readSettingsOrNone } from '../../../repo/settings.ts';
import { type Answer, WAYS_OUT } from '../event.ts';
import { isRecordFile, turnChange, versionOfTest } from './change.ts';
import { readTurn, saveTurn } from './state.ts';

const MAX_EDITS = 5;
const BRIEFLY = { most: 14, length: 120, wording: (evidence: string): string => evidence };

async function recordFiles(project: Project): Promise<Record<string, string>> {
  return Object.fromEntries([...(await project.workTree()).files].filter(([path]) => isRecordFile(path)));
}

export async function noteAsking(project: Project, session: string): Promise<void> {
  const repository = requireRepository(project);
  saveTurn(repository, session, { ...readTurn(repository, session), beforeAsking: await recordFiles(project) });
}

/** The call that the person was asked about has run, so they have agreed to the records that it wrote. */
export async function noteConsent(project: Project, session: string): Promise<void> {
  const repository = requireRepository(project);
  const { beforeAsking, ...turn } = readTurn(repository, session);
  if (!beforeAsking) return;
  const written = Object.entries(await recordFiles(project)).filter(([path, id]) => beforeAsking[path] !== id);
  saveTurn(repository, session, { ...turn, agreed: { ...turn.agreed, ...Object.fromEntries(written) } });
}

/** Tells the agent, by reading alone, of each test that has become weaker or has gone since it was last told. */
export async function afterEdit(project: Project, session: string): Promise<Answer> {
  const repository = requireRepository(project);
  const turn = readTurn(repository, session);
  const { change } = await turnChange(project, turn.start);
  const { changes, declared } = await intentGate(project, change, { readOnly: true });
  const open = changes.filter(
    (each) =>
      (each.verdict === 'weaker' || each.verdict === 'removed') &&
      !declared.has(each.behavior.id) &&
      turn.start?.tests[each.behavior.id] !== versionOfTest(each),
  );
  const told = Object.fromEntries(
    open.map(({ behavior, verdict, evidence }) => [behavior.id, `${verdict}: ${evidence}`]),
  );
  const news = open.filter(({ behavior }) => turn.told[behavior.id] !== told[behavior.id]);
  if (JSON.stringify(told) !== JSON.stringify(turn.told))
    saveTurn(repository, session, { ...readTurn(repository, session), told });
  if (news.length === 0 || (await readSettingsOrNone(project, change.base)).gates?.intent === 'off') return {};
  const { editsOf, formatEdit } = await import('../../../gates/edits.ts');
  const edits = await editsOf(project, change, news);
  const text = paragraphs(
    `troth: ${count(news.length, 'test now promises', 'tests now promise')} less than before.`,
    ...edits.slice(0, MAX_EDITS).map((edit) => formatEdit(edit, BRIEFLY)),
    edits.length > MAX_EDITS && `For ${count(edits.length - MAX_EDITS, 'more edit')}, run:  troth verify-intent`,
    `Unless you are in the middle of moving a test, put back what it checked. ${WAYS_OUT}`,
  );
  return { action: { kind: 'tell', text } };
}
