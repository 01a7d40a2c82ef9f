import { groupBy, memoize, perObject } from '../base/collections.ts';
import { walk } from '../base/walk.ts';
import { testsOf } from '../languages/languages.ts';
import type { Surroundings } from '../languages/test-code.ts';
import { stepMatcher } from '../syntax/step-patterns.ts';
import { satisfies } from '../syntax/tag-expression.ts';
import type { Effects } from './effects.ts';
import { basesOf, type Names } from './names.ts';
import type { Call, Node } from './part.ts';
import type { TestCode } from './test-code.ts';

const ownMembersOf = perObject(({ file, unit }: Node): string[] => (unit && testsOf(file).ownMembersOf?.(unit)) ?? []);

/** `via` are the calls that register the test. `isBeside` tells the amendments that cannot matter to it. */
export type Reach = (
  test: Node,
  around: Surroundings,
  via?: readonly Call[],
  isBeside?: (amendment: Node) => boolean,
) => Node[];

/** Gives all that a test stands on: itself, its suites and hooks, and what those name or ask for, however indirectly. */
export function reachFinder(code: TestCode, names: Names, effects: Effects, isHelper: (node: Node) => boolean): Reach {
  const membersOf = memoize((suite: Node): Node[] =>
    suite.unit?.role === 'suite' ? names.nodesOf(suite.file).filter(({ unit }) => unit?.scope === suite.index) : [],
  );
  const exportsOf = (file: string): Node[] => names.nodesOf(file).filter(({ unit }) => !unit || unit.exports);
  const asValues = (nodes: readonly Node[]): Node[] =>
    nodes.flatMap((node) => (node.unit?.role === 'suite' ? wholeClass(node) : node));

  /** A class that is named as a value, rather than extended, counts with all of its members. */
  const wholeClass = memoize((node: Node): Node[] => [
    ...walk([node], (each) => [
      ...names.lineageOf(each),
      ...membersOf(each).filter(({ unit }) => unit?.role !== 'test'),
    ]).keys(),
  ]);

  function modulesOf({ file, unit }: Node): Node[] {
    return (unit?.modules ?? []).flatMap((reference) => {
      const mocksOf = reference.as === 'mock' ? testsOf(file).mocksOf : undefined;
      const mocks = mocksOf?.(code, file, reference.specifier, code.resolve(file, reference).to) ?? [];
      return [...names.imported(file, reference), ...mocks.flatMap(wholeModule)];
    });
  }

  const wholeModule = (file: string): Node[] => [
    ...exportsOf(file).flatMap((node) =>
      node.unit?.role === 'import' ? [node, ...modulesOf(node), ...usedBy(node)] : node,
    ),
    ...effects.inScope(file, -1),
  ];

  const usedBy = (node: Node): Node[] =>
    (node.unit?.uses ?? []).filter((name) => !basesOf(node).includes(name)).flatMap((name) => names.lookUp(name, node));

  /** `lookUp` has already gone through an import, and only to the name that was asked for. */
  const namedBy = memoize((node: Node): Node[] =>
    node.unit?.role === 'import' ? [] : asValues([...usedBy(node), ...modulesOf(node)]),
  );

  const fixturesIn = memoize((file: string) =>
    memoize((name: string): Node[] => {
      const top = { file, index: -1, unit: undefined };
      const own = names.nodesOf(file).filter(({ unit }) => unit?.scope === -1 && unit.fixture === name);
      const imported = own.length > 0 ? [] : names.lookUp(name, top);
      return imported.some(({ unit }) => unit?.fixture === name) ? imported : own;
    }),
  );

  /** The nearest fixture of a name, and those further out for as long as each asks for the one that it overrides. */
  function fixturesFor(name: string, members: readonly Node[], files: readonly string[]): Node[] {
    const found: Node[] = [];
    for (const level of [
      members.filter(({ unit }) => unit?.fixture === name),
      ...files.map((file) => fixturesIn(file)(name)),
    ]) {
      found.push(...level);
      if (level.length > 0 && !level.some(({ unit }) => unit?.requests?.includes(name))) break;
    }
    return found;
  }

  const stepsIn = memoize((file: string) =>
    names
      .nodesOf(file)
      .flatMap((node) => (node.unit?.stepPatterns ? [{ node, serves: stepMatcher(node.unit.stepPatterns) }] : [])),
  );

  function stepDefinitionsFor({ unit }: Node, files: readonly string[]): Node[] {
    const steps = unit?.steps;
    return steps ? files.flatMap(stepsIn).flatMap(({ node, serves }) => (steps.some(serves) ? [node] : [])) : [];
  }

  /** A later definition or import may replace a test or its class. */
  function namesakesOf(node: Node): Node[] {
    const { file, unit } = node;
    if (!testsOf(file).namesakeWarning || !unit?.title) return [];
    const own = names.declarationsOf(unit.title, node).filter((other) => other.unit?.scope === unit.scope);
    const isLater = (other: Node): boolean => other.unit?.role === 'import' && other.index > node.index;
    if (![...own, ...names.declarationsOf('*', node)].some(isLater)) return own;
    const foreign = names.lookUp(unit.title, node).filter((other) => other.file !== file);
    return [...own, ...foreign, ...foreign.flatMap(contentsOf)];
  }

  /** What applies to a scenario or a test from the top of the files around it. */
  function setUpIn(file: string, title: string | undefined, tags: readonly string[]): Node[] {
    const outline = code.outline(file);
    if (outline?.problem) return [...names.nodesOf(file)];
    const { tagLimitOf, scenarioOf } = testsOf(file);
    const hooks = effects
      .inScope(file, -1)
      .filter(({ unit }) => satisfies((unit && tagLimitOf?.(unit)) ?? '', (tag) => tags.includes(tag)));
    return [
      ...hooks,
      ...(title === undefined ? [] : names.nodesOf(file).filter(({ unit }) => unit && scenarioOf?.(unit) === title)),
    ];
  }

  const contentsOf = memoize((helper: Node): Node[] =>
    names.nodesOf(helper.file).filter((node) => names.suitesOf(node).includes(helper)),
  );
  /** A helper that a test names for itself, such as a wrapper of `it`, counts with all that is in it. */
  const withContents = (node: Node): Node[] => [...namedBy(node), ...(isHelper(node) ? contentsOf(node) : [])];

  /** A node that asks nothing of its test leads to the same others for every test. */
  const plainNeighbours = memoize((node: Node): Node[] | undefined => {
    const { requests, steps } = node.unit ?? {};
    const isPlain = !requests && !steps && ownMembersOf(node).length + effects.amendmentsOf(node).length === 0;
    return isPlain && !isHelper(node) ? namedBy(node) : undefined;
  });

  return (test, around, via = [], isBeside = undefined) => {
    const sites = via.map(({ site }) => site);
    const suites = [...sites, ...[...sites, test].flatMap(names.suitesOf)].flatMap(names.lineageOf);
    const members = suites.flatMap(membersOf);
    const own = test.unit?.standsAlone ? [] : [...sites, test];
    const files = effects.loadedWith([...own.map(({ file }) => file), ...around.loaded]);
    const tags = [test, ...suites].flatMap(({ unit }) => unit?.tags ?? []);
    const scenario = testsOf(test.file).servingFolder ? test.unit?.title : undefined;
    const starts = [
      test,
      ...suites,
      ...[...own, ...names.suitesOf(test)].flatMap(namesakesOf),
      ...suites.flatMap((suite) => effects.inScope(suite.file, suite.index)),
      ...files.flatMap((file) => setUpIn(file, scenario, tags)),
      ...around.standIns.flatMap(wholeModule),
    ];
    const byName = groupBy(
      members.flatMap((member) => (member.unit?.declares ?? []).map((name) => ({ name, member }))),
      ({ name }) => name,
    );
    const fixtures = memoize((name: string) => fixturesFor(name, members, files));
    const neighbours = (node: Node): Node[] =>
      plainNeighbours(node) ?? [
        ...namedBy(node),
        ...(isHelper(node) ? effects.inScope(node.file, node.index) : []),
        ...effects.amendmentsOf(node).filter((amendment) => !isBeside?.(amendment)),
        ...ownMembersOf(node).flatMap((name) => (byName.get(name) ?? []).map(({ member }) => member)),
        ...(node.unit?.requests ?? []).flatMap(fixtures),
        ...stepDefinitionsFor(node, files),
      ];
    const reached = [...walk(starts, neighbours).keys()];
    if (!reached.some((node) => isHelper(node) && !suites.includes(node))) return reached;
    return [...walk([...starts, ...walk([test], withContents).keys()], neighbours).keys()];
  };
}
