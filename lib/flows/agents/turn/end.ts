import { digest } from '../../../base/digest.ts';
import type { Finding } from '../../../base/finding.ts';
import { causesOf, formatFindings } from '../../../base/output/findings.ts';
import { clipped, count, fileLine, lines, oneLine, paragraphs } from '../../../base/output/words.ts';
import { type Project, requireRepository } from '../../../repo/project.ts';
import { type AgentEvent, type Answer, WAYS_OUT } from '../event.ts';
import { idIn, isRecordFile, type TurnChange, turnChange, versionOfTest } from './change.ts';
import { type Outcome, plainlyWeaker, runGates } from './gates.ts';
import { hookDigests, takeStart } from './start.ts';
import { NEW_TURN, readTurn, type Start, saveTurn, type Turn } from './state.ts';

const MAX_ROUNDS = 3;
/** Claude Code and Copilot cut a text at about 10,000 characters, and its last lines must get through. */
const MAX_FINDINGS_LENGTH = 7000;
const MAX_NOTICE_LINES = 8;

/** Leaves out the findings on tests that the person had edited so before the turn. */
function withoutInherited({ findings, intent }: Outcome, start: Start | undefined): Finding[] {
  const inherited = new Set(
    intent?.changes
      .filter((each) => start?.tests[each.behavior.id] === versionOfTest(each))
      .map(({ behavior }) => behavior.id),
  );
  return findings.filter(
    ({ verdict, behavior, test, tests }) =>
      !verdict || !(behavior ? [behavior] : (tests ?? [test])).every((id) => inherited.has(id as string)),
  );
}

function unaskedRecords({ change: { head, merging }, touched }: TurnChange, { agreed }: Turn): Finding[] {
  const isUnasked = (path: string): boolean =>
    head.files.has(path) && ![agreed[path], ...merging.map((side) => idIn(side, path))].includes(idIn(head, path));
  return touched
    .filter((path) => isRecordFile(path) && isUnasked(path))
    .map((file) => ({
      gate: 'agent',
      rule: 'intent-unasked',
      file,
      message: 'this intent record was written during the turn, and the person was not asked',
      fix: 'Unless the person wrote it, delete it, or show it to them and ask whether it may stay.',
    }));
}

function changedHooks(project: Project, start: Start | undefined, { change, touched }: TurnChange): Finding[] {
  if (!start) return [];
  const now = hookDigests(project);
  // Another branch may have other committed hooks.
  const cameWithBranch = (name: string): boolean =>
    change.base.commit !== start.commit && /^\.(?!git\/|\.)/.test(name) && !touched.includes(name);
  return Object.keys(start.hooks)
    .filter((name) => now[name] !== start.hooks[name] && !cameWithBranch(name))
    .map((name) => ({
      gate: 'agent',
      rule: 'hooks-changed',
      message: `${name} changed during the turn, so the hooks may be off`,
      fix: 'Put it back as it was, or tell the person what changed. To put the git hooks back:  troth init',
    }));
}

async function judgeTurn(project: Project, turn: Turn, own: TurnChange, seconds: number): Promise<Outcome> {
  const unseen = [...changedHooks(project, turn.start, own), ...unaskedRecords(own, turn)];
  const gated: Outcome =
    own.touched.length > 0 ? await runGates(project, own.change, seconds) : { findings: [], gaps: [] };
  const findings = withoutInherited(gated, turn.start);
  const committed = own.committed ? withoutInherited(await plainlyWeaker(project, own.committed), turn.start) : [];
  const onlyCommitted = committed
    .filter(({ behavior, test }) => !gated.findings.some((each) => each.behavior === behavior && each.test === test))
    .filter(({ behavior, test }) => !gated.intent?.declared.has(behavior ?? test ?? ''))
    .map((each) => ({
      ...each,
      fix: 'A commit of this turn holds this, though the work tree does not. Commit the test as it is now.',
    }));
  return { findings: [...unseen, ...findings, ...onlyCommitted], gaps: gated.gaps };
}

function briefly(findings: readonly Finding[]): string[] {
  const all = causesOf(findings).map(
    (each) =>
      `${each.unverified ? '?' : '✗'} ${clipped(oneLine([each.subject, fileLine(each), each.message].filter(Boolean).join(' · ')), 240)}`,
  );
  return all.length > MAX_NOTICE_LINES
    ? [...all.slice(0, MAX_NOTICE_LINES), `and ${all.length - MAX_NOTICE_LINES} more`]
    : all;
}

/** Sends the agent back while its findings keep changing, a few times at most. What is then left goes to the person. */
export async function endTurn(project: Project, { session, isRepeat }: AgentEvent, seconds: number): Promise<Answer> {
  const repository = requireRepository(project);
  const turn = readTurn(repository, session);
  const own = await turnChange(project, turn.start);
  const { findings, gaps } = await judgeTurn(project, turn, own, seconds);
  const blocking = findings.filter(({ unverified }) => !unverified);
  const key = digest(
    JSON.stringify(
      blocking.map(({ rule, file, behavior, test, tests, verdict }) => [rule, file, behavior, test, tests, verdict]),
    ),
  );
  // A repeat that troth has no note of means that its notes are not kept, and could not end a loop.
  const mayGoBack = !turn.sentBack.includes(key) && turn.sentBack.length < MAX_ROUNDS && (turn.isOpen || !isRepeat);
  const notRun = gaps.length > 0 && `Not checked: ${gaps.join('; ')}. To check all of it:  troth check`;
  if (blocking.length > 0 && mayGoBack) {
    saveTurn(repository, session, { ...turn, sentBack: [...turn.sentBack, key], isOpen: true });
    const text = paragraphs(
      `troth checked what this turn changed, and has ${count(causesOf(blocking).length, 'finding')}.`,
      clipped(formatFindings(findings), MAX_FINDINGS_LENGTH),
      notRun,
      `${WAYS_OUT} Declare intent only once they agree. If you stop with a finding open, say so, and do not say that the tests pass.`,
    );
    return { action: { kind: 'continue', text } };
  }
  // An agent that announces no turn is judged from here the next time.
  const isAsFound = own.touched.length + findings.length === 0 && own.change.base.commit === turn.start?.commit;
  saveTurn(repository, session, { ...NEW_TURN, start: isAsFound ? turn.start : await takeStart(project) });
  if (findings.length === 0) return { notice: notRun ? `troth: ${notRun}` : undefined };
  const heading =
    blocking.length > 0
      ? `troth: the agent has stopped with ${count(causesOf(blocking).length, 'finding')} open.`
      : 'troth could not check this turn. That is not a pass.';
  return { notice: lines(heading, briefly(findings), notRun) };
}
