import { holds, literal, type Meaning, meaning, steps, textIn } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { lex, sourceOf, spell, split, stringIn, type Token } from '../syntax/tokens.ts';
import { checkOf, comparison } from './checks.ts';
import {
  type Context,
  check,
  FAILS,
  inner,
  literalOf,
  other,
  parseBlock,
  parseExpression,
  pathOf,
  unparsed,
  variable,
} from './context.ts';
import { guardedPattern } from './patterns.ts';

const LOGS = /^(e?print(ln)?|dbg|trace|debug|info|warn|error)$/;
const CHECKS = /assert|^(check|verify|expect|ensure)(_|$)/;
/** Commas also stand between the parameters of a closure and of a type, so one argument may span this many pieces. */
const MAX_PIECES = 6;

/** The arguments of a macro, each as an expression where it is one. `source` is the text that the tokens are from. */
export function argumentsOf(context: Context, source: string, tokens: readonly Token[]): Meaning[] {
  const [pieces, found] = [split(tokens, ','), [] as Meaning[]];
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at] as Token[];
    const inline = piece[0]?.text === '@' && piece.length === 2 ? stringIn(piece[1]?.text) : undefined;
    let read =
      inline !== undefined
        ? other('@', [literal(`"${dedented(inline)}`)])
        : piece.length === 1 && /^[\d"]/.test(piece[0]?.text ?? '')
          ? literalOf(piece[0]?.text ?? '')
          : undefined;
    for (let last = at; !read && last < Math.min(pieces.length, at + MAX_PIECES); last++) {
      const parsed = parseExpression(context, sourceOf(source, pieces.slice(at, last + 1).flat()));
      if (parsed) [read, at] = [context.expression(...parsed), last];
    }
    found.push(read ?? other('tokens', unparsed(context, piece)));
  }
  return found;
}

/** As insta reads a snapshot that stands in a test. */
function dedented(text: string): string {
  const lines = text
    .trimEnd()
    .replace(/^\s*\n/, '')
    .split('\n');
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => (text.includes('\n') ? line.slice(margin) : line)).join('\n');
}

/** A text with its values, which is the same whether they stand in it or after it. */
function formatted(context: Context, [template, ...args]: readonly Meaning[]): Meaning | undefined {
  const text = textIn(template);
  if (text === undefined || /\{[^}]*[$*]/.test(text)) return undefined;
  const values: Meaning[] = [];
  let next = 0;
  const blank = text.replace(/\{\{|\}\}|\{(\w*)(:[^}]*)?\}/g, (all, name: string | undefined, form = '') => {
    if (name === undefined) return all;
    const given = args.find(({ kind, parts }) => kind === 'assign' && parts[0]?.label === name)?.parts[1];
    values.push(
      /^\d*$/.test(name)
        ? (args[name === '' ? next++ : Number(name)] ?? literal(''))
        : (given ?? pathOf(context, [name])),
    );
    return `{${form}}`;
  });
  if (blank === '{}') return meaning('call', '', [meaning('member', 'to_string', values)]);
  return /[{}]/.test(blank) ? other('format', [literal(`"${blank}`), ...values]) : literal(`"${blank}`);
}

/** The subject, the pattern and any guard of `matches!` and its like. What follows a further comma is a message. */
function matched(context: Context, source: string, tokens: readonly Token[]): Meaning[] | undefined {
  const [subject = [], pattern = []] = split(tokens, ',');
  const [within, node] =
    parseExpression(inner(context), `match (${sourceOf(source, subject)}\n) { ${sourceOf(source, pattern)} => () }`) ??
    [];
  const arm = partsOf(child(node, 'body'))[0];
  return (
    within && arm && [context.expression(within, child(node, 'value') as SyntaxNode), ...guardedPattern(within, arm)]
  );
}

/** A message is worked out only on a failure, which it could turn into a pass by leaving. */
const unlessLeaving = (checked: Meaning, message: readonly Meaning[]): Meaning =>
  message.some((each) => holds(each, 'exit', 'skip')) ? other('excused', [checked, ...message]) : checked;

function standard(context: Context, name: string, source: string, tokens: readonly Token[]): Meaning | undefined {
  const args = (): Meaning[] => argumentsOf(context, source, tokens);
  if (/^(prop_)?assert(_eq|_ne)?$/.test(name)) {
    const [first, ...rest] = args();
    if (first && name.endsWith('assert')) return unlessLeaving(checkOf(first), rest);
    return (
      first &&
      rest[0] &&
      unlessLeaving(comparison(name.endsWith('eq') ? '==' : 'not ==', first, rest[0]), rest.slice(1))
    );
  }
  if (/^debug_assert(_eq|_ne|_matches)?$/.test(name)) {
    const checked = standard(context, name.slice('debug_'.length), source, tokens);
    return checked && meaning('branch', '', [literal('debug_assertions'), steps([checked])]);
  }
  if (/^(assert_)?matches$/.test(name)) {
    const parts = matched(context, source, tokens);
    return (
      parts &&
      (name === 'matches'
        ? other(name, parts)
        : unlessLeaving(
            check('matches', ...parts),
            split(tokens, ',')
              .slice(2)
              .flatMap((each) => unparsed(context, each)),
          ))
    );
  }
  if (/^(panic|unreachable|unimplemented|todo)$/.test(name)) return unlessLeaving(FAILS, args());
  if (/^(prop_assume|assume|skip\w*)$/.test(name)) return meaning('skip', name, args());
  if (name === 'format') return formatted(context, args());
  if (name === 'vec') {
    const parsed = parseExpression(context, `[${sourceOf(source, tokens)}\n]`);
    return parsed && context.expression(...parsed);
  }
  return name === 'dbg' && split(tokens, ',').length === 1 ? args()[0] : undefined;
}

