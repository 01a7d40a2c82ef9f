import type { Finding, Judgment } from '../base/finding.ts';
import { fileLine, lines, oneLine } from '../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../base/paths.ts';
import { isGenerated } from '../records/generated.ts';
import type { Change } from '../repo/change.ts';
import { findCommit } from '../repo/git/repository.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { LOG_FILES } from '../skills/governance/findings/log.ts';
import {
  closedByEdit,
  type OpenFinding,
  type OpenFindings,
  openFindings,
} from '../skills/governance/findings/standing.ts';

function toFinding({ id, check, against, spec, title, file, line, reason, escalated, prior }: OpenFinding): Finding {
  const broken = `${against.replace(':', ' ')}${title ? ` (${title})` : ''}`;
  return {
    gate: 'findings',
    rule: escalated ? 'finding-escalated' : 'finding-open',
    decision: against,
    title,
    file,
    line,
    message: lines(
      `${id}: ${spec ? `${spec} contradicts` : 'conflicts with'} ${broken}`,
      oneLine(reason),
      prior && `It was ${prior.verdict}${prior.date ? ` on ${prior.date}` : ''}: ${oneLine(prior.reason)}`,
    ),
    fix: `Fix it, or answer it as refuted, amended or fixed:  troth ${check} resolve --finding ${id} --verdict refuted --reason "…"`,
  };
}

export function findingsJudgment({ findings, notes, problems }: OpenFindings): Judgment {
  const unread = problems.map((problem) => ({
    gate: 'findings',
    rule: 'log-unreadable',
    ...problem,
    unverified: true,
  }));
  return { findings: [...findings.map(toFinding), ...unread], notes };
}

function closingNote({ id, check, against, file, line, reason }: OpenFinding): string {
  const about = [against.replace(':', ' '), fileLine({ file, line })].filter(Boolean).join(' at ');
  return `an edit closed ${id} (${about}: ${oneLine(reason)}); if that mended it:  troth ${check} resolve --finding ${id} --verdict fixed --reason "…"`;
}

/** An open finding never blocks a commit. It blocks what is about to be shared: a range of commits, or `check --all`. */
export async function findingsGate(project: Project, change: Change, all: boolean): Promise<Judgment> {
  const { head, base } = change;
  const isShared = head.kind !== 'index' && (all || change.tip !== undefined);
  const { findings, notes } = isShared
    ? findingsJudgment(await openFindings(project, head))
    : { findings: [], notes: [] };
  const closed = await closedByEdit(project, head, all ? undefined : base);
  // The artifact commit that follows a commit writes the generated files afresh.
  const stored = [...(all ? head.files.keys() : change.paths)].filter(
    (path) => isWithin(path, KNOWLEDGE_BASE) && (isShared || !isGenerated(path)),
  );
  const spoiled =
    stored.length > 0 ? await (await import('./stored-files.ts')).spoiledFiles(project, head, stored) : [];
  return { findings: [...spoiled, ...findings], notes: [...notes, ...closed.map(closingNote)] };
}

/** The findings that stand only in the work tree's logs, for a push of the commit that is checked out. */
export async function uncommittedFindings(project: Project, pushed: Snapshot): Promise<Judgment> {
  const none = { findings: [], notes: [] };
  if (findCommit(requireRepository(project), 'HEAD') !== pushed.commit) return none;
  const workTree = await project.workTree();
  if (Object.values(LOG_FILES).every((file) => workTree.files.get(file) === pushed.files.get(file))) return none;
  const committed = (await openFindings(project, pushed)).findings.map(({ id }) => id);
  const inWorkTree = (await openFindings(project, workTree)).findings;
  // A fix that is not committed does not go with the push.
  const inPushedCode = (await openFindings(project, pushed, workTree)).findings.filter(({ escalated }) => !escalated);
  const byId = new Map([...inPushedCode, ...inWorkTree].map((finding) => [finding.id, finding]));
  const isAnsweredHere = committed.some((id) => !byId.has(id));
  return findingsJudgment({
    findings: [...byId.values()].filter(({ id }) => !committed.includes(id)),
    notes: isAnsweredHere
      ? ['an answer in the resolution logs is not committed; commit it, or run: troth wrap-up']
      : [],
    problems: [],
  });
}
