import { digest } from '../../../base/digest.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { oneLine } from '../../../base/output/words.ts';
import { unlessEmpty } from '../../../syntax/content.ts';
import type { Code, Outline, Reference, TreeReader } from '../../../syntax/outline.ts';
import { child, digestOf, partsOf, rewrite, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import type { JavaUnit } from '../traits.ts';
import { bindings } from './bindings.ts';
import { bodyOf } from './body.ts';
import { contentOf } from './content.ts';
import { importUnits } from './imports.ts';
import {
  actsOnAll,
  extendsTestCase,
  type Framework,
  frameworkOfTest,
  hookOf,
  initializersIn,
  isRule,
  runsItsTests,
} from './members.ts';
import { namesIn } from './names.ts';
import {
  annotated,
  annotationsOf,
  CLASS,
  CONSTRUCTOR,
  declaratorsOf,
  FIELD,
  hasModifier,
  interfacesOf,
  isTypeName,
  itemsOf,
  membersOf,
  nameOf,
  parametersOf,
  pathOf,
  settingsOf,
  simpleNameOf,
  stringOf,
  superclassOf,
} from './nodes.ts';

type Draft = Pick<JavaUnit, 'role' | 'scope'> & Partial<JavaUnit>;

/** Libraries call these on any object. */
const OF_OBJECT = /^(equals|hashCode|toString|compareTo|clone|finalize|iterator|close)$/;
const HAS_ROWS = /^(ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)$/;

/** A formatter may add a comma to the end of a list, and drop a semicolon that ends nothing. */
function canonical({ root }: SyntaxTree): SyntaxNode {
  const isIdle = ({ type, value }: SyntaxNode, parent: SyntaxNode | undefined): boolean =>
    type === 'token' && (value === ',' || (value === ';' && /^(block|program|\w+_body)$/.test(parent?.type ?? '')));
  return rewrite(root, (node, parent) => (isIdle(node, parent) ? undefined : node)) as SyntaxNode;
}

/** JUnit 5's `@Tag("slow")` and JUnit 4's `@Category(Slow.class)`. */
const tagsOf = (node: SyntaxNode): string[] =>
  annotated(node, /^(Tag|Category)$/)
    .flatMap((mark) => itemsOf(settingsOf(mark).get('value')))
    .map(
      (value) =>
        `@${stringOf(value) ?? (simpleNameOf(value.type === 'class_literal' ? partsOf(value)[0] : undefined) || '?')}`,
    );

/** How a test or a class is shown, and what decides whether it is run. A condition that calls a method may ask the product. */
const listingOf = (node: SyntaxNode): Partial<JavaUnit> => ({
  shownAs: oneLine(stringOf(settingsOf(annotated(node, /^DisplayName$/)[0]).get('value')) ?? '') || undefined,
  tags: unlessEmpty(tagsOf(node)),
  mayBeSkipped: annotated(node, /^(Ignore|Disabled|(En|Dis)abled(On|For|In|If)[A-Z]\w*)$/).length > 0 || undefined,
});

function signatureOf(node: SyntaxNode, name: string): string {
  const parameters = parametersOf(node);
  return `${name}/${parameters.at(-1)?.type === 'spread_parameter' ? '*' : parameters.length}`;
}

/** A method that may override one of a base class is called from there. */
function helperTraits(method: SyntaxNode, owner: SyntaxNode): Partial<JavaUnit> {
  const isClosed = hasModifier(method, 'static') || hasModifier(method, 'private');
  const isMarked =
    annotationsOf(method).length > annotated(method, /^(Override|SuppressWarnings|SafeVarargs|Deprecated)$/).length;
  const isPromised = annotated(method, /^Override$/).length > 0;
  if (isMarked || OF_OBJECT.test(nameOf(method)) || (!isClosed && superclassOf(owner))) return {};
  return { signature: signatureOf(method, nameOf(method)), isExposed: isClosed || isPromised ? undefined : true };
}

function outline(code: Code): Outline {
  const lineAt = lineFinder(code.text);
  const units: JavaUnit[] = [];
  const spelledInFull = new Map<string, Reference>();
  /** The tests of each class, for its heirs in this file. */
  const testsOf = new Map<string, Map<string, JavaUnit>>();

  function add(node: SyntaxNode, draft: Draft, isApart?: (node: SyntaxNode) => boolean): number {
    const { qualified, ...content } = contentOf(code, node, isApart);
    for (const [name, reference] of qualified) spelledInFull.set(name, reference);
    return units.push({ ...content, line: lineAt(node.start), endLine: lineAt(node.end - 1), ...draft }) - 1;
  }

  /**
   * Neither version of JUnit calls the other's hooks. So a class asks for its version as if that were a fixture, and each
   * hook supplies its own.
   */
  const addMark = (node: SyntaxNode, what: string, draft: Draft): void =>
    void units.push({ digest: digest(what), uses: [], declares: [], line: lineAt(node.start), endLine: 0, ...draft });

  function addMethod(method: SyntaxNode, owner: SyntaxNode, scope: number): void {
    const name = nameOf(method);
    const hook = hookOf(method, owner);
    if (frameworkOfTest(code, method, owner)) {
      const listing = { title: name, ...listingOf(method) };
      const role = runsItsTests(code, owner) ? 'test' : 'declaration';
      add(method, { role, scope, declares: [name], ...listing, body: bodyOf(method, lineAt) });
    } else if (hook) {
      const initializers = initializersIn(code, method, owner);
      const isApart = (node: SyntaxNode): boolean => initializers.has(node);
      const rest = child(method, 'body') as SyntaxNode | undefined;
      const index = add(method, { role: 'effect', scope, declares: [name] }, isApart);
      const own = units[index] as JavaUnit;
      units[index] = { ...own, invokes: [...(own.invokes ?? []), signatureOf(method, name)] };
      for (const [statement, amends] of initializers) add(statement, { role: 'effect', scope, amends, declares: [] });
      if (hook.framework && !partsOf(rest).every(isApart))
        addMark(method, hook.when, { role: 'declaration', scope, fixture: hook.framework });
    } else if (isRule(method)) add(method, { role: 'effect', scope, declares: [name] });
    else {
      const names = { declares: [name, `.${name}`], exports: [name] };
      add(method, { role: 'declaration', scope, ...names, ...helperTraits(method, owner) });
    }
  }

  function addField(field: SyntaxNode, scope: number): void {
    const declarators = declaratorsOf(field);
    const isExposed = !hasModifier(field, 'private') && !hasModifier(field, 'static') ? true : undefined;
    const isSetAnew = !hasModifier(field, 'static') && !/PER_CLASS|org\.testng/.test(code.text) ? true : undefined;
    for (const own of declarators) {
      const names = { declares: [nameOf(own)], exports: [nameOf(own)] };
      const draft: Draft =
        isRule(field) || actsOnAll(own)
          ? { role: 'effect', scope }
          : { role: 'declaration', scope, signature: '', isExposed, isSetAnew };
      add(field, { ...draft, ...names }, (node) => node !== own && declarators.includes(node));
    }
    if (isRule(field) && annotated(field, /Rule$/).length > 0)
      addMark(field, 'rule', { role: 'declaration', scope, fixture: 'junit4' });
  }

  function addMember(member: SyntaxNode, owner: SyntaxNode, scope: number): void {
    const names = { declares: [nameOf(member)], exports: [nameOf(member)] };
    if (CLASS.test(member.type)) {
      // The heirs of a class run its nested classes too, under the name of this one.
      const isInherited = annotated(member, /^Nested$/).length > 0 && !runsItsTests(code, owner);
      if (isInherited) add(member, { role: 'effect', scope, ...names });
      else addClass(member, scope);
    } else if (member.type === 'method_declaration') addMethod(member, owner, scope);
    else if (FIELD.test(member.type)) addField(member, scope);
    else if (/^(enum_constant|annotation_type_element_declaration)$/.test(member.type))
      add(member, { role: 'declaration', scope, ...names, signature: '', isExposed: true });
    else {
      const isOverload =
        parametersOf(member).length > 0 && membersOf(owner).filter(({ type }) => CONSTRUCTOR.test(type)).length > 1;
      const own = CONSTRUCTOR.test(member.type)
        ? { declares: [], signature: isOverload ? signatureOf(member, 'new') : undefined }
        : {};
      add(member, { role: 'effect', scope, ...own });
    }
  }

  function addClass(owner: SyntaxNode, outer: number): void {
    const [name, body, members] = [nameOf(owner), child(owner, 'body'), membersOf(owner)];
    const superclass = extendsTestCase(owner) ? undefined : superclassOf(owner);
    const paths = [superclass, ...interfacesOf(owner)].flatMap((type) =>
      [pathOf(type) ?? []].filter(({ length }) => length),
    );
    const bases = paths.map((path) => path.slice(Math.max(0, path.findIndex(isTypeName))).join('.'));
    const hasRows = members.some((each) => annotated(each, HAS_ROWS).length > 0);
    const isOpen =
      bases.length > 0 || hasRows || annotated(owner, /^(Test|RunWith|Suite|DisplayNameGeneration)$/).length > 0;
    const listing = { title: name, declares: [name], exports: [name], ...listingOf(owner) };
    const traits = {
      bases: unlessEmpty(bases),
      hasUnlisted: isOpen || undefined,
      signature: outer === -1 ? undefined : '',
    };
    const lines = { endLine: lineAt(body?.start ?? owner.start) };
    const scope = add(owner, { role: 'suite', scope: outer, ...listing, ...traits, ...lines }, (node) => node === body);
    for (const member of members) addMember(member, owner, scope);

    const frameworks = new Set<Framework>(members.flatMap((each) => frameworkOfTest(code, each, owner) ?? []));
    if (frameworks.size > 0) addMark(owner, 'tests', { role: 'effect', scope, requests: [...frameworks] });
    const own = units.slice(scope).filter((unit) => unit.scope === scope);
    const inherited = new Map(bases.flatMap((base) => [...(testsOf.get(base) ?? [])]));
    for (const declared of own.flatMap(({ declares = [] }) => declares)) inherited.delete(declared);
    if (runsItsTests(code, owner)) for (const unit of inherited.values()) units.push({ ...unit, role: 'test', scope });
    for (const unit of own) if (unit.body) inherited.set(unit.title as string, unit);
    testsOf.set(name, inherited);
  }

  for (const node of partsOf(code.root))
    if (CLASS.test(node.type)) addClass(node, -1);
    else if (!/^(package|import)_declaration$/.test(node.type)) add(node, { role: 'effect', scope: -1 });
  // A file with no test of JUnit's may have those of another framework.
  const [first] = units;
  if (first?.role === 'suite' && !units.some(({ body }) => body)) units[0] = { ...first, hasUnlisted: true };
  const { imports, package: namespace } = namesIn(code);
  const whole = digestOf({
    ...code.root,
    children: code.root.children.filter(({ type }) => type !== 'import_declaration'),
  });
  return {
    units: [...units, ...importUnits(code, units, spelledInFull, lineAt)],
    digest: digest([whole, ...imports.map(({ specifier }) => specifier).sort()].join()),
    namespace,
  };
}

/** Titles are `[Class, method]`, with any nested classes between the two. */
export const reader: TreeReader = { grammar: 'java', canonical, bindings, outline };
