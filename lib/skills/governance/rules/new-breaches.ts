import { pair } from '../../../base/collections.ts';
import { isMarkdown, isWithin, KNOWLEDGE_BASE, nameOf } from '../../../base/paths.ts';
import type { FileNode } from '../../../languages/contract.ts';
import { languageOf } from '../../../languages/languages.ts';
import type { Change } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { forbiddenFileTest, hasImports, readNodes, whyUnread, writtenImports } from './imports.ts';
import type { Breach, Inspection, Rule } from './rules.ts';
import { coveredBy, inspect } from './violations.ts';

/** Kinds of file that no resolver reads. Any other that is not source may be a config. */
const INERT = /\.(md|mdx|rst|txt|css|scss|less|html|svg|png|jpe?g|gif|webp|ico|woff2?|sql|sh|snap|csv|lock)$/i;

/** Whether a change to a file can make imports in other files lead elsewhere: a config, a package's mark or a deletion. */
function mayRedirect({ base, head }: Change, path: string): boolean {
  if (!hasImports(path)) return !isWithin(path, KNOWLEDGE_BASE) && !INERT.test(path) && !languageOf(path);
  return !head.files.has(path) || (nameOf(path) === languageOf(path)?.packageMark && !base.files.has(path));
}

/** A new cycle runs through a new import, and most edits add none. A file that cannot be read may have any. */
async function withNewImports(project: Project, { base, head, paths }: Change, rule: Rule): Promise<string[]> {
  const sources = [...paths].filter(hasImports);
  const old = await readNodes(project, base, sources);
  const current = await readNodes(project, head, sources);
  const targets = (node: FileNode | undefined): string[] =>
    node ? writtenImports(node, rule).map(({ to }) => to) : [];
  return [...current].flatMap(([path, node]) => {
    const known = new Set(targets(old.get(path)));
    return whyUnread(project, head, path, node) || targets(node).some((to) => !known.has(to)) ? [path] : [];
  });
}

/** The files in which a change can add a breach, or nothing for all. */
async function suspects(project: Project, change: Change, rule: Rule): Promise<string[] | undefined> {
  const paths = [...change.paths];
  if (rule.kind === 'forbid_text') return paths;
  if (paths.some((path) => mayRedirect(change, path))) return undefined;
  if (rule.kind === 'forbid_cycles') return withNewImports(project, change, rule);
  // A new file can draw old imports only to itself.
  const added = change.added.filter((path) => !isWithin(path, KNOWLEDGE_BASE) && !isMarkdown(path));
  if (added.length === 0) return paths;
  return added.some(await forbiddenFileTest(project, rule, await coveredBy(project, rule))) ? undefined : paths;
}

/**
 * Takes from `found` as many of each breach as `old` has. A file that moved keeps its breaches, so a path that only
 * one side has stands for any such path, if only by its name where it is a target.
 */
function subtract(found: readonly Breach[], now: Snapshot, old: readonly Breach[], then: Snapshot): Breach[] {
  const moved = (path: string): boolean => now.files.has(path) !== then.files.has(path);
  const place = (file: string): string => (moved(file) ? '' : file);
  const pairs = pair(found, old, [
    // An untouched line is matched first, so that the line reported is the one that was added.
    ({ file, subject, text }) => [file, subject, text],
    ({ file, subject }) => [place(file), moved(subject) ? nameOf(subject) : subject],
    ({ file, subject }) => [place(file), place(subject)],
  ]);
  return found.filter((breach) => !pairs.has(breach));
}

/** Those of `found`, which are breaches in `now`, that `then` does not have. */
export async function absentFrom(
  project: Project,
  then: Snapshot,
  rule: Rule,
  found: readonly Breach[],
  now: Snapshot,
): Promise<Breach[]> {
  if (found.length === 0) return [];
  const gone = [...then.files.keys()].filter((path) => !now.files.has(path));
  const paths = new Set([...found.map(({ file }) => file), ...gone]);
  return subtract(found, now, (await inspect(project, then, rule, paths)).breaches, then);
}

/** One new import makes every import around its cycle a breach. Only the new one is worth reporting. */
async function closingImports(project: Project, base: Snapshot, breaches: readonly Breach[]): Promise<Breach[]> {
  const nodes = await readNodes(project, base, [...new Set(breaches.map(({ file }) => file))]);
  const fresh = breaches.filter(
    ({ file, subject }) => !nodes.get(file)?.imports.some((edge) => edge.to === subject && !edge.typeOnly),
  );
  return fresh.length > 0 ? fresh : [...breaches];
}

/** The breaches of one rule that a change adds. What its base, or a commit being merged, already had is not new. */
export async function newBreaches(project: Project, change: Change, rule: Rule): Promise<Inspection> {
  const found = await inspect(project, change.head, rule, await suspects(project, change, rule));
  let breaches = found.breaches;
  for (const parent of [change.base, ...change.merging])
    breaches = await absentFrom(project, parent, rule, breaches, change.head);
  if (rule.kind === 'forbid_cycles' && breaches.length > 0)
    breaches = await closingImports(project, change.base, breaches);
  const unchecked = found.unchecked.filter(({ file }) => change.paths.has(file));
  return { breaches, unchecked, unresolved: found.unresolved.filter(({ file }) => change.paths.has(file)) };
}
