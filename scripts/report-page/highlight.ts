import Prism from 'prismjs/components/prism-core.js';
import 'prismjs/components/prism-clike.js';
import 'prismjs/components/prism-javascript.js';
import 'prismjs/components/prism-typescript.js';
import 'prismjs/components/prism-python.js';
import 'prismjs/components/prism-go.js';
import 'prismjs/components/prism-gherkin.js';
import 'prismjs/components/prism-json.js';
import type { TokenStream } from 'prismjs';

/** A run of text within one line, and what kind of token it is. */
export type Piece = readonly [text: string, kind: string];

const GRAMMARS: readonly (readonly [RegExp, string])[] = [
  [/\.[cm]?[jt]sx?$/, 'typescript'],
  [/\.pyi?$/, 'python'],
  [/\.go$/, 'go'],
  [/\.feature$/, 'gherkin'],
  [/\.jsonc?$/, 'json'],
];

Prism.manual = true;

function piecesOf(stream: TokenStream, kind: string): Piece[] {
  if (typeof stream === 'string') return [[stream, kind]];
  return Array.isArray(stream) ? stream.flatMap((each) => piecesOf(each, kind)) : piecesOf(stream.content, stream.type);
}

/** The pieces of each line. The lines are read together, since a string or a comment may span several. */
export function highlighted(file: string, lines: readonly string[]): Piece[][] {
  const grammar = Prism.languages[GRAMMARS.find(([pattern]) => pattern.test(file))?.[1] ?? 'plain'] ?? {};
  const result: Piece[][] = [[]];
  for (const [text, kind] of piecesOf(Prism.tokenize(lines.join('\n'), grammar), ''))
    for (const [at, part] of text.split('\n').entries()) {
      if (at > 0) result.push([]);
      if (part) result.at(-1)?.push([part, kind]);
    }
  return result;
}
