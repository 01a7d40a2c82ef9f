import { isNode, isScalar, isSeq, Lexer, LineCounter, type Pair, parseDocument, visit } from 'yaml';
import { errorMessage } from '../lib/base/errors.ts';
import { withLineFeeds } from '../lib/base/line-ends.ts';
import {
  damage,
  failed,
  type KeyPath,
  type Located,
  lineAt as lineInText,
  MAX_NESTING,
  type Parsed,
} from './parsed.ts';

const MAX_ALIASES = 100;

const MAX_INDENT = 4 * MAX_NESTING;

/** Blocks nest by column and flows by brackets. Only a text that could be too deep is lexed to find out. */
function tooDeep(text: string): Parsed<never> | undefined {
  const message = `this is nested more than ${MAX_NESTING} deep`;
  const indented = new RegExp(`^(?:[-?:]? ){${MAX_INDENT}}`, 'm').exec(text);
  if (indented) return failed(lineInText(text, indented.index), message);
  if ((text.match(/[[{]/g)?.length ?? 0) <= MAX_NESTING) return undefined;
  let [depth, line] = [0, 1];
  for (const token of new Lexer().lex(text)) {
    if (token === ']' || token === '}') depth = Math.max(0, depth - 1);
    else if ((token === '[' || token === '{') && ++depth > MAX_NESTING) return failed(line, message);
    else line += token.split('\n').length - 1;
  }
  return undefined;
}

/** What stands before a value. Text pasted from a web page has no-break spaces there, which YAML takes for letters. */
const LEAD = /^[ \t\u00a0]*(?:-[ \t\u00a0]+)?(?:[\w.$/-]+:[ \t\u00a0]*)?/gm;

export function withPlainSpaces(text: string): string {
  return text.includes('\u00a0') ? text.replace(LEAD, (lead) => lead.replaceAll('\u00a0', ' ')) : text;
}

/** Reads YAML. With the `failsafe` schema every scalar is a string; `core` has numbers, booleans and null too. */
export function readYaml(source: string, schema: 'core' | 'failsafe' = 'core'): Parsed<Located> {
  const text = withPlainSpaces(withLineFeeds(source));
  try {
    return damage(text) ?? tooDeep(text) ?? readDocument(text, schema);
  } catch (cause) {
    // The parser throws for too many aliases, and for some invalid text.
    return failed(1, `this is not valid YAML: ${errorMessage(cause)}`);
  }
}

function readDocument(text: string, schema: 'core' | 'failsafe'): Parsed<Located> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema, lineCounter, prettyErrors: false, uniqueKeys: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) return failed(lineAt(error.pos[0]), `this is not valid YAML: ${error.message}`);

  // The parser's own check for repeated keys takes time in the square of their number.
  const pairsOf = new Map<unknown, Map<unknown, Pair>>();
  let repeated: Parsed<never> | undefined;
  visit(document, {
    Map(_, map) {
      const pairs = new Map<unknown, Pair>();
      pairsOf.set(map, pairs);
      for (const pair of map.items) {
        if (!isScalar(pair.key)) continue;
        const { value, range } = pair.key;
        if (pairs.has(value))
          repeated ??= failed(
            lineAt(range?.[0] ?? 0),
            `this is not valid YAML: Map keys must be unique, and "${String(value)}" is repeated`,
          );
        pairs.set(value, pair);
      }
    },
  });
  if (repeated) return repeated;

  const lineOf = (path: KeyPath): number => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const key of path) {
      const pair = pairsOf.get(node)?.get(key);
      node = isSeq(node) ? node.items[key as number] : pair?.value;
      const marked = pair?.key ?? node;
      if (isNode(marked) && marked.range) offset = marked.range[0];
    }
    return lineAt(offset);
  };
  return { ok: true, value: { data: document.toJS({ maxAliasCount: MAX_ALIASES }), lineOf } };
}
