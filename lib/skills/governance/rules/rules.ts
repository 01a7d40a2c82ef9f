import type { RuleRecord } from '../../../../schemas/rule.ts';
import { expandBraces } from '../../../base/glob.ts';
import { listed } from '../../../base/output/words.ts';
import { loadAdrs } from '../../../records/adrs.ts';
import { loadSpecs, type Spec } from '../../../records/specs.ts';
import type { Project } from '../../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../../repo/snapshot.ts';

export interface Rule extends RuleRecord {
  /** The accepted decision or live spec that carries it. */
  readonly source: { readonly id: string; readonly title: string; readonly file: string };
  /** The same for two rules that forbid the same things, wherever they stand. */
  readonly key: string;
}

/** One place where code breaks a rule. */
export interface Breach {
  readonly file: string;
  readonly line: number;
  /** What is imported, or the text that matched. With the file, it tells one breach from another when lines move. */
  readonly subject: string;
  readonly message: string;
  /** For forbidden text, its whole line. */
  readonly text?: string;
  readonly detail?: readonly string[] | undefined;
}

export interface Inspection {
  readonly breaches: readonly Breach[];
  /** Files that the rule covers and that could not be checked. */
  readonly unchecked: readonly { readonly file: string; readonly reason: string }[];
  /** Imports that lead nowhere that troth can see, such as to a computed name. */
  readonly unresolved: readonly { readonly file: string; readonly line: number }[];
}

export type PathTest = (path: string) => boolean;

/** Finds where `paths` break a rule of one kind. `isCovered` tests a path against the rule's `files`. */
export type Inspector = (
  project: Project,
  snapshot: Snapshot,
  rule: Rule,
  paths: readonly string[],
  isCovered: PathTest,
) => Promise<Inspection>;

export function isLive(spec: Spec): boolean {
  return spec.status !== 'deprecated' && spec.status !== 'superseded';
}

/** The rules that bind in a snapshot. */
export const loadRules = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Rule[]> => {
  const adrs = (await loadAdrs(project, snapshot)).adrs.filter((adr) => adr.status === 'accepted');
  const specs = (await loadSpecs(project, snapshot)).specs.filter(isLive);
  return [...adrs, ...specs].flatMap(({ id, title, file, rules }) =>
    rules.map((rule) => ({
      ...rule,
      source: { id, title, file },
      key: JSON.stringify([rule.kind, rule.files, rule.patterns, rule.type_imports]),
    })),
  );
});

/**
 * Gitignore patterns, with two things that people expect and git lacks: `{a,b}`, and a `!` that also reaches into a
 * folder that an earlier pattern named.
 */
export async function pathTest(project: Project, patterns: readonly string[]): Promise<PathTest> {
  if (patterns.length === 0) return () => false;
  const { compilePatterns } = await project.schemas.patterns();
  const tests = patterns.map((pattern) => ({
    includes: !pattern.startsWith('!'),
    matches: compilePatterns(expandBraces(pattern.replace(/^!/, ''))),
  }));
  return (path) => tests.findLast(({ matches }) => matches(path))?.includes ?? false;
}

export function describeRule({ kind, files, patterns }: RuleRecord): string {
  const [where, what] = [files.join(', '), patterns.join(', ')];
  const wordings = {
    forbid_imports: `${where} may not import ${what}`,
    allow_imports: `${where} may import only ${what || 'its own files'}`,
    forbid_cycles: `${where} may not be part of an import cycle`,
    forbid_text: `${where} may not hold text that matches ${what}`,
  };
  return wordings[kind];
}

export function describeUnresolved(places: readonly string[]): string[] {
  return listed('no rule was applied to imports that could not be resolved', places);
}
