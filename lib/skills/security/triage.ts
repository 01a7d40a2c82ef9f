import type { StoredFinding } from '../../../schemas/security-ledger.ts';
import { memoize } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { clipped } from '../../base/output/words.ts';
import { compareSeverity } from '../../base/vocabulary/security.ts';
import { walk } from '../../base/walk.ts';
import { openSources } from '../../findings/line-anchor.ts';
import { loadWholeGraph } from '../../graph/code-graph.ts';
import { compareIds } from '../../records/ids.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { citationFaults } from './citations.ts';
import { followFindings, isClosed } from './follow.ts';
import { behaviorFinder } from './judgment/background.ts';
import type { SecurityFinding } from './ledger.ts';

const CODE_CONTEXT = 3;
const MAX_LINE_LENGTH = 200;

type RankedFinding = SecurityFinding & {
  /** How many files depend on the flagged one, directly or not. */
  readonly blast_radius: number;
};

/** The gravest first and, among equals, the one that most of the project depends on. */
export async function rankFindings(
  project: Project,
  snapshot: Snapshot,
  findings: readonly SecurityFinding[],
): Promise<RankedFinding[]> {
  if (findings.length === 0) return [];
  const { dependents } = await loadWholeGraph(project, snapshot);
  const radiusOf = memoize((file: string) => walk([file], (path) => dependents.get(path) ?? []).size - 1);
  return findings
    .map((finding) => ({ ...finding, blast_radius: radiusOf(finding.file) }))
    .sort(
      (a, b) => compareSeverity(a.severity, b.severity) || b.blast_radius - a.blast_radius || compareIds(a.id, b.id),
    );
}

export function requireFinding<F extends StoredFinding>(findings: readonly F[], typed: string): F {
  const number = Number(/^(?:sec-?)?(\d+)$/i.exec(typed.trim())?.[1]);
  const finding = findings.find(({ id }) => Number(id.slice('SEC-'.length)) === number);
  if (!finding) throw new TrothError(`there is no finding ${typed}`, 'troth security-resolver list --all');
  return finding;
}

/** A finding at the place that its line now has in its file, which may not be where the last scan saw it. */
export function locateFinding<F extends StoredFinding>(snapshot: Snapshot, findings: readonly F[], finding: F) {
  const kin = findings.filter(({ file }) => file === finding.file);
  const followed = followFindings(openSources(snapshot), kin)[kin.indexOf(finding)];
  return { finding: { ...finding, ...followed?.now }, isLost: !!followed?.isLost };
}

/** The flagged line and its neighbours. A line that any finding holds to be a secret is never shown. */
export async function flaggedCode(
  project: Project,
  snapshot: Snapshot,
  findings: readonly StoredFinding[],
  { file, line }: StoredFinding,
): Promise<{ line: number; text: string }[]> {
  const sources = openSources(snapshot);
  const original = sources.lines(file);
  if (!original || !line) return [];
  const secrets = findings.filter((each) => each.file === file && each.category === 'secrets' && !isClosed(each));
  const hidden = followFindings(sources, secrets).map(({ now }) => now.line);
  const { redact } = await project.schemas.secrets();
  const shown = (text: string, at: number): string =>
    hidden.includes(at) ? '[redacted]' : clipped(text, MAX_LINE_LENGTH);
  return redact(original.join('\n'), file)
    .split('\n')
    .map((text, index) => ({ line: index + 1, text: shown(text, index + 1) }))
    .slice(Math.max(0, line - 1 - CODE_CONTEXT), line + CODE_CONTEXT);
}

interface Cover {
  readonly behavior: Behavior;
  /** Why it cannot be cited. */
  readonly fault: string | undefined;
}

/** The behaviors that reach a file. To reach it excuses nothing; a person must say that the conduct is what was meant. */
export async function behaviorsOnFile(project: Project, snapshot: Snapshot, file: string): Promise<Cover[]> {
  const behaviors = (await behaviorFinder(project, snapshot))(file);
  const citations = behaviors.map(({ id }) => ({ file, behavior_ref: id }));
  const faults = await citationFaults(project, snapshot, citations, 'never');
  return behaviors.map((behavior, index) => ({ behavior, fault: faults[index] }));
}
