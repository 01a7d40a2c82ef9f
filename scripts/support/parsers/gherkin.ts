import type { Parser, SyntaxNode } from '../../../lib/syntax/tree.ts';

// Cucumber's own parser will not do. It refuses, or takes for a description, what behave runs: a step's keyword in any
// case, and a doc string between single quotes.

type Branch = Omit<SyntaxNode, 'children' | 'end'> & { end: number; children: SyntaxNode[] };

const HEADINGS = Object.entries({
  feature: /^(Feature|Business Need|Ability):/,
  rule: /^Rule:/,
  background: /^Background:/,
  scenario: /^(Scenario( Outline| Template)?|Example):/,
  examples: /^(Examples|Scenarios):/,
});
/** A node ends where one of its own rank, or of a lower one, begins. */
const RANKS: Readonly<Record<string, number>> = {
  feature: 1,
  rule: 2,
  background: 3,
  scenario: 3,
  examples: 4,
  step: 4,
};
const STEP = /^(Given|When|Then|And|But|\*) +(.*)$/i;

function nodeOf(type: string, value: string, start: number, end: number, children: SyntaxNode[] = []): Branch {
  return { type, field: '', value, start, end, children };
}

/** A node for each match of a pattern in a line that starts at `start`. Its value is the pattern's group. */
function matchesOf(type: string, pattern: RegExp, line: string, start: number): SyntaxNode[] {
  return Array.from(line.matchAll(pattern), ({ 0: whole, 1: value = '', index }) =>
    nodeOf(type, type === 'cell' ? value.trim() : value, start + index, start + index + whole.length),
  );
}

/**
 * A heading has its title for its value, and a `step` its keyword. Below them stand `tag`, `text` with each `quoted`
 * part, `row` of `cell`, `doc_string` with its `content`, and any other `line` among steps. Descriptions are comments.
 */
export const parseFeature: Parser = (text) => {
  const language = /^[ \t]*#[ \t]*language[ \t]*:[ \t]*([\w-]+)/m.exec(text)?.[1] ?? 'en';
  if (language !== 'en') return { problem: `only English keywords are read, and its language is "${language}"` };
  const root = nodeOf('document', '', 0, 0);
  const open = [root];
  const comments: SyntaxNode[] = [];
  let tags: SyntaxNode[] = [];
  const add = (node: Branch): void => {
    const rank = RANKS[node.type];
    while (rank && (RANKS[open.at(-1)?.type ?? ''] ?? 0) >= rank) open.pop();
    open.at(-1)?.children.push(node);
    for (const each of open) each.end = node.end;
    if (rank) open.push(node);
  };

  const lines = text.split('\n');
  for (let index = 0, next = 0; index < lines.length; index++) {
    const raw = lines[index] as string;
    const line = raw.trim();
    const start = next + raw.indexOf(line);
    const end = start + line.length;
    next += raw.length + 1;
    const heading = HEADINGS.find(([, pattern]) => pattern.test(line))?.[0];
    const within = open.at(-1)?.type ?? '';
    const isInSteps = (RANKS[within] ?? 0) >= 3;
    const [, keyword, words = ''] = STEP.exec(line) ?? [];
    const fence = /^("""|```|''')/.exec(line)?.[0];
    if (line === '') continue;
    if (line.startsWith('@')) tags = tags.concat(matchesOf('tag', /(@[^\s@]+)/g, line.replace(/\s#.*/, ''), start));
    else if (heading) {
      if ((heading === 'feature') !== (within === 'document'))
        return { problem: `line ${index + 1}: a feature file holds one "Feature:", before all else` };
      add(nodeOf(heading, line.slice(line.indexOf(':') + 1).trim(), tags[0]?.start ?? start, end, tags));
      tags = [];
    } else if (isInSteps && keyword && within !== 'examples') {
      const at = end - words.length;
      add(
        nodeOf('step', keyword, start, end, [
          nodeOf('text', words, at, end, matchesOf('quoted', /"([^"]*)"/g, words, at)),
        ]),
      );
    } else if (isInSteps && line.startsWith('|'))
      add(nodeOf('row', '', start, end, matchesOf('cell', /\|((?:\\.|[^\\|])*)(?=\|)/gy, line, start)));
    else if (within === 'step' && fence) {
      let last = index + 1;
      while (last < lines.length && !lines[last]?.trim().startsWith(fence)) last++;
      if (last === lines.length) return { problem: `line ${index + 1}: a doc string is not closed` };
      const indentation = new RegExp(`^\\s{0,${raw.indexOf(fence)}}`);
      const content = lines.slice(index + 1, last).map((each) => each.replace(indentation, ''));
      while (index < last) next += (lines[++index] as string).length + 1;
      add(nodeOf('doc_string', line.slice(3), start, next - 1, [nodeOf('content', content.join('\n'), end, next - 1)]));
    } else if (!line.startsWith('#') && (within === 'step' || (within === 'examples' && keyword)))
      add(nodeOf('line', line, start, end));
    else comments.push(nodeOf('comment', line, start, end));
  }
  return { text, root, comments };
};
