import { perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { ancestorsOf, mentionsOf } from './bindings.ts';
import { libraryCalled, libraryOf, namesIn } from './names.ts';
import {
  annotated,
  annotationName,
  annotationsOf,
  CLASS,
  declaratorsOf,
  FIELD,
  hasModifier,
  membersOf,
  nameOf,
  parametersOf,
  simpleNameOf,
  superclassOf,
} from './nodes.ts';

// What JUnit takes each member of a class for.

export type Framework = 'junit4' | 'junit5';

/** A project's own annotation for tests is known by its name. */
export const TEST_MARK = /Test$|^(TestFactory|TestTemplate|Theory|Property)$/;
const HOOKS: Readonly<Record<string, string>> = {
  Before: 'before each',
  BeforeEach: 'before each',
  After: 'after each',
  AfterEach: 'after each',
  BeforeClass: 'before all',
  BeforeAll: 'before all',
  AfterClass: 'after all',
  AfterAll: 'after all',
  Parameters: 'parameters',
};
export const HOOK_MARK = new RegExp(`^(${Object.keys(HOOKS).join('|')})$`);
const NAMED_HOOKS: Readonly<Record<string, string>> = { setUp: 'before each', tearDown: 'after each' };
const REACHES_ALL = /^(mockStatic|mockConstruction|(set|clear)Property|setDefault|abort)$/;
/** Rules that do nothing to a test which does not name them. */
const PASSIVE_RULE = /^(TemporaryFolder|ExpectedException|TestName|ErrorCollector)$/;

export const classAround = (code: Code, node: SyntaxNode): SyntaxNode | undefined =>
  ancestorsOf(code, node).find(({ type }) => CLASS.test(type));

const hasMarks = perObject((owner: SyntaxNode) =>
  membersOf(owner).some((each) => annotated(each, TEST_MARK).length > 0),
);

export const extendsTestCase = (owner: SyntaxNode): boolean => simpleNameOf(superclassOf(owner)) === 'TestCase';

/** JUnit 3 knows its tests by their names. Whether a class descends from `TestCase` may show only in another file. */
const goesByNames = (owner: SyntaxNode): boolean =>
  extendsTestCase(owner) || (!!superclassOf(owner) && !hasMarks(owner));

/** The version of JUnit that runs a method as a test. JUnit 5 passes over one that is private, static or gives a value. */
export function frameworkOfTest(code: Code, method: SyntaxNode, owner: SyntaxNode): Framework | undefined {
  if (method.type !== 'method_declaration' || !child(method, 'body')) return undefined;
  if (hasModifier(method, 'private') || hasModifier(method, 'static')) return undefined;
  const [mark] = annotated(method, TEST_MARK);
  const isVoid = child(method, 'type')?.type === 'void_type';
  if (mark) {
    if (!isVoid && !/^(TestFactory|Property)$/.test(annotationName(mark))) return undefined;
    return libraryOf(namesIn(code).typeOf(child(mark, 'name'))) === 'junit4' ? 'junit4' : 'junit5';
  }
  const isNamed = /^test/.test(nameOf(method)) && hasModifier(method, 'public') && parametersOf(method).length === 0;
  return isNamed && isVoid && goesByNames(owner) ? 'junit4' : undefined;
}

export interface Hook {
  readonly when: string;
  /** The version of JUnit that calls it, if only one does. */
  readonly framework: Framework | undefined;
}

export function hookOf(method: SyntaxNode, owner: SyntaxNode): Hook | undefined {
  if (method.type !== 'method_declaration') return undefined;
  const [mark] = annotated(method, HOOK_MARK).map(annotationName);
  if (mark) return { when: HOOKS[mark] as string, framework: /(Each|All)$/.test(mark) ? 'junit5' : 'junit4' };
  const name = nameOf(method);
  if (name === 'suite' && hasModifier(method, 'static')) return { when: name, framework: undefined };
  if (!/^(setUp|tearDown|runTest|runBare)$/.test(name) || parametersOf(method).length > 0 || !goesByNames(owner))
    return undefined;
  return { when: NAMED_HOOKS[name] ?? name, framework: extendsTestCase(owner) ? 'junit4' : undefined };
}

/** Whether a member is a rule or an extension that takes part in every test. */
export const isRule = (member: SyntaxNode): boolean =>
  annotated(member, /^((Class)?Rule|RegisterExtension|Mock(ito)?Bean|(Mockito)?SpyBean|DynamicPropertySource)$/)
    .length > 0 && !PASSIVE_RULE.test(simpleNameOf(child(member, 'type')));

/** Whether a field's first value is made in a way that reaches tests which do not name it. */
export const actsOnAll = (field: SyntaxNode): boolean =>
  findAll(
    field,
    (node) => node.type === 'method_invocation' && REACHES_ALL.test(nameOf(node)),
    ({ type }) => type !== 'lambda_expression' && type !== 'class_body',
  ).length > 0;

/** An inner class runs only if it is marked, and an abstract one only through its heirs. */
export function runsItsTests(code: Code, owner: SyntaxNode): boolean {
  if (owner.type !== 'class_declaration' || hasModifier(owner, 'abstract') || hasModifier(owner, 'private'))
    return false;
  const outer = classAround(code, owner);
  if (!outer || hasModifier(owner, 'static')) return true;
  const isEnclosed = annotated(owner, /^Nested$/).length > 0 || annotated(outer, /^RunWith$/).length > 0;
  return isEnclosed && runsItsTests(code, outer);
}

/** The field that a statement such as `this.cart = new Cart();` sets. */
function fieldSetBy(code: Code, statement: SyntaxNode, owner: SyntaxNode): SyntaxNode | undefined {
  const [assignment] = statement.type === 'expression_statement' ? partsOf(statement) : [];
  const left = child(assignment, 'operator')?.value === '=' ? child(assignment, 'left') : undefined;
  const target = child(left, 'object')?.type === 'this' ? child(left, 'field') : left;
  const declared = target?.type === 'identifier' ? code.resolve(target)?.node : undefined;
  const fields = membersOf(owner).filter((each) => FIELD.test(each.type) && annotationsOf(each).length === 0);
  const isOwn = fields.flatMap(declaratorsOf).some((each) => child(each, 'name') === declared);
  return isOwn ? target : undefined;
}

/**
 * The statements of a set-up method that only give a field a new object, each with that field. They matter to the tests
 * that name it, and to no other.
 */
export function initializersIn(code: Code, hook: SyntaxNode, owner: SyntaxNode): Map<SyntaxNode, string> {
  const found = new Map<SyntaxNode, string>();
  if (hookOf(hook, owner)?.when !== 'before each') return found;
  const isEntangled = (node: SyntaxNode): boolean =>
    /^(this|super|assignment_expression|update_expression)$/.test(node.type) ||
    (node.type === 'identifier' && node.field !== 'name' && !!code.resolve(node) && !/^\p{Lu}/u.test(node.value)) ||
    (node.type === 'method_invocation' && !child(node, 'object') && !namesIn(code).ownerOf(node));
  for (const statement of partsOf(child(hook, 'body'))) {
    const target = fieldSetBy(code, statement, owner);
    const value = child(partsOf(statement)[0], 'right');
    const isMock = nameOf(value) === 'mock' && libraryCalled(code, value) === 'mockito';
    const isMade =
      isMock || /^(object_creation_expression|array_creation_expression|true|false)$|_literal$/.test(value?.type ?? '');
    if (!target || !value || !isMade || findAll(value, isEntangled).length > 0) continue;
    const isFirst = !mentionsOf(code, target).some(({ start }) => start > hook.start && start < target.start);
    if (isFirst) found.set(statement, target.value);
  }
  return found;
}
