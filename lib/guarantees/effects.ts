import { append, memoize } from '../base/collections.ts';
import { walk } from '../base/walk.ts';
import { testsOf } from '../languages/languages.ts';
import { type Names, packageFiles } from './names.ts';
import type { Node } from './part.ts';
import type { TestCode } from './test-code.ts';

/** Says which statements act on a test without being named by it. */
export interface Effects {
  /** Those that apply to every test in a scope of a file. */
  inScope(file: string, scope: number): readonly Node[];
  /** Those that act on one declaration, such as `app.use(…)` or a Go method. */
  amendmentsOf(node: Node): readonly Node[];
  /** The calls in a file that only add other tests, through a helper. */
  registrationsIn(file: string): readonly Node[];
  /** Some files and the test-support files that they load as they start. */
  loadedWith(files: readonly string[]): string[];
}

interface FileEffects {
  readonly byScope: Map<number, Node[]>;
  readonly amendments: Map<Node, Node[]>;
  readonly registrations: Node[];
}

export function effectFinder(code: TestCode, names: Names): Effects {
  const calleesOf = (node: Node): Node[] => (node.unit?.calls ?? []).flatMap((name) => names.lookUp(name, node));
  const namedBy = memoize((node: Node): Node[] => (node.unit?.uses ?? []).flatMap((name) => names.lookUp(name, node)));

  /** `const server = setUpServer()` adds hooks if that helper, or one that it calls, does. */
  const callsSetUp = (node: Node): boolean =>
    [...walk(calleesOf(node), namedBy).keys()].some(({ unit }) => unit?.registers === 'set-up');

  function ownersOf(node: Node): Node[] {
    const found = node.unit?.amends ? names.declarationsOf(node.unit.amends, node) : [];
    const isShared = found.some(({ unit }) => unit?.role === 'import' || unit?.isAlias);
    return isShared ? [] : found.filter((owner) => owner !== node);
  }

  const includes = (file: string): string[] => names.nodesOf(file).flatMap(names.includedBy);
  const hasTests = memoize((file: string): boolean =>
    [...walk([file], includes).keys()].flatMap(names.nodesOf).some(({ unit }) => unit?.role === 'test'),
  );

  const effectsOf = memoize((file: string): FileEffects => {
    const effects: FileEffects = { byScope: new Map(), amendments: new Map(), registrations: [] };
    for (const node of names.nodesOf(file)) {
      const { unit } = node;
      if (unit?.role !== 'effect' && unit?.role !== 'declaration') continue;
      const owners = ownersOf(node);
      for (const owner of owners) append(effects.amendments, owner, node);
      if (unit.role === 'effect' && owners.length > 0) continue;
      const addsTests =
        unit.role === 'effect' &&
        !unit.declares &&
        (calleesOf(node).some((callee) => callee.unit?.registers === 'tests') || names.includedBy(node).some(hasTests));
      if (addsTests) effects.registrations.push(node);
      else if (unit.role === 'effect' || callsSetUp(node))
        append(effects.byScope, unit.fileWide ? -1 : (testsOf(file).scopeJoinedBy?.(unit) ?? unit.scope), node);
    }
    return effects;
  });

  const loadedBy = memoize((file: string): string[] =>
    names
      .nodesOf(file)
      .flatMap(({ unit }) => (unit?.role === 'import' || unit?.role === 'effect' ? (unit.modules ?? []) : []))
      .flatMap((reference) => code.readable(code.resolve(file, reference))),
  );

  return {
    inScope: (file, scope) => effectsOf(file).byScope.get(scope) ?? [],
    amendmentsOf: memoize((node: Node) =>
      [...new Set([node.file, ...packageFiles(code, node.file)])].flatMap(
        (file) => effectsOf(file).amendments.get(node) ?? [],
      ),
    ),
    registrationsIn: (file) => effectsOf(file).registrations,
    loadedWith: (files) => [...walk(files, loadedBy).keys()],
  };
}
