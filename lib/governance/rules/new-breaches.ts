import { groupBy } from '../../collections.ts';
import { extensionOf, isWithin, KNOWLEDGE_BASE, nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import type { Change } from '../../store/change.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { hasImports, readNodes } from './imports.ts';
import type { Breach, Inspection, Rule } from './rules.ts';
import { inspect } from './violations.ts';

/** The files in which a change can add a breach, or nothing for all: a new file or a config can redirect any import. */
function suspects(change: Change, rule: Rule): string[] | undefined {
  const paths = [...change.paths];
  if (rule.kind === 'forbid_text') return paths;
  const mayRedirect = (path: string): boolean =>
    hasImports(path)
      ? !(change.base.files.has(path) && change.head.files.has(path))
      : !isWithin(path, KNOWLEDGE_BASE) && extensionOf(path) !== '.md';
  return paths.some(mayRedirect) ? undefined : paths;
}

/**
 * Takes from `found` as many of each breach as `old` has. A file that moved keeps its breaches, so a path that only
 * one side has stands for any such path, if only by its name where it is a target.
 */
function subtract(found: readonly Breach[], now: Snapshot, old: readonly Breach[], then: Snapshot): Breach[] {
  const moved = (path: string): boolean => now.files.has(path) !== then.files.has(path);
  const place = (file: string): string => (moved(file) ? '' : file);
  const keys: ((breach: Breach) => string)[] = [
    // An untouched line is matched first, so that the line reported is the one that was added.
    ({ file, subject, text }) => `${file}\0${subject}\0${text}`,
    ({ file, subject }) => `${place(file)}\0${moved(subject) ? nameOf(subject) : subject}`,
    ({ file, subject }) => `${place(file)}\0${place(subject)}`,
  ];
  let [left, spare] = [[...found], [...old]];
  for (const keyOf of keys) {
    const pool = groupBy(spare, keyOf);
    left = left.filter((breach) => !pool.get(keyOf(breach))?.pop());
    spare = [...pool.values()].flat();
  }
  return left;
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
  const nodes = await readNodes(
    project,
    base,
    [...new Set(breaches.map(({ file }) => file))].filter((file) => base.files.has(file)),
  );
  const fresh = breaches.filter(
    ({ file, subject }) => !nodes.get(file)?.imports.some((edge) => edge.to === subject && !edge.typeOnly),
  );
  return fresh.length > 0 ? fresh : [...breaches];
}

/** The breaches of one rule that a change adds. What its base, or a commit being merged, already had is not new. */
export async function newBreaches(project: Project, change: Change, rule: Rule): Promise<Inspection> {
  const found = await inspect(project, change.head, rule, suspects(change, rule));
  let breaches = found.breaches;
  for (const parent of [change.base, ...change.merging])
    breaches = await absentFrom(project, parent, rule, breaches, change.head);
  if (rule.kind === 'forbid_cycles' && breaches.length > 0)
    breaches = await closingImports(project, change.base, breaches);
  const unchecked = found.unchecked.filter(({ file }) => change.paths.has(file));
  return { breaches, unchecked, unresolved: found.unresolved.filter(({ file }) => change.paths.has(file)) };
}
