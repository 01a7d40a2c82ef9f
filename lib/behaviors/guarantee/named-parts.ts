import { append, memoize } from '../../collections.ts';
import type { RunTimeImports } from '../../graph/run-time-imports.ts';
import { walk } from '../../graph/walk.ts';
import { type Outline, scopesOf, type Unit } from '../outline/outline.ts';
import type { GuardedPart } from './part.ts';

export interface TestCode {
  readonly imports: RunTimeImports;
  readonly outlines: ReadonlyMap<string, Outline>;
  isSupport(path: string): boolean;
  wholeFile(path: string, what: string): GuardedPart;
}

/** A unit in its file, or a whole file that has no outline. */
interface Node {
  readonly file: string;
  readonly index: number;
  readonly unit: Unit | undefined;
}

interface FileIndex {
  readonly nodes: readonly Node[];
  /** The declarations that a name means where a unit stands. */
  lookUp(name: string, from: Unit): readonly Node[];
  readonly amendments: ReadonlyMap<Node, readonly Node[]>;
  /** By scope, the effects that apply to every test in it. */
  readonly effects: ReadonlyMap<number, readonly Node[]>;
}

const WHAT: Readonly<Record<Unit['role'], string>> = {
  test: 'its test',
  suite: 'a suite around its test',
  effect: 'a hook, mock or set-up step of its test',
  declaration: 'a constant or helper that its test names',
  import: 'an import that its test names',
};

function indexFile(file: string, outline: Outline | undefined): FileIndex {
  const amendments = new Map<Node, Node[]>();
  const effects = new Map<number, Node[]>();
  if (!outline || outline.problem)
    return { nodes: [{ file, index: 0, unit: undefined }], lookUp: () => [], amendments, effects };
  const nodes = outline.units.map((unit, index) => ({ file, index, unit }));
  const declared = new Map<string, Node[]>();
  for (const node of nodes)
    for (const name of node.unit.declares ?? []) append(declared, `${node.unit.scope} ${name}`, node);
  const lookUp = (name: string, from: Unit): readonly Node[] => {
    for (const scope of scopesOf(outline, from)) {
      const found = declared.get(`${scope} ${name}`);
      if (found) return found;
    }
    return [];
  };
  for (const node of nodes) {
    if (node.unit.role !== 'effect') continue;
    const owners = (node.unit.amends ? lookUp(node.unit.amends, node.unit) : []).filter(
      (owner) => owner.unit?.role === 'declaration' && !owner.unit.modules,
    );
    for (const owner of owners) append(amendments, owner, node);
    if (owners.length === 0) append(effects, node.unit.scope, node);
  }
  return { nodes, lookUp, amendments, effects };
}

/** Gives the parts that some units of a file stand on: themselves, their suites and hooks, and all that those name. */
export function namedPartsFinder(code: TestCode): (file: string, roots: readonly number[] | 'all') => GuardedPart[] {
  const indexOf = memoize((file: string) => indexFile(file, code.outlines.get(file)));
  const targetsOf = (file: string, specifier: string): string[] =>
    code.imports.edges(file).flatMap((edge) => (edge.specifier === specifier && !edge.typeOnly ? [edge.to] : []));
  const isReadable = (path: string): boolean => code.isSupport(path) && !/^\w+:/.test(path);

  function exported(file: string, name: string): readonly Node[] {
    const { nodes } = indexOf(file);
    const named = name === '*' ? [] : nodes.filter((node) => node.unit?.exports?.includes(name));
    return named.length > 0
      ? named
      : nodes.filter(
          (node) => node.unit?.role !== 'test' && (node.unit?.scope ?? -1) === -1 && node.unit?.role !== 'suite',
        );
  }

  const neighbours = memoize((node: Node): Node[] => {
    const { file, unit } = node;
    if (!unit) return [];
    const { nodes, lookUp, amendments, effects } = indexOf(file);
    const modules = (unit.modules ?? [])
      .map((each) => each.specifier)
      .flatMap((specifier) => targetsOf(file, specifier))
      .filter(isReadable);
    return [
      ...(nodes[unit.scope] ? [nodes[unit.scope] as Node] : []),
      ...(effects.get(unit.scope) ?? []),
      ...unit.uses.flatMap((name) => lookUp(name, unit)),
      ...(amendments.get(node) ?? []),
      ...modules.flatMap((module) => exported(module, unit.modules?.[0]?.name ?? '*')),
    ];
  });

  /** Importing a support file runs its top-level effects, whichever of its names are used. */
  const importedEffects = memoize((file: string) =>
    [...walk([file], (path) => code.imports.loadedBy(path).filter(isReadable)).keys()].flatMap(
      (path) => indexOf(path).effects.get(-1) ?? [],
    ),
  );

  const partOf = memoize(({ file, unit }: Node): GuardedPart => {
    if (!unit) return code.wholeFile(file, 'a file that its test uses');
    const targets = (unit.modules ?? [])
      .map((each) => each.specifier)
      .flatMap((specifier) => {
        const found = targetsOf(file, specifier);
        // An edge to a package does not say which of its modules is meant.
        return found.length > 0 && !found[0]?.startsWith('external:')
          ? found
          : [`external:${specifier.replace(/^node:/, '')}`];
      });
    return {
      what: WHAT[unit.role],
      digest: unit.digest,
      ordered: unit.role === 'effect' || unit.role === 'suite',
      targets,
      file,
      line: unit.line,
      endLine: unit.endLine,
    };
  });

  return (file, roots) => {
    const { nodes } = indexOf(file);
    const starts = roots === 'all' ? nodes : roots.map((index) => nodes[index] as Node);
    const reached = [...walk([...starts, ...importedEffects(file)], neighbours).keys()];
    const files = [...new Set(reached.map((node) => node.file))];
    const rank = (node: Node): number => files.indexOf(node.file);
    // Suites and the effects of each scope keep their own order, but an effect may move past a suite.
    const level = ({ unit }: Node): number => (unit?.role === 'suite' ? -2 : (unit?.scope ?? -1));
    return reached.sort((a, b) => rank(a) - rank(b) || level(a) - level(b) || a.index - b.index).map(partOf);
  };
}
