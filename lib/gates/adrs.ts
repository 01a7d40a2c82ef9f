import { groupBy } from '../base/collections.ts';
import { type Finding, type Judgment, unreadable } from '../base/finding.ts';
import { didYouMean } from '../base/output/closest.ts';
import { count } from '../base/output/words.ts';
import { trail, walk } from '../base/walk.ts';
import { type Adr, loadAdrs } from '../records/adrs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';

const LINKS = ['supersedes', 'superseded_by'] as const;

function finding(adr: Adr, rule: string, line: number, message: string, fix: string): Finding {
  return { gate: 'adrs', rule, decision: adr.id, title: adr.title, file: adr.file, line, message, fix };
}

function duplicates(adrs: readonly Adr[]): Finding[] {
  return [...groupBy(adrs, ({ id }) => id).values()].flatMap(([first, ...others]) =>
    others.map((adr) =>
      finding(
        adr,
        'duplicate-id',
        1,
        `${adr.id} is also used by ${first?.file}`,
        'To give the newer one an id of its own:  troth spec renumber',
      ),
    ),
  );
}

function danglingLinks(adrs: readonly Adr[]): Finding[] {
  const ids = new Set(adrs.map(({ id }) => id));
  return adrs.flatMap((adr) =>
    LINKS.flatMap((link) =>
      adr[link]
        .filter((target) => !ids.has(target))
        .map((target) => {
          const message = `${link} names ${target}, which does not exist${didYouMean(target, ids)}`;
          return finding(adr, 'dangling-link', adr.lines[link], message, 'Correct the link, or restore that record.');
        }),
    ),
  );
}

/** Each link counts once, from the old decision to the new, whichever of the two records states it. */
function successors(adrs: readonly Adr[]): (id: string) => string[] {
  const pairs = adrs.flatMap(({ id, supersedes, superseded_by }) => [
    ...superseded_by.map((next) => ({ id, next })),
    ...supersedes.map((old) => ({ id: old, next: id })),
  ]);
  const byId = groupBy(pairs, (pair) => pair.id);
  return (id) => (byId.get(id) ?? []).map((pair) => pair.next);
}

function circles(adrs: readonly Adr[]): Finding[] {
  const next = successors(adrs);
  const told = new Set<string>();
  return adrs.flatMap((adr) => {
    const reached = walk(next(adr.id), next);
    if (told.has(adr.id) || !reached.has(adr.id)) return [];
    const circle = [adr.id, ...trail(reached, adr.id)];
    for (const id of circle) told.add(id);
    const line = adr.lines[adr.superseded_by.length > 0 ? 'superseded_by' : 'supersedes'];
    const message = `decisions supersede each other in a circle: ${circle.join(' → ')}`;
    return [finding(adr, 'circular-link', line, message, 'Remove the link that points the wrong way.')];
  });
}

/** Legal, but seldom meant: both decisions bind. */
function stillBinding(adrs: readonly Adr[]): string[] {
  const next = successors(adrs);
  const accepted = new Set(adrs.filter(({ status }) => status === 'accepted').map(({ id }) => id));
  return adrs.flatMap(({ id, file, lines, status }) => {
    const successor = status === 'accepted' && next(id).find((other) => accepted.has(other));
    return successor
      ? [`${file}:${lines.status}  ${successor} supersedes ${id}, which is still accepted and so still binds`]
      : [];
  });
}

/** Records are valid, ids are unique, and supersede links lead somewhere and not back. */
export async function verifyAdrs(project: Project, snapshot: Snapshot): Promise<Judgment> {
  const { adrs, problems, notes, foreignFiles } = await loadAdrs(project, snapshot);
  // A link to a record that cannot be read would be told as a second fault.
  const links = problems.every(({ file }) => foreignFiles.has(file)) ? danglingLinks(adrs) : [];
  return {
    findings: [
      ...problems.map((problem) => unreadable('adrs', 'adr-unreadable', problem)),
      ...duplicates(adrs),
      ...links,
      ...circles(adrs),
    ],
    notes: [...notes, ...stillBinding(adrs)],
  };
}

/** As a gate on a change. A fault that another tool's records had before the change does not block it. */
export async function adrsGate(project: Project, change: Change): Promise<Judgment> {
  const { findings, notes } = await verifyAdrs(project, change.head);
  const fresh = notes.filter((note) => change.paths.has(note.slice(0, note.search(/:\d+ {2}/))));
  if (findings.length === 0) return { findings, notes: fresh };
  const identity = ({ rule, file }: Finding): string => `${rule} ${file}`;
  const old = new Set((await verifyAdrs(project, change.base)).findings.map(identity));
  const { foreignFiles } = await loadAdrs(project, change.head);
  const isInherited = (fault: Finding): boolean => foreignFiles.has(fault.file as string) && old.has(identity(fault));
  const inherited = findings.filter(isInherited).length;
  return {
    findings: findings.filter((fault) => !isInherited(fault)),
    notes:
      inherited > 0
        ? [...fresh, `decision records have ${count(inherited, 'older fault')}; see troth adr verify`]
        : fresh,
  };
}
