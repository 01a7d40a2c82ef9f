import { perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { ancestorsOf } from './bindings.ts';
import { isTypeName, nameOf, ofType, pathOf, superclassOf } from './nodes.ts';

// What the names of a file stand for, going by its imports alone.

export type Library = 'junit4' | 'junit5' | 'assertj' | 'hamcrest' | 'mockito';

export interface Import {
  readonly node: SyntaxNode;
  /** With `.*` at its end if it is on demand. */
  readonly specifier: string;
  /** The name that it brings in, or `*`, and what that is taken from. */
  readonly name: string;
  readonly owner: string;
  readonly isStatic: boolean;
}

const LIBRARIES: readonly (readonly [RegExp, Library])[] = [
  [/^org\.junit\.(jupiter|platform)\b/, 'junit5'],
  [/^(org\.junit|junit\.framework)\b/, 'junit4'],
  [/^org\.assertj\b/, 'assertj'],
  [/^org\.hamcrest\b/, 'hamcrest'],
  [/^org\.mockito\b/, 'mockito'],
];

export const JUNIT_CHECK =
  /^(fail|assert(True|False|(Not)?(Null|Equals|Same)|(Array|Iterable)Equals|LinesMatch|Throws(Exactly)?|DoesNotThrow|All|InstanceOf|Timeout(Preemptively)?))$/;
const MATCHER =
  /^(is|isA|not|any(thing|Of)?|allOf|both|either|everyItem|equalTo\w*|(not)?[nN]ullValue|sameInstance|theInstance|instanceOf|contains(String\w*|InAnyOrder|InRelativeOrder)?|(starts|ends)With\w*|(greater|less)Than(OrEqualTo)?|closeTo|empty\w*|blank\w+|has(Size|Items?|Entry|Key|Value|Property|ToString|Length|ItemInArray)|array(Containing\w*|WithSize)|matches(Pattern|Regex)|comparesEqualTo|oneOf|[ai]\w+WithSize|anEmptyMap)$/;

/** The static members that each class gives to an import on demand. */
const GIVES: readonly (readonly [RegExp, RegExp])[] = [
  [
    /^org\.assertj\./,
    /^(assertThat\w*|then(ThrownBy|Code)?|fail|failBecause\w+|assumeThat\w*|catchThrowable\w*|within|offset|byLessThan|entry|tuple)$/,
  ],
  [/^org\.junit\.Assert$|\.MatcherAssert$/, /^assertThat$/],
  [/\.(Assert|Assertions|TestCase)$/, JUNIT_CHECK],
  [/\.Assum(e|ptions)$/, /^(assum(e|ing)[A-Z]\w*|abort)$/],
  [/^org\.hamcrest\.(?!MatcherAssert)/, MATCHER],
  [
    /^org\.mockito\./,
    /^(mock\w*|spy|when|given|then|verify\w*|inOrder|reset|lenient|(do|will)(Return|Throw|Answer|Nothing|CallRealMethod)|times|never|only|at(Least|Most)\w*|any\w*|eq|argThat|isNull|same)$/,
  ],
  [/\.Arguments$/, /^(arguments|of)$/],
  [/\.Dynamic(Test|Container)$/, /^dynamic(Test|Container)$/],
];

/** The packages that an import on demand takes the best-known classes from. */
const HOMES: readonly (readonly [RegExp, RegExp])[] = [
  [/^org\.junit$/, /^(Assert|Assume|Test|Ignore|(Before|After)(Class)?|(Class)?Rule)$/],
  [/^junit\.framework$/, /^(Assert|TestCase)$/],
  [/^org\.junit\.jupiter\.api$/, /^(Assertions|Assumptions|Test|Disabled|Nested|Dynamic(Test|Container))$/],
  [/^org\.junit\.jupiter\.params\.provider$/, /^Arguments$/],
  [/^org\.assertj\.core\.api$/, /^(BDD)?(Assertions|Assumptions)$/],
  [/^org\.hamcrest$/, /^(MatcherAssert|(Core)?Matchers)$/],
  [/^org\.mockito$/, /^((BDD)?Mockito|ArgumentMatchers)$/],
];

export const libraryOf = (name: string | undefined): Library | undefined =>
  LIBRARIES.find(([pattern]) => pattern.test(name ?? ''))?.[1];

export interface Names {
  readonly package: string;
  readonly imports: readonly Import[];
  /** The imports on demand of static members that are no test library's. */
  readonly stars: readonly Import[];
  /** The import that names a type or a static member. */
  importOf(name: string): Import | undefined;
  /** The full name of the type that a path spells, if the file does not declare it. */
  typeOf(node: SyntaxNode | undefined): string | undefined;
  /** Whether a test library has a name among those that it gives on demand. */
  isFromLibrary(name: string): boolean;
  /** The full name of the class whose static member a call or a bare name is, where the file shows that. */
  ownerOf(node: SyntaxNode): string | undefined;
}

function importOf(node: SyntaxNode): Import {
  const path = [...(pathOf(partsOf(node)[0]) ?? []), ...(ofType(node, 'asterisk') ? ['*'] : [])];
  const isStatic = node.children.some(({ type, value }) => type === 'token' && value === 'static');
  return { node, specifier: path.join('.'), name: path.at(-1) ?? '', owner: path.slice(0, -1).join('.'), isStatic };
}

const methodsIn = perObject(
  (body: SyntaxNode) => new Set(body.children.filter(({ type }) => type === 'method_declaration').map(nameOf)),
);

export const namesIn = perObject((code: Code): Names => {
  const { root, resolve } = code;
  const imports = root.children.filter(({ type }) => type === 'import_declaration').map(importOf);
  const byName = new Map(imports.map((each) => [each.name, each]));
  const onDemand = imports.filter(({ name }) => name === '*');
  const stars = onDemand.filter(({ isStatic, owner }) => isStatic && !libraryOf(owner));
  const own = pathOf(partsOf(ofType(root, 'package_declaration')).at(-1))?.join('.') ?? '';

  const homeOf = (name: string): Import | undefined =>
    onDemand.find(({ owner }) => HOMES.some(([where, what]) => where.test(owner) && what.test(name)));

  function typeOf(node: SyntaxNode | undefined): string | undefined {
    const path = pathOf(node);
    let first = node;
    while (first?.children[0]) first = first.children[0];
    if (!path || !first || !isTypeName(path.at(-1) as string) || resolve(first)) return undefined;
    const [head = '', ...rest] = path;
    if (!isTypeName(head)) return path.join('.');
    const home = homeOf(head);
    return [byName.get(head)?.specifier ?? [home?.owner ?? own, head].filter(Boolean).join('.'), ...rest].join('.');
  }

  const isDeclared = (call: SyntaxNode): boolean =>
    ancestorsOf(code, call).some(
      (each) => /_body(_declarations)?$/.test(each.type) && methodsIn(each).has(nameOf(call)),
    );

  function giverOf(name: string): Import | undefined {
    const gives = ({ owner, isStatic }: Import): boolean =>
      isStatic && !!libraryOf(owner) && GIVES.some(([where, what]) => where.test(owner) && what.test(name));
    return onDemand.find(gives);
  }
  const isFromLibrary = (name: string): boolean => !!(giverOf(name) ?? homeOf(name));

  function ownerOf(node: SyntaxNode): string | undefined {
    const [isCall, object] = [node.type === 'method_invocation', child(node, 'object')];
    if (object) return typeOf(object);
    const name = isCall ? nameOf(node) : node.value;
    if (isCall ? isDeclared(node) : resolve(node)) return undefined;
    const named = byName.get(name);
    const source = named?.isStatic ? named : (giverOf(name) ?? (stars.length === 1 ? stars[0] : undefined));
    const isInherited =
      !named && JUNIT_CHECK.test(name) && !giverOf(name) && ancestorsOf(code, node).some(superclassOf);
    return isCall && isInherited ? 'junit.framework.TestCase' : source?.owner;
  }

  return { package: own, imports, stars, importOf: (name) => byName.get(name), typeOf, isFromLibrary, ownerOf };
});

/** The test library whose static method a node calls. */
export const libraryCalled = (code: Code, node: SyntaxNode | undefined): Library | undefined =>
  node?.type === 'method_invocation' ? libraryOf(namesIn(code).ownerOf(node)) : undefined;
