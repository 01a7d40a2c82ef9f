import { fileLine } from '../../../base/output/words.ts';
import { takeCensus } from '../../../graph/census.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { inspectCycles } from './cycles.ts';
import { hasImports, inspectImports } from './imports.ts';
import {
  describeRule,
  describeUnresolved,
  type Inspection,
  loadRules,
  type PathTest,
  pathTest,
  type Rule,
} from './rules.ts';
import { inspectText } from './text.ts';

const INSPECTORS = {
  forbid_imports: inspectImports,
  allow_imports: inspectImports,
  forbid_cycles: inspectCycles,
  forbid_text: inspectText,
};

const NOT_THE_PROJECTS = /(^|\/)(node_modules|\.troth)\//;
const coverage = new WeakMap<Rule, Promise<PathTest>>();

export function coveredBy(project: Project, rule: Rule): Promise<PathTest> {
  if (!coverage.has(rule)) coverage.set(rule, pathTest(project, rule.files));
  return coverage.get(rule) as Promise<PathTest>;
}

/** Where some files, or all, break one rule. */
export async function inspect(
  project: Project,
  snapshot: Snapshot,
  rule: Rule,
  paths?: Iterable<string>,
): Promise<Inspection> {
  const isCovered = await coveredBy(project, rule);
  const present = paths
    ? [...paths].filter((path) => snapshot.files.has(path))
    : [...snapshot.files.keys()].filter(isCovered);
  const own = present.filter((path) => !NOT_THE_PROJECTS.test(path)).sort();
  return INSPECTORS[rule.kind](project, snapshot, rule, own, isCovered);
}

/** Says so when a rule can never fire: a renamed folder must not retire it in silence. */
export async function idleNote(project: Project, snapshot: Snapshot, rule: Rule): Promise<string | undefined> {
  const isCovered = await coveredBy(project, rule);
  let cause = 'matches no file';
  for (const path of snapshot.files.keys()) {
    if (!isCovered(path)) continue;
    if (rule.kind === 'forbid_text' || hasImports(path)) return undefined;
    cause = 'matches no file whose imports troth can read';
  }
  return `${rule.source.file}:${rule.line}  this rule of ${rule.source.id} ${cause}: ${rule.files.join(', ')}`;
}

/** Says so when some of these files are source in a language whose imports troth cannot read. */
export async function unreadNote(project: Project, rule: Rule, paths: Iterable<string>): Promise<string | undefined> {
  if (rule.kind === 'forbid_text') return undefined;
  const isCovered = await coveredBy(project, rule);
  const { files, extensions } = takeCensus([...paths].filter((path) => !hasImports(path) && isCovered(path)));
  if (files === 0) return undefined;
  return `the import rules of ${rule.source.id} cannot read ${Object.keys(extensions).join(', ')} files`;
}

export interface Violation {
  /** The id of the decision or spec whose rule is broken. */
  readonly decision: string;
  readonly title: string;
  readonly kind: Rule['kind'];
  /** The rule in words. */
  readonly rule: string;
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

interface Violations {
  readonly violations: readonly Violation[];
  /** Rules that match no file, and what could not be checked. */
  readonly notes: readonly string[];
}

/** The violations that a snapshot already holds, in all its files or in some. */
export async function ruleViolations(
  project: Project,
  snapshot: Snapshot,
  paths?: readonly string[],
): Promise<Violations> {
  const violations: Violation[] = [];
  const notes = new Set<string>();
  const unresolved = new Set<string>();
  const wanted = paths && new Set(paths);
  for (const rule of await loadRules(project, snapshot)) {
    const { id: decision, title } = rule.source;
    const found = await inspect(project, snapshot, rule, paths);
    for (const { file, line, message } of found.breaches) {
      if (!wanted || wanted.has(file))
        violations.push({ decision, title, kind: rule.kind, rule: describeRule(rule), file, line, message });
    }
    for (const place of found.unresolved) unresolved.add(fileLine(place));
    for (const { file, reason } of found.unchecked) notes.add(`${file} was not checked against ${decision}: ${reason}`);
    const idle = paths ? undefined : await idleNote(project, snapshot, rule);
    const gap = idle ?? (await unreadNote(project, rule, paths ?? snapshot.files.keys()));
    if (gap) notes.add(gap);
  }
  return { violations, notes: [...notes, ...describeUnresolved([...unresolved])] };
}
