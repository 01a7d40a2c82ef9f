import { append, groupBy, memoize } from '../../base/collections.ts';
import { walk } from '../../base/walk.ts';
import type { Edge } from '../contract.ts';
import type { Link, Workspace } from './declaration.ts';
import { type Binding, qualify } from './facts.ts';
import { nearest } from './file-index.ts';

/** How a language finds the definition of a name. */
export interface NameRules {
  /** Where a name is looked for before the top: in all the scopes around its use, the nearest (default) or none. */
  readonly scopes?: 'all' | 'nearest' | 'none';
  readonly ignoreCase?: boolean;
  /** Whether a definition counts only in a file that imports lead to, or that keeps the promise of a prototype there. */
  readonly imported?: boolean;
  /** Whether one name may be defined by several files together, as partial classes and overloads are. */
  readonly spread?: boolean;
  /** The scope that a file is in by its path alone. */
  scopeOf?(path: string): string;
  /** The unit that a file is compiled in. Its definitions come first, and `@open.global` applies to all of it. */
  unitOf?(path: string): string;
  /** Whether a file is where convention puts a name that several files define. */
  isHome?(path: string, name: string): boolean;
}

function prefixes(name: string): string[] {
  const parts = name.split('.');
  return name ? parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('.')) : [];
}

/** Links the names that a file uses to the files that define them. An ambiguous name gives no edge. */
export function linkNames(workspace: Workspace, rules: NameRules = {}): Link {
  const { scopeOf = () => '', unitOf = () => '' } = rules;
  const fold = (name: string): string => (rules.ignoreCase ? name.toLowerCase() : name);
  const definers = new Map<string, string[]>();
  const promisers = new Map<string, string[]>();
  const unitBindings = new Map<string, Binding[]>();
  for (const [path, { definitions, prototypes, bindings }] of workspace.facts) {
    for (const name of definitions) append(definers, fold(qualify(scopeOf(path), name)), path);
    for (const name of prototypes) append(promisers, name, path);
    for (const binding of bindings) if (binding.form === 'global') append(unitBindings, unitOf(path), binding);
  }
  const known = new Set([...definers.keys()].flatMap(prefixes));
  const importsOf = memoize((path: string) => workspace.imports(path).map(({ to }) => to));

  return (from, facts) => {
    const reached = rules.imported ? walk([from], importsOf) : undefined;
    const bindings = groupBy([...facts.bindings, ...(unitBindings.get(unitOf(from)) ?? [])], ({ name }) => fold(name));
    const scopesAround = memoize((scope: string) => {
      const whole = qualify(scopeOf(from), scope);
      return [...{ all: prefixes(whole), nearest: [whole], none: [] }[rules.scopes ?? 'nearest'], ''];
    });
    const absolute = ({ target, scope }: Binding): string =>
      ['', ...scopesAround(scope)].map((base) => qualify(base, target)).find((name) => known.has(fold(name))) ?? target;
    const opened = (bindings.get('*') ?? []).map(absolute);

    function visibleDefiners(name: string): readonly string[] {
      const all = definers.get(fold(name)) ?? [];
      if (!reached) return all;
      const included = all.filter((path) => reached.has(path));
      return included.length === 0 && promisers.get(name)?.some((path) => reached.has(path)) ? all : included;
    }

    function choose(name: string, paths: readonly string[]): readonly string[] {
      const inUnit = paths.filter((path) => unitOf(path) === unitOf(from));
      const close = inUnit.length > 0 ? inUnit : paths;
      if (rules.spread) return close;
      const homes = close.filter((path) => rules.isHome?.(path, name));
      if (homes.length === 0 && close.includes(from)) return [];
      const chosen = nearest(from, homes.length > 0 ? homes : close);
      return chosen.length === 1 ? chosen : [];
    }

    /** The files that define the longest start of `name` within `base`: `A.B.c` is a use of `A.B`. */
    function lookUp(base: string, name: string): readonly string[] | undefined {
      for (const start of prefixes(name)) {
        const whole = qualify(base, start);
        const paths = visibleDefiners(whole);
        if (paths.length > 0) return choose(whole, paths);
      }
      return undefined;
    }

    function resolve(name: string, scope: string): readonly string[] {
      if (name.startsWith('.')) return lookUp('', name.slice(1)) ?? [];
      const [first = '', ...rest] = name.split('.');
      const binding = bindings.get(fold(first))?.[0];
      if (binding) return lookUp('', [absolute(binding), ...rest].join('.')) ?? [];
      // Every extension method in sight may be the one that is called.
      if (name.endsWith('()')) return [...scopesAround(scope), ...opened].flatMap((base) => lookUp(base, name) ?? []);
      for (const base of [...scopesAround(scope), ...opened]) {
        const paths = lookUp(base, name);
        if (paths) return paths;
      }
      return [];
    }

    function importEdges(binding: Binding): Edge[] {
      const { name, target, line } = binding;
      const whole = absolute(binding);
      const paths = known.has(fold(whole)) && !definers.has(fold(whole)) ? [] : lookUp('', whole);
      const library = name === '*' ? target : (prefixes(target)[1] ?? target);
      return (paths ?? [`external:${library}`]).map((to) => ({
        to,
        kind: 'imports',
        provenance: 'extracted',
        line,
        specifier: target,
      }));
    }

    return [
      ...facts.bindings.flatMap(importEdges),
      ...facts.uses.flatMap(({ name, scope, kind, line }) =>
        resolve(name, scope).map(
          (to): Edge => ({ to, kind, provenance: 'inferred', line, specifier: name.replace(/^\.|<$/g, '') }),
        ),
      ),
    ];
  };
}
