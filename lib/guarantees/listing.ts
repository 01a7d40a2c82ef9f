import { groupBy, memoize } from '../base/collections.ts';
import { walk } from '../base/walk.ts';
import { findTests, parseLocator, spellLocator } from '../languages/locator.ts';
import { helperAround, type TestCase, type Unit } from '../syntax/outline.ts';
import type { Names } from './names.ts';
import type { Call, Node } from './part.ts';
import type { TestCode } from './test-code.ts';

/** A test as its runner knows it. A helper's test is listed for each call, and a base class's for each heir. */
export interface Listed extends TestCase {
  /** The file that runs it. Its text may stand in another. */
  readonly file: string;
  readonly locator: string;
  readonly node: Node;
  /** The calls that lead to it, outermost first. */
  readonly via: readonly Call[];
  /** Tells it from the other tests of its snapshot. */
  readonly key: string;
  /** Of its text and that of its calls. */
  readonly digest: string;
}

export interface Listing {
  testsIn(file: string): readonly Listed[];
  /** The tests that a locator names. */
  named(file: string, fragment: string | undefined): readonly Listed[];
  /** Whether a declaration is a function whose statements register tests. */
  isHelper(node: Node): boolean;
}

/** Helpers that call each other multiply their tests. Past this depth they are guarded through their callers alone. */
const MAX_CALLS = 4;

export function testLister(code: TestCode, names: Names): Listing {
  /** The nodes of a file by the helper in which they stand, or -1. */
  const byHelper = memoize((file: string) => {
    const outline = code.outline(file);
    return groupBy(names.nodesOf(file), ({ unit }) => (outline && unit ? helperAround(outline, unit) : -1));
  });
  const isHelper = ({ file, index }: Node): boolean => byHelper(file).has(index);
  const lookUp = (node: Node, used: readonly string[] = []): Node[] => used.flatMap((name) => names.lookUp(name, node));
  const leadsOn = memoize((node: Node): Node[] =>
    node.unit?.role === 'declaration' && !isHelper(node) ? lookUp(node, node.unit.uses) : [],
  );

  /** A statement may call a helper, pass it on to be called, or call a function that does either. */
  const helpersOf = memoize((site: Node): Node[] => {
    const { role, uses, calls } = site.unit ?? {};
    const used = role === 'effect' || role === 'suite' ? uses : role === 'declaration' ? calls : [];
    const loaded = names.includedBy(site).length > 0 ? (site.unit?.modules ?? []) : [];
    const taken = loaded.flatMap((reference) => names.imported(site.file, reference));
    return [...walk([...lookUp(site, used), ...taken], leadsOn).keys()].filter(isHelper);
  });

  function titledAround(node: Node): Unit[] {
    const suites = names.suitesOf(node);
    const helper = suites.findIndex(isHelper);
    const within = [node, ...(helper === -1 ? suites : suites.slice(0, helper))];
    return within.reverse().flatMap(({ unit }) => (unit?.title === undefined ? [] : unit));
  }

  function list(file: string, node: Node, chain: readonly Unit[], via: readonly Call[]): Listed {
    const titles = chain.map(({ title }) => title as string);
    const path = [...via.map(({ site }) => site), node];
    return {
      file,
      locator: spellLocator(file, titles),
      node,
      via,
      key: path.map((each) => `${each.file}:${each.index}`).join(' '),
      digest: path.map(({ unit }) => unit?.digest).join(),
      index: node.index,
      unit: node.unit as Unit,
      chain,
      titles,
    };
  }

  /** A file's outline already lists what a class inherits within that file. */
  function inheritedBy(site: Node): Listed[] {
    const seen = new Set<string>();
    return names.lineageOf(site).flatMap((helper) => {
      if (helper.unit?.role !== 'suite') return [];
      const members = names.nodesOf(helper.file).filter(({ unit }) => unit?.scope === helper.index);
      const fresh = members.filter(({ unit }) => unit?.body && !seen.has(unit.title as string));
      for (const { unit } of members) for (const name of unit?.declares ?? []) seen.add(name);
      return (helper.file === site.file ? [] : fresh).map((member) => {
        const unit = { ...(member.unit as Unit), role: 'test' as const };
        return list(site.file, { ...member, unit }, [...titledAround(site), unit], [{ site, helper }]);
      });
    });
  }

  function registeredBy(file: string, nodes: readonly Node[], outer: readonly Unit[], via: readonly Call[]): Listed[] {
    return nodes.flatMap((node) => {
      if (node.unit?.role === 'test')
        return code.linkerOf(file)?.isProse(file, node.unit)
          ? []
          : list(file, node, [...outer, ...titledAround(node)], via);
      if (node.unit?.role === 'suite' && names.lineageOf(node).length > 1) return inheritedBy(node);
      if (via.length >= MAX_CALLS) return [];
      const sources = [
        ...names.includedBy(node).map((included) => [node, byHelper(included).get(-1)] as const),
        ...helpersOf(node).map((helper) => [helper, byHelper(helper.file).get(helper.index)] as const),
      ];
      return sources
        .filter(([helper]) => !via.some((call) => call.helper === helper))
        .flatMap(([helper, inner = []]) =>
          registeredBy(file, inner, [...outer, ...titledAround(node)], [...via, { site: node, helper }]),
        );
    });
  }

  const testsIn = memoize((file: string) => registeredBy(file, byHelper(file).get(-1) ?? [], [], []));
  const byFragment = memoize((file: string) => groupBy(testsIn(file), ({ locator }) => parseLocator(locator).fragment));

  function named(file: string, fragment: string | undefined): readonly Listed[] {
    const outline = code.outline(file);
    if (!outline || fragment === undefined) return testsIn(file);
    const whole = byFragment(file).get(fragment);
    if (whole) return whole;
    const own = new Set(findTests(outline, fragment).map(({ index }) => index));
    return testsIn(file).filter(({ via, index, titles }) =>
      own.size > 0
        ? via.length === 0 && own.has(index)
        : via.length > 0 && titles.join(' > ').endsWith(` > ${fragment}`),
    );
  }

  return { testsIn, named, isHelper };
}

/** Whether a file has tests that another could take up. */
export function sharesTests(code: TestCode, file: string): boolean {
  const outline = code.outline(file);
  return !!outline?.units.some(
    (unit) => unit.body && (helperAround(outline, unit) !== -1 || outline.units[unit.scope]?.exports),
  );
}
