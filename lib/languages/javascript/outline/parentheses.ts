import { isProperty, type Source } from '../../../syntax/source.ts';
import { JSX_MARK, NAME, PUNCTUATOR, TEMPLATE, TEMPLATE_HEAD } from '../../../syntax/tokens.ts';
import { closesHeader, endsOperand } from './grammar.ts';

/** Operators from the loosest to the tightest. The lexer gives `>=` and `>>` as single characters. */
const LEVELS = [
  ', ;',
  '= += -= *= /= %= **= &&= ||= ??= &= |= ^= => ? : ... yield',
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= in instanceof as satisfies',
  '+ -',
  '* / %',
  '**',
];
const BINARY = new Map(
  LEVELS.flatMap((level, index) => level.split(' ').map((operator) => [operator, index + 1] as const)),
);
const SEQUENCE = 1;
const ASSIGNMENT = 2;
const RELATION = BINARY.get('<') as number;
const SHIFT = RELATION + 0.5;
const UNARY = LEVELS.length + 1;
const MEMBER = UNARY + 1;

function touchesNext(source: Source, index: number): boolean {
  return source.at(index + 1).offset === source.at(index).offset + source.at(index).text.length;
}

/** How tightly the token at `index` binds as an operator; 0 if it is none. */
function bindingOf(source: Source, index: number): number {
  const { kind, text } = source.at(index);
  if ((kind !== PUNCTUATOR && kind !== NAME) || isProperty(source, index)) return 0;
  const [before, next] = [source.at(index - 1).text, source.at(index + 1).text];
  if (text === '=' && before === '>' && touchesNext(source, index - 1)) return RELATION;
  if ((text === '<' || text === '>') && (before === text || next === text)) return SHIFT;
  if (/^(await|typeof|void|delete|~|\+\+|--)$/.test(text)) return UNARY;
  if (/^[-+!]$/.test(text) && !endsOperand(source, index - 1)) return UNARY;
  return BINARY.get(text) ?? 0;
}

/** The closing parenthesis, or the trailing comma before it. */
function endOfContent(source: Source, opener: number): number {
  const close = source.at(opener).partner;
  return source.at(close - 1).text === ',' ? close - 1 : close;
}

/** The loosest operator directly inside a pair of parentheses. */
function loosestInside(source: Source, opener: number): number {
  let loosest = MEMBER;
  if (source.at(opener + 1).kind === JSX_MARK && source.at(source.at(opener).partner - 1).kind === JSX_MARK)
    return MEMBER;
  for (let index = opener + 1; index < endOfContent(source, opener); index = source.after(index))
    loosest = Math.min(loosest, bindingOf(source, index) || (source.at(index).text === '?.' ? UNARY : MEMBER));
  return loosest;
}

function bindingAfter(source: Source, close: number): number {
  const { kind, text, line } = source.at(close + 1);
  if (/^([.([]|\?\.)$/.test(text) || kind === TEMPLATE || kind === TEMPLATE_HEAD) return MEMBER;
  if (text === '!') return line === source.at(close).line ? MEMBER : 0;
  return text === ':' || /^(await|typeof|void|delete|yield)$/.test(text) ? 0 : bindingOf(source, close + 1);
}

/** Whether the parentheses that open at `index` change nothing, so that a formatter may add or drop them. */
export function isRedundant(source: Source, index: number): boolean {
  const close = source.at(index).partner;
  const [before, next] = [source.at(index - 1), source.at(close + 1).text];
  const isOneName = source.at(index + 1).kind === NAME && endOfContent(source, index) === index + 2;
  // After a colon they may hold a return type rather than parameters.
  if (next === '=>' && (isOneName || before.text !== ':')) return isOneName;
  const isCall = endsOperand(source, index - 1) && !closesHeader(source, index - 1);
  const followsTypeArguments = before.text === '>' && touchesNext(source, index - 1);
  if (close === index + 1 || isCall || followsTypeArguments || closesHeader(source, close)) return false;
  if (/^(\?\.|new|import)$/.test(before.text)) return false;
  const [left, inner, right] = [
    bindingOf(source, index - 1),
    loosestInside(source, index),
    bindingAfter(source, close),
  ];
  if (inner === SEQUENCE) return false;
  if (inner === ASSIGNMENT) return left <= ASSIGNMENT && right < ASSIGNMENT;
  // `a && (b && c)` means what `a && b && c` does.
  const isAssociative = inner === left && /^(&&|\|\||\?\?)$/.test(before.text);
  const isUnaryChain = inner === UNARY && left === UNARY;
  return (inner > left || isAssociative || isUnaryChain) && (inner > right || (inner === right && next !== '**'));
}
