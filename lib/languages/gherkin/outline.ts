import { oneLine } from '../../base/output/words.ts';
import { contentOfWords, digestOfWords, stringWord, unlessEmpty, unreadableOutline } from '../../syntax/content.ts';
import type { Dialect, Outline, Unit } from '../../syntax/outline.ts';

export const SCAFFOLD_MARK = 'TODO(scaffold)';
/** The tags that tie a feature to its spec. They are links, and no part of a guarantee. */
export const LINK_TAG = /^@(SPEC|BEH)-\d+$/i;

const HEADING =
  /^(Feature|Business Need|Ability|Rule|Background|Scenario(?: Outline| Template)?|Examples?|Scenarios):(.*)$/;
const STEP = /^(Given|When|Then|And|But|\*) +(.*)$/;
const FENCE = /^("""|```)/;
const MAX_STEPS = 2000;

type Kind = 'feature' | 'rule' | 'background' | 'scenario';

/** A heading with all that follows it, up to the next one. Examples stay with their scenario. */
interface Section {
  readonly kind: Kind;
  readonly title: string;
  readonly line: number;
  readonly tags: string[];
  readonly words: string[];
  readonly steps: string[];
  readonly examples: string[][][];
  endLine: number;
  unwritten: boolean;
}

function kindOf(keyword: string): Kind | 'examples' {
  if (keyword === 'Examples' || keyword === 'Scenarios') return 'examples';
  if (keyword === 'Example' || keyword.startsWith('Scenario')) return 'scenario';
  if (keyword === 'Rule') return 'rule';
  return keyword === 'Background' ? 'background' : 'feature';
}

function cellsOf(row: string): string[] {
  return Array.from(row.slice(1).matchAll(/((?:\\.|[^\\|])*)(\||$)/gy))
    .filter((cell) => cell[2] === '|')
    .map((cell) => (cell[1] as string).trim());
}

/** Adds a doc string to a section, less the indentation of its fence. Gives the index of its last line, or -1. */
function readDocString(lines: readonly string[], first: number, section: Section): number {
  const opening = lines[first] as string;
  const fence = opening.trim().slice(0, 3);
  let last = first + 1;
  while (last < lines.length && !lines[last]?.trim().startsWith(fence)) last++;
  const indentation = new RegExp(`^\\s{0,${opening.indexOf(fence)}}`);
  const content = lines.slice(first + 1, last).map((line) => line.replace(indentation, ''));
  section.words.push(`fence ${opening.trim().slice(3)}`, stringWord(content.join('\n')));
  return last < lines.length ? last : -1;
}

function readSections(lines: readonly string[]): Section[] | string {
  const sections: Section[] = [];
  let tags: string[] = [];
  let tagLine = 0;
  for (let index = 0; index < lines.length; index++) {
    const text = (lines[index] as string).trim();
    const section = sections.at(-1);
    const [heading, step] = [HEADING.exec(text), STEP.exec(text)];
    if (section && text.includes(SCAFFOLD_MARK)) section.unwritten = true;
    if (text.startsWith('@')) {
      if (tags.length === 0) tagLine = index + 1;
      tags.push(...(text.replace(/\s#.*/, '').match(/@[^\s@]+/g) ?? []));
      continue;
    }
    if (heading) {
      const kind = kindOf(heading[1] as string);
      const ownTags = tags.filter((tag) => !LINK_TAG.test(tag)).sort();
      if ((kind === 'feature') !== (sections.length === 0))
        return `line ${index + 1}: a feature file holds one "Feature:", before all else`;
      if (kind === 'examples') {
        section?.words.push('Examples', ...ownTags);
        section?.tags.push(...tags);
        section?.examples.push([]);
      } else {
        const title = oneLine(heading[2] as string);
        const line = tags.length > 0 ? tagLine : index + 1;
        const words = [kind, ...ownTags, kind === 'background' ? '' : title];
        sections.push({ kind, title, line, endLine: line, tags, words, steps: [], examples: [], unwritten: false });
      }
      tags = [];
    } else if (!section || section.kind === 'feature' || section.kind === 'rule') continue;
    else if (step) {
      section.steps.push(step[2] as string);
      const quoted = Array.from(text.matchAll(/"([^"]*)"/g), (match) => stringWord(match[1] as string));
      section.words.push(`${step[1]} ${step[2]}`, ...quoted);
    } else if (text.startsWith('|')) {
      section.examples.at(-1)?.push(cellsOf(text));
      section.words.push('|', ...cellsOf(text).map(stringWord));
    } else if (FENCE.test(text)) {
      const last = readDocString(lines, index, section);
      if (last === -1) return `line ${index + 1}: a doc string is not closed`;
      index = last;
    } else if (text === '' || text.startsWith('#') || section.steps.length === 0) continue;
    // behave takes keywords in any case, so a line among the steps may be one.
    else section.words.push(text);
    (sections.at(-1) as Section).endLine = index + 1;
  }
  return sections;
}

function stepsOf({ steps, examples }: Section): string[] {
  const filled = new Set(steps);
  for (const [header = [], ...rows] of examples)
    for (const row of rows)
      for (const step of filled.size < MAX_STEPS ? steps : [])
        filled.add(step.replace(/<([^<>]*)>/g, (gap, name) => row[header.indexOf(name)] ?? gap));
  return [...filled];
}

const ROLES = { feature: 'suite', rule: 'suite', background: 'effect', scenario: 'test' } as const;

function outline(text: string): Outline {
  const language = /^[ \t]*#[ \t]*language[ \t]*:[ \t]*([\w-]+)/m.exec(text)?.[1] ?? 'en';
  if (language !== 'en')
    return unreadableOutline(text, `only English keywords are read, and its language is "${language}"`);
  const sections = readSections(text.split(/\r?\n/));
  if (typeof sections === 'string') return unreadableOutline(text, sections);
  let innermost = -1;
  const units = sections.map((section, index): Unit => {
    const { kind, title, line, endLine } = section;
    const scope = kind === 'rule' ? 0 : innermost;
    if (ROLES[kind] === 'suite') innermost = index;
    const titleParts = section.examples.length > 0 ? title.split(/<[^<>]*>/) : [];
    return {
      role: ROLES[kind],
      scope,
      ...contentOfWords(section.words),
      line,
      endLine,
      uses: [],
      title: kind === 'scenario' ? title : undefined,
      titleParts: titleParts.length > 1 ? titleParts : undefined,
      tags: unlessEmpty(section.tags),
      steps: unlessEmpty(stepsOf(section)),
      unwritten: section.unwritten || undefined,
    };
  });
  return { units, isFeature: true, digest: digestOfWords(sections.flatMap((section) => section.words)) };
}

/** A scenario's titles are its own name alone: runners do not agree on how they report the feature and the rule. */
export const gherkin: Dialect = { name: 'gherkin', extensions: ['.feature'], outline };