function callOf({ text }: Context, node: SyntaxNode): { path: string[]; source: string; tokens: readonly Token[] } {
  const [name, tree] = [child(node, 'macro') as SyntaxNode, node.children.at(-1) as SyntaxNode];
  const source = text.slice(tree.start + 1, tree.end - 1);
  return {
    path: text
      .slice(name.start, name.end)
      .split('::')
      .map((step) => step.trim())
      .filter(Boolean),
    source,
    tokens: lex(source).tokens,
  };
}

/** Whether a file has a macro of its own under a name. The linker tells of one from another file. */
const isOwn = ({ code, scope }: Context, name: string): boolean =>
  !!variable(scope, `${name}!`) ||
  new RegExp(String.raw`\bmacro_rules\s*!\s*${name.replace(/\W/g, '')}\b`).test(code.text);

/** A statement that only prints, and whose values change nothing. */
export function isLog(context: Context, node: SyntaxNode): boolean {
  const { path, source, tokens } = callOf(context, node);
  const name = path.at(-1) as string;
  if (!LOGS.test(name) || isOwn(context, name)) return false;
  const isIdle = ({ kind, label, parts }: Meaning): boolean =>
    kind === 'call'
      ? parts[0]?.kind === 'member' &&
        (!!parts[0].parts[0]?.isReadOnly || /^(len|display|to_\w+|as_\w+|is_\w+)$/.test(parts[0].label)) &&
        parts.every(isIdle)
      : !/^(assign|exit|skip|patch|mutation|check)$/.test(kind) && label !== 'tokens' && parts.every(isIdle);
  return argumentsOf(context, source, tokens).every((each) =>
    isIdle(each.kind === 'assign' && each.label === '=' ? (each.parts[1] as Meaning) : each),
  );
}

export function macroOf(context: Context, node: SyntaxNode): Meaning {
  const { path, source, tokens } = callOf(context, node);
  const name = path.at(-1) as string;
  const known = isOwn(context, name) ? undefined : standard(context, name, source, tokens);
  if (known) return known;
  const isBlock = tokens.some(({ text }) => text === ';');
  const [within, block] = (isBlock && parseBlock(inner(context), source)) || [];
  const args =
    within && block
      ? [other('statements', context.statements(within, block, true))]
      : argumentsOf(context, source, tokens);
  // What a macro of this file does is known, so it is called as a helper is.
  if (isOwn(context, name)) return meaning('call', '', [pathOf(context, path, '!'), ...args]);
  const call = meaning('call', '', [pathOf(context, path, '!'), other('arguments', args)]);
  return CHECKS.test(name) ? check('macro', call) : call;
}

/** A rule's body as plain code, in which what is repeated is a loop or a call. */
function unrolled(source: string, tokens: readonly Token[]): string {
  let text = '';
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at] as Token, tokens[at + 1]];
    if (token.text === '$' && next?.inner) {
      at += /^[*+?]$/.test(tokens[at + 2]?.text ?? '') ? 2 : 3;
      const [body, times] = [unrolled(source, next.inner), JSON.stringify(tokens[at]?.text)];
      text +=
        /[;}]\s*$/.test(body) || tokens[at - 1]?.text === ';'
          ? `while ${times} {${body}} `
          : `$repeated(${times}, ${body}) `;
    } else text += token.inner ? `${token.text}${unrolled(source, token.inner)}${source[token.end - 1]}` : token.text;
    if (tokens[at + 1]?.start !== tokens[at]?.end) text += ' ';
  }
  return text;
}

const TAKES_VALUES = /^(\$\w+ : (expr|literal)( , | ?\$ \(\) \?$|$))*$/;

/** A `macro_rules!`, of which each rule is a function. */
export function definitionOf(context: Context, source: string, rules: readonly Token[]): Meaning {
  const read = rules.flatMap((token, at) => {
    const [pattern, body] = [rules[at - 1]?.inner, rules[at + 1]?.inner];
    if (token.text !== '=>' || !pattern || !body) return [];
    const own = inner(context, 'macro');
    const declareAll = (list: readonly Token[]): void => {
      for (const { text, start, end, inner: group } of list)
        if (group) declareAll(group);
        else if (/^\$./.test(text))
          own.scope.names.set(text, {
            ...meaning('name', text),
            binding: { node: { type: 'metavariable', field: '', value: text, start, end, children: [] }, start, end },
          });
    };
    declareAll(pattern);
    const [within, block] = parseBlock(own, unrolled(source, body)) ?? [];
    const checks = /assert|panic/.test(sourceOf(source, body));
    const isValue = !!block && findAll(block, ({ type }) => type === 'function_item').length === 0;
    const run =
      within && block
        ? context.statements(inner(within), block, isValue)
        : [
            (checks ? check : (label: string, part: Meaning) => other(label, [part]))(
              'tokens',
              other('tokens', unparsed(own, body)),
            ),
          ];
    const names = pattern
      .filter(({ text }) => /^\$./.test(text))
      .flatMap(({ text }) => variable(own.scope, text) ?? []);
    if (rules.filter(({ text }) => text === '=>').length === 1 && TAKES_VALUES.test(spell(pattern)))
      return [meaning('function', '', [meaning('parameters', '', names), steps(run)])];
    return [meaning('function', 'rule', [other('pattern', unparsed(own, pattern)), steps(run)])];
  });
  return read[0]?.label === '' ? read[0] : other('macro', read);
}
