import { type ParserOptions, type ParserPlugin, parse } from '@babel/parser';
import { lineFinder } from '../../../lib/base/line-ends.ts';
import { tokenize } from '../../../lib/languages/javascript/imports/lexer.ts';
import { PUNCTUATOR } from '../../../lib/syntax/tokens.ts';
import { MAX_DEPTH, type Parser, type SyntaxNode, type SyntaxTree, type Unparsed } from '../../../lib/syntax/tree.ts';

type BabelNode = Record<string, unknown> & { type: string; start: number; end: number };

const OPTIONS: ParserOptions = {
  sourceType: 'unambiguous',
  errorRecovery: true,
  attachComment: false,
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
};
const SHARED: ParserPlugin[] = ['decorators', 'decoratorAutoAccessors', 'deprecatedImportAssert'];
/** What a compiler would refuse though it leaves no doubt about the tree. A test may hold it on purpose. */
const HARMLESS = /Redeclaration|Duplicate|^Strict|Declare|Abstract|Ambient|Implement|Initializer|Parameter|Modifier/;
const NO_PART = new Set(['type', 'start', 'end', 'loc', 'extra', 'sourceType', 'interpreter']);
const MAX_BRACKETS = 200;
/** The parser reads `<T>(…)` as a function first and then as a cast, so each such level doubles its time. */
const MAX_GENERICS = 10;

/** Parentheses leave no node, and the depth at which the parser's stack runs out differs between runtimes. */
function overNested(text: string, extension: string): Unparsed | undefined {
  const { kinds, starts, length } = tokenize(text, extension);
  /** For each open bracket, how many of those up to it follow type arguments. */
  const open: number[] = [];
  for (let index = 0; index < length; index++) {
    if (kinds[index] !== PUNCTUATOR) continue;
    const offset = starts[index] as number;
    if (')]}'.includes(text.charAt(offset))) open.pop();
    if (!'([{'.includes(text.charAt(offset))) continue;
    const isGeneric = text[offset] === '(' && kinds[index - 1] === PUNCTUATOR && text[starts[index - 1] ?? 0] === '>';
    const generics = (open.at(-1) ?? 0) + Number(isGeneric);
    const excess =
      open.push(generics) > MAX_BRACKETS
        ? `nested more than ${MAX_BRACKETS}`
        : generics > MAX_GENERICS && `generics nested more than ${MAX_GENERICS}`;
    if (excess) return { problem: `line ${lineFinder(text)(offset)}: ${excess} deep` };
  }
  return undefined;
}

/** The dialects to try in turn. `<T>value` is a cast only where there is no JSX. */
function dialectsOf(extension: string): ParserPlugin[][] {
  if (/^\.[cm]?ts$/.test(extension)) return [['typescript']];
  return extension === '.tsx' ? [['typescript', 'jsx']] : [['jsx'], ['jsx', 'flow']];
}

/** A marked key such as `async` or `computed` is a word of the value, but a child of a name. A gap in an array is a `Hole`. */
function convert(node: BabelNode, field: string, depth: number): SyntaxNode {
  if (depth > MAX_DEPTH) throw new RangeError('too deep');
  const { type, start, end } = node;
  const children: SyntaxNode[] = [];
  const words: string[] = [];
  let isInOrder = true;
  const add = (below: BabelNode | null, key: string): void => {
    const after = children.at(-1)?.end ?? start;
    const next = below
      ? convert(below, key, depth + 1)
      : { type: 'Hole', field: key, value: '', start: after, end: after, children: [] };
    isInOrder &&= next.start >= after;
    children.push(next);
  };
  for (const key of Object.keys(node)) {
    const value = node[key];
    if (value === null || value === undefined || NO_PART.has(key)) continue;
    if (Array.isArray(value)) for (const each of value) add(each, key);
    else if (type === 'TemplateElement') words[0] = (node.value as { raw: string }).raw;
    else if (typeof value === 'object') add(value as BabelNode, key);
    else if (typeof value !== 'boolean' || key === 'value') words.push(String(value));
    else if (value && type === 'Identifier') add({ type: 'token', start: start + 1, end: start + 1 }, key);
    else if (value) words.push(key);
  }
  if (!isInOrder) children.sort((a, b) => a.start - b.start);
  return { type, field, value: words.join(' '), start, end, children };
}

function attempt(text: string, plugins: readonly ParserPlugin[]): SyntaxTree | Unparsed {
  try {
    const { program, comments, errors } = parse(text, { ...OPTIONS, plugins: [...plugins, ...SHARED] });
    const error = errors?.find(({ reasonCode }) => !HARMLESS.test(reasonCode));
    if (error) throw error;
    return {
      text,
      isTolerated: !!errors?.length,
      root: convert(program as unknown as BabelNode, '', 0),
      comments: (comments ?? []).map(({ start = 0, end = 0 }) => {
        return { type: 'comment', field: '', value: text.slice(start, end), start, end, children: [] };
      }),
    };
  } catch (error) {
    if (error instanceof RangeError) return { problem: 'it is nested too deeply' };
    if (!(error instanceof SyntaxError)) throw error;
    return { problem: error.message.replace(/^(.*?)\.? \((\d+):\d+\)$/s, 'line $2: $1') };
  }
}

/** JavaScript and TypeScript, with the node types of Babel. */
export const parseScript: Parser = (text, extension) => {
  let first = overNested(text, extension);
  if (first) return first;
  for (const plugins of dialectsOf(extension)) {
    const result = attempt(text, plugins);
    if ('root' in result) return result;
    first ??= result;
  }
  return first as Unparsed;
};
