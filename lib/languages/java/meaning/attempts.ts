import { holds, type Meaning, meaning, namesIn, steps } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { ancestorsOf } from '../outline/bindings.ts';
import { TEST_MARK } from '../outline/members.ts';
import { annotated, ofType, settingsOf, simpleNameOf } from '../outline/nodes.ts';
import { type Context, FAILS } from './context.ts';
import { typeOf, variable } from './expressions.ts';
import { THROWN, throwing } from './throwing.ts';

/** To catch one of these is to catch a failed check. */
const FAILURES = /^(Throwable|Error|Assertion\w*Error|ComparisonFailure)$/;
const WRAPPERS = /^(Runtime|IllegalState|UncheckedIO)Exception$/;

interface Handler {
  readonly types: readonly SyntaxNode[];
  readonly name: Meaning;
  readonly body: readonly Meaning[];
  /** It fails the test, as the exception itself would. */
  readonly onlyFails: boolean;
}

function handlerOf(context: Context, clause: SyntaxNode): Handler {
  const [parameter, block] = [ofType(clause, 'catch_formal_parameter'), child(clause, 'body')];
  const body = context.statements(block);
  const [only] = body;
  const [thrown] = body.length === 1 && only?.kind === 'exit' && only.label === 'throw' ? only.parts : [];
  const name = variable(context, child(parameter, 'name') as SyntaxNode);
  // Any other exception may be one that skips the test.
  const fails = thrown?.binding ? thrown.binding === name.binding : WRAPPERS.test(thrown?.parts[0]?.label ?? '');
  const isRethrown = fails && endsTest(context, clause);
  return {
    types: partsOf(ofType(parameter, 'catch_type')),
    name,
    body,
    onlyFails: (body.length === 1 && body[0] === FAILS) || isRethrown,
  };
}

/** Whether what a `catch` throws fails the test. Elsewhere it may be caught again, or be just what a check expects. */
function endsTest({ code }: Context, clause: SyntaxNode): boolean {
  const around = ancestorsOf(code, clause).slice(1);
  const method = around.find(({ type }) => type === 'method_declaration');
  const [mark] = method ? annotated(method, TEST_MARK) : [];
  const isInside = around.some(({ type }) => /^(lambda_expression|try_\w*statement)$/.test(type));
  return !!mark && !settingsOf(mark).has('expected') && !isInside;
}

/** `try { …; fail(); } catch (E e) { … }` is an `assertThrows`. */
function expectation(
  context: Context,
  body: readonly Meaning[],
  { types, name, body: after }: Handler,
): Meaning[] | undefined {
  const [type, more] = types;
  if (!type || more || body.at(-1) !== FAILS || body.length < 2 || FAILURES.test(simpleNameOf(type))) return undefined;
  if (body.some((step) => holds(step, 'exit'))) return undefined;
  return expecting(body.slice(0, -1), typeOf(context, type), name, after);
}

function expecting(tried: readonly Meaning[], type: Meaning, name: Meaning, after: readonly Meaning[]): Meaning[] {
  const isRead = after.flatMap(namesIn).some(({ binding }) => binding === name.binding);
  return [
    ...throwing(tried, meaning('member', 'class', [type])),
    ...(isRead ? [meaning('declare', '', [name, THROWN])] : []),
    ...after,
  ];
}

export function tryStatement(context: Context, node: SyntaxNode): Meaning[] {
  const resources = partsOf(child(node, 'resources')).map((each) => {
    const [name, value] = [child(each, 'name'), child(each, 'value')];
    return name && value
      ? meaning('declare', '', [variable(context, name), context.expression(value)])
      : meaning('other', 'resource', partsOf(each).map(context.expression));
  });
  const inside = context.statements(child(node, 'body'));
  // A check that follows may see that a resource was closed.
  const [block] = ancestorsOf(context.code, node);
  const isFollowed = !!block && findAll(block, ({ start }) => start > node.end && start < block.end - 1).length > 0;
  const closing = resources.length > 0 && isFollowed && inside.at(-1) !== FAILS ? [meaning('other', 'close')] : [];
  const body = [...resources, ...inside, ...closing];
  const all = node.children.filter(({ type }) => type === 'catch_clause').map((clause) => handlerOf(context, clause));
  // One that fails may keep an exception from a wider one after it.
  const handlers = all.slice(0, all.findLastIndex(({ onlyFails }) => !onlyFails) + 1);
  const last = context.statements(partsOf(ofType(node, 'finally_clause'))[0]);
  const leaves = last.length > 0 && [...body, ...last].some((step) => holds(step, 'exit'));
  const [only, more] = handlers;
  const plain = leaves || more ? undefined : only ? expectation(context, body, only) : body;
  if (plain) return [...plain, ...last];
  const caught = handlers.map(({ types, name, body: own }) =>
    meaning('other', 'catch', [...types.map((type) => typeOf(context, type)), name, steps(own)]),
  );
  return [meaning('attempt', '', [steps(body), ...caught, steps(last)])];
}

/** A test that ends in `try { … } catch (E e) { …; return; } fail();` ends in an `assertThrows`. */
export function withClosingFail(test: readonly Meaning[]): readonly Meaning[] {
  const [attempt, last] = test.slice(-2);
  const [tried, caught, closing, more] = attempt?.kind === 'attempt' && last === FAILS ? attempt.parts : [];
  const [type, name, handler, other] = caught?.label === 'catch' ? caught.parts : [];
  if (!tried || !type || !name || !handler || other || more || closing?.parts.length) return test;
  const [after, exit] = [handler.parts.slice(0, -1), handler.parts.at(-1)];
  const leavesEarly = [...tried.parts, ...after].some((step) => holds(step, 'exit'));
  if (exit?.label !== 'return' || leavesEarly || FAILURES.test(type.label) || tried.parts.length === 0) return test;
  return [...test.slice(0, -2), ...expecting(tried.parts, type, name, after)];
}
