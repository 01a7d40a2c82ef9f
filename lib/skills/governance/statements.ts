import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import type { FileProblem } from '../../base/finding.ts';
import { bodyOf } from '../../base/markdown-sections.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { lines, oneLine } from '../../base/output/words.ts';
import { type AdrStatus, adrId } from '../../base/vocabulary/decisions.ts';
import { type Adr, loadAdrs } from '../../records/adrs.ts';
import { loadPrinciples, type Principle } from '../../records/principles.ts';
import { loadSpecs, type Spec } from '../../records/specs.ts';
import { describeProblems } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, readTexts, type Snapshot } from '../../repo/snapshot.ts';
import { describeRule, isLive } from './rules/rules.ts';

/** The authority ladder, from the top. Two statements on one rung have no winner. */
type Tier = 'principle' | 'directive' | 'adr' | 'spec';

/** A principle, a directive, an ADR or a spec, as something that code or another statement can contradict. */
export interface Statement {
  /** `principle:3`, `directive:DIRECTIVE_004`, `ADR-007` or `SPEC-012`. */
  readonly id: string;
  readonly tier: Tier;
  readonly title: string;
  readonly file: string;
  /** A proposed ADR is judged, but nothing is judged against it. */
  readonly standing: 'binding' | 'proposed' | 'retired';
  readonly category: string | undefined;
  readonly related_code: readonly string[];
  /** What it decides, in short. */
  readonly decisions: readonly string[];
  /** False for an ADR with no Decision section, whose `decisions` are therefore not all that it decides. */
  readonly isOutlined: boolean;
  readonly supersedes: readonly string[];
  /** The titles of a spec's behaviors. */
  readonly promises: readonly string[];
}

export interface Statements {
  readonly statements: readonly Statement[];
  readonly problems: readonly FileProblem[];
}

/** What the doctrine binds a review to. Doctrine is another skill, so whoever joins the two hands these in. */
export interface Directives {
  readonly statements: readonly Statement[];
  readonly notes: readonly string[];
  /** Why they could not be read. */
  readonly failure?: string | undefined;
}

export const isDirective = (id: string): boolean => id.startsWith('directive:');

const ADR_STANDINGS: Readonly<Record<AdrStatus, Statement['standing']>> = {
  accepted: 'binding',
  proposed: 'proposed',
  superseded: 'retired',
  deprecated: 'retired',
  rejected: 'retired',
};

const BARE = { category: undefined, related_code: [], isOutlined: true, supersedes: [], promises: [] };

function ofPrinciple({ number, title, text, file }: Principle): Statement {
  const decisions = [text].filter(Boolean);
  return { ...BARE, id: `principle:${number}`, tier: 'principle', title, file, standing: 'binding', decisions };
}

export function ofDirective(urn: string, title: string, file: string, text: readonly string[]): Statement {
  const decisions = [lines(text)].filter(Boolean);
  return { ...BARE, id: statementId(urn), tier: 'directive', title, file, standing: 'binding', decisions };
}

function ofAdr({ id, title, file, status, related_code, decision, rules, supersedes }: Adr): Statement {
  const decisions = [decision, ...rules.map(describeRule)].filter(Boolean);
  const [standing, isOutlined] = [ADR_STANDINGS[status], decision !== ''];
  return { ...BARE, id, tier: 'adr', title, file, standing, related_code, decisions, supersedes, isOutlined };
}

function ofSpec(spec: Spec): Statement {
  const { id, title, file, category, related_code } = spec;
  return {
    ...BARE,
    id,
    tier: 'spec',
    title,
    file,
    standing: isLive(spec) ? 'binding' : 'retired',
    category,
    related_code,
    decisions: [...spec.intentional_decisions, ...spec.rules.map(describeRule)],
    promises: spec.behaviors.flatMap((behavior) => (behavior.state === 'deprecated' ? [] : [behavior.title])),
  };
}

export const loadStatements = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Statements> => {
  const principles = await loadPrinciples(project, snapshot);
  const adrs = await loadAdrs(project, snapshot);
  const specs = await loadSpecs(project, snapshot);
  return {
    statements: [...principles.principles.map(ofPrinciple), ...adrs.adrs.map(ofAdr), ...specs.specs.map(ofSpec)],
    problems: [...principles.problems, ...adrs.problems, ...specs.problems],
  };
});

/** An id as people and models type it. A bare number is a principle's. */
export function statementId(typed: string): string {
  const [, principle] = /^(?:principle[-: #]*|p)?(\d+)$/i.exec(typed.trim()) ?? [];
  const [, spec] = /^spec[-_ ]?0*(\d+)$/i.exec(typed.trim()) ?? [];
  const [, numbered] = /^(?:directive[-_: ]*)+0*(\d+)$/i.exec(typed.trim()) ?? [];
  const [, named] = /^directive[: ] *(\S+)$/i.exec(typed.trim()) ?? [];
  if (numbered) return `directive:DIRECTIVE_${numbered.padStart(3, '0')}`;
  if (named) return `directive:${named.toUpperCase().replaceAll('-', '_')}`;
  if (principle) return `principle:${Number(principle)}`;
  return spec ? `SPEC-${spec.padStart(3, '0')}` : adrId(typed);
}

export function requireStatement({ statements, problems }: Statements, typed: string): Statement {
  const id = statementId(typed);
  const found = statements.find((statement) => statement.id === id || statement.id === typed);
  if (found) return found;
  const unread = describeProblems(problems);
  if (id.startsWith('principle:'))
    throw new TrothError(lines(`there is no ${id.replace(':', ' ')}`, unread), 'troth principles list');
  if (isDirective(id))
    throw new TrothError(`no review is held to ${id.replace(':', ' ')}`, 'troth doctrine context --action review');
  const ids = statements.map((statement) => statement.id);
  const list = id.startsWith('SPEC-') ? 'troth spec list' : 'troth adr list';
  throw new TrothError(lines(`there is no ${id}${didYouMean(id, ids)}`, unread), list);
}

/** A record's Markdown, less its frontmatter, its comments and its history. */
function proseOf(source: string): string {
  return bodyOf(source)
    .replace(/<!--[\s\S]*?(-->|$)/g, '')
    .replace(/(^|\n)## +change history\b[\s\S]*?(?=\n##? |$)/i, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** An ADR or a spec, which has a Markdown file to itself. */
export const isRecord = ({ tier }: Statement): boolean => tier === 'adr' || tier === 'spec';

/** All that each statement says. Dates, tags, states and locators are left out: they state no intent. */
export function fullTexts(snapshot: Snapshot, statements: readonly Statement[]): Map<Statement, string> {
  const files = statements.filter(isRecord).map(({ file }) => file);
  const sources = new Map(readTexts(snapshot, [...new Set(files)]));
  return new Map(
    statements.map((statement) => {
      const prose = proseOf(sources.get(statement.file) ?? '');
      const decisions = statement.decisions.filter((decision) => !prose.includes(decision));
      const listed = (label: string, items: readonly string[]): string[] => items.map((item) => `- ${label}: ${item}`);
      const head = isRecord(statement) ? listed('Decision', decisions) : decisions;
      return [statement, lines(head, listed('Behavior', statement.promises), prose !== '' && `\n${prose}`).trim()];
    }),
  );
}

/** Changes when the wording of any of the statements does. */
export function wordingDigest(snapshot: Snapshot, statements: readonly Statement[]): string {
  const wordings = [...fullTexts(snapshot, statements)].map(([{ title }, text]) => oneLine(`${title} ${text}`));
  return digest(wordings.sort().join('\n')).slice(0, 16);
}
