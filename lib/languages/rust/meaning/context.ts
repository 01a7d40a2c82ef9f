import { literal, type Meaning, meaning, type Whereabouts } from '../../../syntax/meaning.ts';
import type { FileCode } from '../../../syntax/outline.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { headOf } from '../syntax/paths.ts';
import { isWord, stringIn, type Token, wordOf } from '../syntax/tokens.ts';

/** The names that a block declares. A later `let` takes the place of an earlier one. */
interface Scope {
  readonly names: Map<string, Meaning>;
  readonly outer?: Scope;
}

/** What is known while some code is read. Its functions let statements and expressions hold each other. */
export interface Context {
  readonly code: FileCode;
  readonly whereabouts: Whereabouts;
  /** What was given to the parser, which the offsets of the nodes are in. */
  readonly text: string;
  /** All of the unit. */
  readonly tokens: readonly Token[];
  readonly scope: Scope;
  /** What `?` and `return` leave: a test, a function whose caller gets a `Result`, the caller of a macro, or anything else. */
  readonly within: 'test' | 'result' | 'macro' | 'other';
  /** The names that the unit takes from more than one module, so that each module is a part of the name. */
  readonly ambiguous: ReadonlySet<string>;
  /** The variants that its file imports, each with its enum. */
  readonly variants: ReadonlyMap<string, readonly string[]>;
  expression(context: Context, node: SyntaxNode, isValue?: boolean): Meaning;
  statements(context: Context, block: SyntaxNode, isValue: boolean): Meaning[];
}

export const other = (label: string, parts: readonly Meaning[] = []): Meaning => meaning('other', label, parts);
export const check = (label: string, ...parts: readonly Meaning[]): Meaning => meaning('check', label, parts);
export const FAILS = check('fails', literal(''));

export const inner = (context: Context, within = context.within): Context => ({
  ...context,
  within,
  scope: { names: new Map(), outer: context.scope },
});

export function declare({ scope }: Context, node: SyntaxNode, isReadOnly: boolean, label = node.value): Meaning {
  const name = {
    ...meaning('name', label),
    binding: { node, start: node.start, end: node.end },
    isReadOnly: isReadOnly || undefined,
  };
  scope.names.set(label, name);
  return name;
}

export function variable(scope: Scope | undefined, name: string): Meaning | undefined {
  return scope && (scope.names.get(name) ?? variable(scope.outer, name));
}

/** A path less the modules that an import could stand for. Where it leads is compared by the linker. */
export function pathOf({ scope, ambiguous, variants }: Context, written: readonly string[], bang = ''): Meaning {
  const steps =
    (written.length === 1 && !variable(scope, written[0] as string) && variants.get(written[0] as string)) || written;
  const head = headOf(steps);
  const name = steps[head] + bang;
  const label = ambiguous.has(name) ? [...steps.slice(0, head), name].join('::') : name;
  const own = head === 0 ? variable(scope, name) : variable(scope, steps[0] as string) && other(steps.join('::'));
  const start = own ?? { ...meaning('name', label), isReadOnly: /^\p{Lu}.*\p{Ll}/u.test(name) || undefined };
  return steps.slice(head + 1).reduce<Meaning>((owner, member) => meaning('member', member, [owner]), start);
}

/** A literal by its value. A number has no separators and no type. */
export function literalOf(text: string): Meaning {
  const value = stringIn(text);
  if (value !== undefined) return literal(`${/^[bc]?/.exec(text)?.[0]}"${value}`);
  if (!/^\d/.test(text)) return literal(text);
  const digits = text.replaceAll('_', '').replace(/^0x/.test(text) ? /[iu](\d+|size)$/ : /[iuf](\d+|size)$/, '');
  if (/^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)$/i.test(digits) && !/^[\d_]+f\d+$/.test(text))
    return literal(String(BigInt(digits)));
  return literal(Number.isNaN(Number(digits)) ? text : String(Number(digits)).replace(/^\d+$/, '$&.0'));
}

/** Tokens that the grammar has no reading of. They are equal only to their like, but for names and the spelling of literals. */
export function unparsed(context: Context, all: readonly Token[]): Meaning[] {
  // A formatter may put a comma at the end, or after the block of an arm.
  const tokens = all.filter(
    ({ text }, at) =>
      text !== ',' || !(at === all.length - 1 || (all[at - 1]?.text === '{' && all[at - 2]?.text === '=>')),
  );
  return tokens.map((token, at) => {
    const { text } = token;
    if (token.inner) return other(text, unparsed(context, token.inner));
    if (text === 'return' || text === 'exit') return meaning('skip', text);
    if (/^(\d|[bc]?r?#*")/.test(text)) return other('', [literalOf(text)]);
    if (tokens[at - 1]?.text === '.' && isWord(token)) return meaning('member', text, [literal('')]);
    return isWord(token) || text[0] === '$'
      ? pathOf(context, [wordOf(token)], tokens[at + 1]?.text === '!' ? '!' : '')
      : other(text);
  });
}

/** Parses some statements by themselves, and gives their block with the context for it. */
export function parseBlock(context: Context, source: string): [Context, SyntaxNode] | undefined {
  const read = context.code.read(`fn f(){${source}\n}`);
  const block = 'root' in read ? child(read.root.children[0], 'body') : undefined;
  return block && 'root' in read ? [{ ...context, text: read.text }, block] : undefined;
}

export function parseExpression(context: Context, source: string): [Context, SyntaxNode] | undefined {
  const [within, block] = parseBlock(context, `let _=${source}\n;`) ?? [];
  const [statement, more] = partsOf(block);
  const value = more ? undefined : child(statement, 'value');
  return within && value && [within, value];
}
