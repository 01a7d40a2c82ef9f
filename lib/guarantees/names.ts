import { append, memoize } from '../base/collections.ts';
import { folderOf } from '../base/paths.ts';
import { walk } from '../base/walk.ts';
import { testsOf } from '../languages/languages.ts';
import { type Outline, type Reference, scopesOf, type Unit } from '../syntax/outline.ts';
import type { Node } from './part.ts';
import type { TestCode } from './test-code.ts';

/** Says what the names in test code stand for, within a file and across test-support files. */
export interface Names {
  nodesOf(file: string): readonly Node[];
  /** The suites around a node, innermost first. */
  suitesOf(node: Node): Node[];
  /** The declarations and imports of a plain name, as seen from a node. */
  declarationsOf(name: string, from: Node): readonly Node[];
  /** What a dotted name stands for, with each import on the way there. */
  lookUp(name: string, from: Node): Node[];
  /** What a reference takes from a test-support file. */
  imported(file: string, reference: Reference): Node[];
  /** The test-support files that a node loads only to run them. */
  includedBy(node: Node): string[];
  /** A class and the classes that it extends, with each import on the way there. */
  lineageOf(node: Node): readonly Node[];
}

/** The files whose names a file shares with no import. */
export function packageFiles(code: TestCode, file: string): string[] {
  const tests = testsOf(file);
  return tests.sharesFolder ? code.supportFilesIn(folderOf(file)).filter((path) => testsOf(path) === tests) : [];
}

export const basesOf = ({ file, unit }: Node): readonly string[] => (unit && testsOf(file).basesOf?.(unit)) ?? [];

