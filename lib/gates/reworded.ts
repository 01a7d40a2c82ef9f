import { groupBy } from '../base/collections.ts';
import { inLine } from '../base/output/terminal.ts';
import { count, fileLine, sample } from '../base/output/words.ts';
import { citingFiles, testsIn } from '../guarantees/requirements/citing-tests.ts';
import { loadLinks, type RequirementLink } from '../guarantees/requirements/links.ts';
import { parseLocator } from '../languages/locator.ts';
import { isAbout, loadDeltas, snapshotBefore } from '../records/foreign/deltas.ts';
import { isNumbered, loadRequirements, type Requirement } from '../records/foreign/requirements.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';

const MAX_NOTES = 10;

async function versionOf(project: Project, snapshot: Snapshot, test: string): Promise<string | undefined> {
  const { file, fragment } = parseLocator(test);
  if (fragment === undefined) return snapshot.files.get(file);
  return testsIn(await citingFiles(project, snapshot, [file])).find(({ locator }) => locator === test)?.digest;
}

/** An OpenSpec spec is reworded when its change is archived, and the tests may have followed at any time since the proposal. */
async function startFor(project: Project, { base }: Change, requirement: Requirement): Promise<Snapshot> {
  const delta = (await loadDeltas(project, base)).find((each) => each.isOpen && isAbout(each, requirement));
  return (delta && base.commit && (await snapshotBefore(project, base.commit, delta))) || base;
}

/** Notes on the requirements that a change rewords or renumbers, while their tests stay as they were. */
export async function describeReworded(project: Project, change: Change): Promise<string[]> {
  const { base, head, paths } = change;
  const [before, after] = [await loadRequirements(project, base), await loadRequirements(project, head)];
  const byKey = new Map(after.requirements.map((each) => [each.key, each]));
  const changed = before.requirements.flatMap((old) => {
    const now = byKey.get(old.key);
    if (now?.text === old.text && now.parent?.statement === old.parent?.statement) return [];
    const moved =
      isNumbered(old) && after.requirements.find(({ file, text }) => file === old.file && text === old.text);
    const current = moved || now;
    return current ? [{ old, now: current }] : [];
  });
  const links = groupBy(changed.length > 0 ? (await loadLinks(project, base)).links : [], ({ key }) => key);
  const notes: string[] = [];
  for (const { old, now } of changed) {
    const isMoved = now.key !== old.key;
    const own = (links.get(old.key) ?? []).filter(({ by }) => !isMoved || by === 'citation');
    if (own.length === 0) continue;
    const start = await startFor(project, change, old);
    const standing: RequirementLink[] = [];
    for (const link of own)
      if ((await versionOf(project, start, link.test)) === (await versionOf(project, head, link.test)))
        standing.push(link);
    const tests = sample(
      standing.map(({ test }) => test),
      3,
    );
    const subject = `${inLine(old.key)} (${fileLine(now)})`;
    if (standing.length < own.length) continue;
    if (!isMoved) notes.push(`${subject} was reworded, and no test of it changed: ${tests}`);
    else if (!own.some(({ test }) => paths.has(parseLocator(test).file)))
      notes.push(`${subject} is now ${now.name}, and its old number is still cited by ${tests}`);
  }
  const more = notes.length - MAX_NOTES;
  return [
    ...notes.slice(0, MAX_NOTES),
    ...(more > 0 ? [`${count(more, 'more requirement')} changed, and no test with them`] : []),
    ...after.problems
      .filter(
        ({ file, message }) =>
          paths.has(file) && !before.problems.some((old) => old.file === file && old.message === message),
      )
      .slice(0, MAX_NOTES)
      .map((problem) => `${fileLine(problem)}  ${inLine(problem.message)}`),
  ];
}
