import { lineFinder } from '../../base/line-ends.ts';
import { oneLine } from '../../base/output/words.ts';
import { contentOfNode, unlessEmpty } from '../../syntax/content.ts';
import type { Code, Outline, TreeReader, Unit } from '../../syntax/outline.ts';
import { digestOf, findAll, rewrite, type SyntaxNode } from '../../syntax/tree.ts';
import { LINK_TAG, SCAFFOLD_MARK, type Traits } from './features.ts';
import { checksIn, partsOf, rowsIn, stepsOf } from './scenario.ts';

const ROLES: Readonly<Record<string, Unit['role']>> = {
  feature: 'suite',
  rule: 'suite',
  background: 'effect',
  scenario: 'test',
};

const stringOf = ({ type, value }: SyntaxNode): string | undefined =>
  /^(quoted|cell|content)$/.test(type) ? value : undefined;

/** Leaves out the links, the order of tags, and the titles that no runner reports. */
function essence(node: SyntaxNode): SyntaxNode {
  if (!ROLES[node.type] && node.type !== 'examples') return node;
  const tags = partsOf(node, 'tag').filter(({ value }) => !LINK_TAG.test(value));
  tags.sort((a, b) => (a.value < b.value ? -1 : 1));
  const value = /^(background|examples)$/.test(node.type) ? '' : oneLine(node.value);
  return { ...node, value, children: [...tags, ...node.children.filter(({ type }) => type !== 'tag')] };
}

function outline({ text, root }: Code): Outline {
  const lineAt = lineFinder(text);
  const pieces = (nodes: readonly SyntaxNode[]) => nodes.map(({ start }) => ({ line: lineAt(start) }));
  const sections = findAll(root, ({ type }) => type in ROLES);
  let innermost = -1;
  const units = sections.map((section, index): Unit & Traits => {
    const role = ROLES[section.type] as Unit['role'];
    const scope = section.type === 'rule' ? 0 : innermost;
    if (role === 'suite') innermost = index;
    const own = { ...section, children: section.children.filter(({ type }) => !ROLES[type]) };
    // A suite is its heading, which stands on the line after its tags.
    const last = own.children.at(-1)?.end ?? section.start;
    const title = oneLine(section.value);
    const titleParts = partsOf(own, 'examples').length > 0 ? title.split(/<[^<>]*>/) : [];
    return {
      role,
      scope,
      ...contentOfNode(text, rewrite(own, essence) as SyntaxNode, { stringOf }),
      line: lineAt(section.start),
      endLine: lineAt(role === 'suite' ? text.indexOf(':', last) : section.end),
      uses: [],
      title: role === 'test' ? title : undefined,
      titleParts: titleParts.length > 1 ? titleParts : undefined,
      tags: unlessEmpty(findAll(own, ({ type }) => type === 'tag').map(({ value }) => value)),
      steps: unlessEmpty(stepsOf(own)),
      body: role === 'test' ? { checks: pieces(checksIn(own)), rows: pieces(rowsIn(own)), subtests: [] } : undefined,
      unwritten: text.slice(section.start, sections[index + 1]?.start).includes(SCAFFOLD_MARK) || undefined,
    };
  });
  return { units, digest: digestOf(rewrite(root, essence) as SyntaxNode) };
}

/** A scenario's titles are its own name alone: runners do not agree on how they report the feature and the rule. */
export const reader: TreeReader = { grammar: 'gherkin', canonical: ({ root }) => root, bindings: () => [], outline };
