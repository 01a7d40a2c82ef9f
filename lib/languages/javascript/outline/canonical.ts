import { child, rewrite, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { stringValue } from '../imports/string-value.ts';
import { calleeName, isMarked, lastName, oneOf, stringOf } from './nodes.ts';
import { withoutRepeatedImports } from './repeated-imports.ts';

// The parser has left out parentheses, separators, quotes and the spelling of numbers. This is the rest of what
// prettier, biome or a linter's rule of layout may change.

/** Templates that prettier lays out afresh, as code of another language or as a table. */
const EMBEDDING_TAG = /^(html|css|keyframes|createGlobalStyle|gql|graphql|markdown|md|each)$/;
/** A formatter moves white space in such text, but never joins two words. */
const EMBEDDED_LAYOUT = /(?<![\p{L}\p{N}]) | (?![\p{L}\p{N}])|\/(?= ?>)/gu;
const NEEDS_NO_QUOTES = /^([\p{L}\p{N}_$]+|\d+\.\d+)$/u;

const holdsStatements = oneOf('Program BlockStatement StaticBlock TSModuleBlock SwitchCase');

type Rule = (node: SyntaxNode, parent: SyntaxNode | undefined) => SyntaxNode | undefined;

/** Runners compare an inline snapshot without the indentation of its first line. */
function dedent(text: string): string {
  const indentation = /^\n([ \t]+)/.exec(text)?.[1];
  return indentation ? text.trimEnd().replaceAll(`\n${indentation}`, '\n') : text;
}

const template: Rule = (node, parent) => {
  const isTagged = node.field === 'quasi';
  const spell = (raw: string): string => {
    // A tag can read the escapes as they are written.
    if (isTagged && !EMBEDDING_TAG.test(lastName(child(parent, 'tag')))) return raw;
    const text = stringValue(`"${raw}"`);
    if (!isTagged) return calleeName(parent).endsWith('InlineSnapshot') ? dedent(text) : text;
    return text
      .replace(/[\s;]+/g, ' ')
      .replace(EMBEDDED_LAYOUT, '')
      .replaceAll("'", '"');
  };
  const children = node.children.map((each) =>
    each.field === 'quasis' ? { ...each, value: spell(each.value) } : each,
  );
  if (isTagged || children.length > 1) return { ...node, children };
  return { ...node, type: 'StringLiteral', value: children[0]?.value ?? '', children: [] };
};

const key: Rule = (node, parent) => {
  const isKey =
    node.field === 'id' ? parent?.type === 'TSEnumMember' : node.field === 'key' && !isMarked(parent, 'computed');
  return isKey && NEEDS_NO_QUOTES.test(node.value) ? { ...node, type: 'Identifier' } : node;
};

/** `a && (b && c)` means what `a && b && c` does, and a union may start with its operator. */
const series: Rule = (node) => {
  const children = node.children
    .flatMap((each) => (each.type === node.type && each.value === node.value ? each.children : [each]))
    .map((each) => ({ ...each, field: 'operands' }));
  return children.length === 1 ? children[0] : { ...node, children };
};

/** Each run of text as the element receives it, but for the number of spaces in a row. `{' '}` is such text. */
const element: Rule = (node) => {
  const children: SyntaxNode[] = [];
  for (const each of node.children) {
    const isSpace = each.type === 'JSXExpressionContainer' && stringOf(each.children[0]) === ' ';
    if (isSpace || each.type === 'JSXText') {
      const before = children.at(-1)?.type === 'JSXText' ? children.pop() : undefined;
      const text = (isSpace ? ' ' : each.value).replace(/[ \t\n]+/g, (space, at: number, all: string) =>
        space.includes('\n') && (at === 0 || at + space.length === all.length) ? '' : ' ',
      );
      const value = before?.value.endsWith(' ') ? before.value + text.replace(/^ /, '') : (before?.value ?? '') + text;
      if (value) children.push({ ...each, type: 'JSXText', value, start: (before ?? each).start, children: [] });
    } else children.push(each);
  }
  return { ...node, children };
};

/** `a={'b'}` as `a="b"`, and `a={true}` as `a`. */
const attribute: Rule = (node) => {
  const [name, value] = node.children as [SyntaxNode, SyntaxNode?];
  const [inner] = value?.type === 'JSXExpressionContainer' ? value.children : [];
  if (inner?.type === 'BooleanLiteral' && inner.value === 'true') return { ...node, children: [name] };
  return inner?.type === 'StringLiteral' && !inner.value.includes('&')
    ? { ...node, children: [name, { ...inner, field: 'value' }] }
    : node;
};

/** The statements of a case get a node around them, as those of every other branch have. */
const switchCase: Rule = (node) => {
  const children = node.children.filter(({ field }) => field !== 'test');
  const body = { ...node, type: 'CaseBody', field: 'body', start: children[0]?.start ?? node.end, children };
  return { ...node, children: [...node.children.filter(({ field }) => field === 'test'), body] };
};

/** `var a = 1, b = 2` as a statement for each. */
const block: Rule = (node) => {
  const isJoint = ({ type, children }: SyntaxNode): boolean => type === 'VariableDeclaration' && children.length > 1;
  const split = (joint: SyntaxNode): SyntaxNode[] =>
    joint.children.map((each, at) => ({ ...joint, start: (at ? each : joint).start, end: each.end, children: [each] }));
  return node.children.some(isJoint)
    ? { ...node, children: node.children.flatMap((each) => (isJoint(each) ? split(each) : each)) }
    : node;
};

const RULES: Readonly<Record<string, Rule>> = {
  BigIntLiteral: (node) => ({ ...node, value: node.value.toLowerCase() }),
  BlockStatement: block,
  EmptyStatement: (node, parent) => (holdsStatements(parent) ? undefined : node),
  JSXAttribute: attribute,
  JSXClosingElement: () => undefined,
  JSXElement: element,
  JSXOpeningElement: (node) => ({ ...node, value: '' }),
  JSXFragment: element,
  LogicalExpression: series,
  NumericLiteral: key,
  Program: block,
  RegExpLiteral: (node) => ({ ...node, value: node.value.replace(/ \w*$/, (flags) => [...flags].sort().join('')) }),
  StringLiteral: key,
  SwitchCase: switchCase,
  TemplateLiteral: template,
  TSIntersectionType: series,
  TSParenthesizedType: (node) => node.children[0],
  TSUnionType: series,
};

export function canonical({ root, text }: SyntaxTree): SyntaxNode {
  const plain = rewrite(root, (node, parent) => {
    const rule = RULES[node.type];
    return rule ? rule(node, parent) : node;
  }) as SyntaxNode;
  return withoutRepeatedImports(plain, text);
}
