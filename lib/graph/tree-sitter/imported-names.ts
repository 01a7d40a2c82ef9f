import { groupBy } from '../../collections.ts';
import { folderOf } from '../../paths.ts';
import type { Edge } from '../contract.ts';
import type { Link, Workspace } from './declaration.ts';

/**
 * For languages whose import statements bind each name: a use leads to the one file, among those that its
 * statement imports, that defines it. With `sharedFolder`, a name that nothing binds may be in a neighbour.
 */
export function linkImportedNames(workspace: Workspace, { sharedFolder = false } = {}): Link {
  const definitions = new Map([...workspace.facts].map(([path, facts]) => [path, new Set(facts.definitions)]));
  return (from, facts) => {
    const imports = workspace.imports(from);
    const bindings = groupBy(facts.bindings, ({ name }) => name);
    const neighbours = sharedFolder ? imports.filter(({ to }) => folderOf(to) === folderOf(from)) : [];
    return facts.uses.flatMap(({ name, kind, line }): Edge[] => {
      const [first = '', member = ''] = name.split('.');
      const binding = bindings.get(first)?.[0];
      const sources = binding
        ? imports.filter((edge) => edge.line >= binding.line && edge.line <= binding.lastLine)
        : neighbours;
      const defining = (wanted: string): Edge[] => sources.filter(({ to }) => definitions.get(to)?.has(wanted));
      const direct = defining(binding ? (binding.target.split('.').at(-1) as string) : first);
      const [source, ...others] = direct.length > 0 || !binding ? direct : defining(member);
      if (!source || others.some(({ to }) => to !== source.to)) return [];
      return [{ to: source.to, kind, provenance: 'inferred', line, specifier: name, typeOnly: source.typeOnly }];
    });
  };
}