export function nameFinder(code: TestCode): Names {
  const nodesOf = memoize((file: string): Node[] => {
    const outline = code.outline(file);
    if (!outline || outline.problem) return [{ file, index: 0, unit: undefined }];
    return outline.units.map((unit, index) => ({ file, index, unit }));
  });

  /** The scopes in which a node's names are looked for. */
  const scopesAround = memoize(({ file, unit }: Node): number[] => {
    if (!unit) return [-1];
    const outline = code.outline(file) as Outline;
    const { isScope = () => true } = testsOf(file);
    return scopesOf(outline, unit).filter((scope) => scope === -1 || isScope(outline.units[scope] as Unit));
  });

  const declaredIn = memoize((file: string): Map<string, Node[]> => {
    const declared = new Map<string, Node[]>();
    const { namespace } = code.outline(file) ?? {};
    const shared = packageFiles(code, file)
      .filter((other) => other !== file && code.outline(other)?.namespace === namespace)
      .flatMap((other) => nodesOf(other).filter((node) => node.unit?.role !== 'import'));
    for (const node of [...nodesOf(file), ...shared])
      for (const name of node.unit?.declares ?? []) append(declared, `${scopesAround(node)[0]} ${name}`, node);
    return declared;
  });

  function declarationsOf(name: string, from: Node): readonly Node[] {
    const found = scopesAround(from).map((scope) => declaredIn(from.file).get(`${scope} ${name}`) ?? []);
    return testsOf(from.file).seesEveryScope ? found.flat() : (found.find((nodes) => nodes.length > 0) ?? []);
  }

  /** The nodes behind the names that a file exports. `path` is a name and the members taken from it. */
  function exported(file: string, path: readonly string[], seen: Set<Node>): Node[] {
    const nodes = nodesOf(file);
    const [name = '*', ...members] = path;
    const named = nodes.filter(({ unit }) => !unit || (name === '*' ? unit.exports : unit.exports?.includes(name)));
    if (named.length > 0) return named.flatMap((node) => follow(node, name === '*' ? [] : members, seen));
    return nodes.filter(({ unit }) => unit?.exports?.includes('*')).flatMap((star) => throughStar(star, path, seen));
  }

  function imported(file: string, reference: Reference, members: readonly string[], seen: Set<Node>): Node[] {
    const module = code.resolve(file, reference);
    if (module.name === '') return [];
    const files = code.readable(module);
    const search = (path: readonly string[]): Node[] => files.flatMap((each) => exported(each, path, seen));
    if (module.exported !== undefined) return search([module.exported]);
    const found = search(module.name === '*' ? members : [module.name, ...members]);
    if (found.length > 0) return found;
    // CommonJS has one value where ES modules have many names. Failing that, any declaration may be the one.
    const asCommonJs = search(module.name === 'default' ? members : ['default']);
    if (asCommonJs.length > 0) return asCommonJs;
    return files.flatMap(nodesOf).filter(({ unit }) => unit?.scope === -1 && unit.role === 'declaration');
  }

  /** The members of a class that go by a name, with what the class does as it loads. */
  function staticMembers(owner: Node, [name = '', ...members]: readonly string[]): Node[] | undefined {
    const { file, unit, index } = owner;
    if (unit?.role !== 'suite' || !testsOf(file).hasStaticMembers || basesOf(owner).length > 0) return undefined;
    const named = declaredIn(file).get(`${index} ${name}`);
    const loading = nodesOf(file).filter(
      ({ unit: each }) => each?.scope === index && each.role === 'effect' && !each.declares,
    );
    return named && [...named.flatMap((node) => staticMembers(node, members) ?? node), ...loading];
  }

  function follow(node: Node, members: readonly string[], seen: Set<Node>): Node[] {
    const { file, unit } = node;
    if (unit?.role !== 'import') return staticMembers(node, members) ?? [node];
    if (seen.has(node)) return [];
    seen.add(node);
    const [reference] = unit.modules ?? [];
    const behind = reference
      ? imported(file, reference, members, seen)
      : lookUp([unit.uses[0], ...members].join('.'), node, seen);
    return [node, ...behind];
  }

  function lookUp(name: string, from: Node, seen: Set<Node>): Node[] {
    if (name.startsWith('.')) return declarationsOf(name, from).filter((method) => !isOnOwnType(method));
    const path = name.split('.');
    // `from helpers import *` may bring in any name, even over one that is declared.
    const starred = declarationsOf('*', from).flatMap((star) => throughStar(star, path, seen));
    for (let length = path.length; length > 0; length--) {
      const members = path.slice(length);
      const found = declarationsOf(path.slice(0, length).join('.'), from).filter(
        ({ unit }) => members.length > 0 || unit?.role !== 'import' || !testsOf(from.file).sharesFolder,
      );
      if (found.length > 0) return [...found.flatMap((node) => follow(node, members, seen)), ...starred];
    }
    return starred;
  }

  /** A star into the code under test counts for every name, since its names are not read. */
  function throughStar(star: Node, path: readonly string[], seen: Set<Node>): Node[] {
    if (seen.has(star)) return [];
    seen.add(star);
    const files = (star.unit?.modules ?? []).flatMap((reference) => code.readable(code.resolve(star.file, reference)));
    return files.length > 0 ? files.flatMap((file) => exported(file, path, seen)) : [star];
  }

  /** A method belongs to its type. Only one on a type of the code under test is found by its own name. */
  function isOnOwnType(method: Node): boolean {
    return declarationsOf(method.unit?.amends ?? '', method).length > 0;
  }

  const lookUpBases = (node: Node): Node[] => basesOf(node).flatMap((base) => lookUp(base, node, new Set()));

  return {
    nodesOf,
    suitesOf: ({ file, unit }) =>
      unit ? scopesOf(code.outline(file) as Outline, unit).flatMap((scope) => nodesOf(file)[scope] ?? []) : [],
    declarationsOf,
    lookUp: (name, from) => lookUp(name, from, new Set()),
    imported: (file, reference) => imported(file, reference, [], new Set()),
    includedBy: ({ file, unit }) =>
      unit?.modules && testsOf(file).includes?.(unit)
        ? unit.modules.flatMap((reference) => code.readable(code.resolve(file, reference)))
        : [],
    lineageOf: memoize((node: Node) => [...walk([node], lookUpBases).keys()]),
  };
}
