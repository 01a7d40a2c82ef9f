import { unlessEmpty } from '../../../syntax/content.ts';
import { COMPUTED_TAG, type Unit } from '../../../syntax/outline.ts';
import { child, findAll, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { argumentsOf, calleeName, isCall, isFunction, isMember, keyOf, oneOf, optionOf, stringOf } from './nodes.ts';
import { MODIFIER, type Role, registrarOf, type Script } from './script.ts';
import { readTitle, type Title } from './titles.ts';
import { wrapperCallsIn } from './wrappers.ts';

export interface TestCall extends Pick<Unit, 'title' | 'titleParts' | 'focused' | 'tags' | 'isSuiteOfRows'> {
  readonly role: Role;
  readonly node: SyntaxNode;
  /** The block of its callback. */
  readonly block: SyntaxNode | undefined;
}

/** A project's own wrapper, such as `testWithDatabase('…', …)`. */
const WRAPPER = /^(test|it)[A-Z]\w*$|^[a-z]\w*Test$/;

/** Whether some code holds `it.only` or `it['only']`, called or not. */
export function mentionsOnly({ roles }: Script, root: SyntaxNode): true | undefined {
  const isOnly = (node: SyntaxNode) => isMember(node) && keyOf(node) === 'only' && roles.has(registrarOf(node).name);
  return findAll(root, isOnly).length > 0 || undefined;
}

/** Deno and node:test also take the title from `{ name }` or from a function's name. */
export function titleOf(text: string, args: readonly SyntaxNode[], isTable = false): Title | undefined {
  const [first, second] = args as [SyntaxNode, SyntaxNode?];
  const name = optionOf(first, 'name');
  if (name) return readTitle(text, name);
  if (first.type !== 'ObjectExpression' && !isFunction(first)) {
    // `test.skip(isWindows)` and `test.skip(isWindows, 'why')` register nothing.
    const endsInText = /['"`]/.test(text.charAt((args.at(-1) as SyntaxNode).start));
    return endsInText === (args.length === 1) ? readTitle(text, first, isTable) : undefined;
  }
  const title = child(isFunction(first) ? first : second, 'id')?.value;
  return title === undefined ? undefined : { title };
}

/** The value of Playwright's `tag`: one string or a list of them. */
function tagsIn(value: SyntaxNode | undefined): string[] {
  if (!value) return [];
  return (value.type === 'ArrayExpression' ? value.children : [value]).map((tag) => stringOf(tag) ?? COMPUTED_TAG);
}

/** `ruleTester.run('…', rule, { valid, invalid })`, as ESLint's plug-ins have it. Its cases are its rows. */
export function isRuleTest(node: SyntaxNode | undefined): boolean {
  if (!node || !isCall(node) || calleeName(node) !== 'run') return false;
  const cases = argumentsOf(node)[2];
  return !!cases && !!optionOf(cases, 'valid') && !!optionOf(cases, 'invalid');
}

/** The test or suite that a node registers: `it('…', …)`, `describe.each(rows)('…', …)`. */
export function testCallOf(script: Script, node: SyntaxNode): TestCall | undefined {
  if (!isCall(node)) return undefined;
  const { text, roles } = script;
  if (isRuleTest(node))
    return {
      role: 'test',
      node,
      block: undefined,
      isSuiteOfRows: true,
      ...readTitle(text, argumentsOf(node)[0] as SyntaxNode),
    };
  const { name, links, isSuite } = registrarOf(node);
  const isKnown = roles.has(name) || (/^(Deno|QUnit)$/.test(name) && links[0] === 'test');
  const isNamed = (isKnown || WRAPPER.test(name)) && links.every((link) => link === '()' || MODIFIER.test(link));
  if (!isNamed && !wrapperCallsIn(script).has(node)) return undefined;
  const args = argumentsOf(node);
  const [first] = args;
  if (!first || !(isKnown || (/['"`]/.test(text.charAt(first.start)) && isFunction(args.at(-1))))) return undefined;
  const role = isSuite ? 'suite' : (roles.get(name) ?? 'test');
  const title = titleOf(text, args, links.includes('each') || links.includes('for'));
  if (!title && !(role === 'suite' && args.length === 1 && isFunction(first))) return undefined;
  const setsOnly = args.some((arg) => (optionOf(arg, 'only')?.value ?? 'false') !== 'false');
  return {
    role,
    node,
    ...title,
    // A wrapper may add to the title that it is given.
    ...(title && !isKnown && { titleParts: ['', ...(title.titleParts ?? [title.title as string]), ''] }),
    focused: links.includes('only') || /^f(it|describe)$/.test(name) || setsOnly || undefined,
    tags: unlessEmpty(args.flatMap((arg) => tagsIn(optionOf(arg, 'tag')))),
    block: child(args.findLast(isFunction), 'body'),
  };
}

const isBlock = oneOf('BlockStatement CaseBody');

/** The body of an arrow function may be one expression. */
export const statementsOf = (body: SyntaxNode): readonly SyntaxNode[] => (isBlock(body) ? body.children : [body]);

export function holdsTests(script: Script, block: SyntaxNode): boolean {
  let found = false;
  visit(block, (node) => {
    found ||= testCallOf(script, node) !== undefined;
    return !found;
  });
  return found;
}

export interface Registration {
  /** None for a loop or a condition around tests. */
  readonly call: TestCall | undefined;
  /** The blocks whose statements are units of their own. */
  readonly bodies: readonly SyntaxNode[];
}

/** How a statement registers tests, if it does. */
export function registrationIn(script: Script, statement: SyntaxNode): Registration | undefined {
  const blocks: SyntaxNode[] = [];
  let call = undefined as TestCall | undefined;
  visit(statement, (node) => {
    call ??= testCallOf(script, node);
    if (!call && isBlock(node) && holdsTests(script, node)) blocks.push(node);
    return !call && !isBlock(node);
  });
  if (call) return { call, bodies: call.role === 'suite' && call.block ? [call.block] : [] };
  return blocks.length > 0 ? { call, bodies: blocks } : undefined;
}
