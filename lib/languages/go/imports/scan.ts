import { lineFinder } from '../../../base/line-ends.ts';
import { LINE_END, NAME, PUNCTUATOR, STRING, type Tokens, textOf } from '../../../syntax/tokens.ts';
import { clipped, problemOf, type Scan } from '../../imports.ts';
import { tokenize } from './lexer.ts';

export type Mention = readonly [text: string, line: number];

export interface GoScan extends Scan {
  /** The name of its package. */
  readonly declares: string;
  readonly imports: readonly Mention[];
  /** The patterns of its `//go:embed` lines. */
  readonly embeds: readonly Mention[];
}

const DECLARATIONS = new Set(['package', 'import', 'func', 'type', 'var', 'const']);
const EMBED = /^[ \t]*\/\/go:embed[ \t](.*)/gm;

function findEmbeds(tokens: Tokens): Mention[] {
  const lineAt = lineFinder(tokens.text);
  const embeds: Mention[] = [];
  let next = 0;
  for (const match of tokens.text.includes('//go:embed') ? tokens.text.matchAll(EMBED) : []) {
    while (next < tokens.length && (tokens.ends[next] as number) <= match.index) next++;
    const isInString = next < tokens.length && (tokens.starts[next] as number) < match.index;
    for (const word of isInString ? [] : ((match[1] as string).match(/"[^"]*"|`[^`]*`|\S+/g) ?? []))
      embeds.push([clipped(word.replace(/^["`]|["`]$/g, '')), lineAt(match.index)]);
  }
  return embeds;
}

export function scanGo(text: string): GoScan {
  const tokens = tokenize(text);
  const { kinds, starts, length } = tokens;
  const lineAt = lineFinder(text);
  const imports: Mention[] = [];
  const exports = new Set<string>();
  let [declares, declaration, depth, isGroup] = ['', '', 0, false];
  for (let index = 0; index < length; index++) {
    const kind = kinds[index];
    if (kind === PUNCTUATOR) {
      const mark = text[starts[index] as number] as string;
      if ('([{'.includes(mark)) depth++;
      else if (')]}'.includes(mark)) depth = Math.max(0, depth - 1);
    } else if (kind === STRING && declaration === 'import') {
      imports.push([clipped(textOf(tokens, index).slice(1, -1)), lineAt(starts[index] as number)]);
    } else if (kind === NAME && depth <= 1) {
      const word = textOf(tokens, index);
      const before = textOf(tokens, index - 1);
      const startsSpec =
        depth === 0 ? before === declaration : isGroup && (kinds[index - 1] === LINE_END || before === '(');
      if (depth === 0 && DECLARATIONS.has(word)) {
        declaration = word;
        isGroup = word !== 'func' && textOf(tokens, index + 1) === '(';
      } else if (startsSpec && declaration === 'package') declares = word;
      else if (startsSpec && declaration !== 'import' && /^\p{Lu}/u.test(word)) exports.add(word);
    }
  }
  return { declares, imports, embeds: findEmbeds(tokens), exports: [...exports].sort(), problem: problemOf(tokens) };
}
