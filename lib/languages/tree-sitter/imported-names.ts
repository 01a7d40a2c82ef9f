import { append, groupBy, memoize } from '../../base/collections.ts';
import { folderOf } from '../../base/paths.ts';
import type { Edge } from '../contract.ts';
import type { Link, Workspace } from './declaration.ts';

type Source = Pick<Edge, 'to' | 'typeOnly'>;

/**
 * For languages whose import statements bind each name: a use leads to the one file, among those that its
 * statement imports, that defines it. With `sharedFolder`, a name that nothing binds may be in a neighbour.
 */
export function linkImportedNames(workspace: Workspace, { sharedFolder = false } = {}): Link {
  const definitions = new Map([...workspace.facts].map(([path, facts]) => [path, new Set(facts.definitions)]));
  const folders = groupBy(sharedFolder ? definitions.keys() : [], folderOf);
  const neighbours = memoize((folder: string) => {
    const byName = new Map<string, Source[]>();
    for (const to of folders.get(folder) ?? [])
      for (const name of definitions.get(to) ?? []) append(byName, name, { to });
    return byName;
  });
  return (from, facts) => {
    const bindings = groupBy(facts.bindings, ({ name }) => name);

    function sourcesOf(name: string): readonly Source[] {
      const [first = '', member = ''] = name.split('.');
      const binding = bindings.get(first)?.[0];
      if (!binding) return neighbours(folderOf(from)).get(first) ?? [];
      const imported = workspace.imports(from).filter(({ line }) => line >= binding.line && line <= binding.lastLine);
      const defining = (wanted: string): Edge[] => imported.filter(({ to }) => definitions.get(to)?.has(wanted));
      const direct = defining(binding.target.split('.').at(-1) as string);
      return direct.length > 0 ? direct : defining(member);
    }

    return facts.uses.flatMap(({ name, kind, line }): Edge[] => {
      const [source, ...others] = sourcesOf(name);
      if (!source || others.some(({ to }) => to !== source.to)) return [];
      return [{ to: source.to, kind, provenance: 'inferred', line, specifier: name, typeOnly: source.typeOnly }];
    });
  };
}
