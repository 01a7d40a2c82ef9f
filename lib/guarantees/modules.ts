import { extensionOf, folderOf, joinPath } from '../base/paths.ts';
import { type Edge, isInternal } from '../languages/contract.ts';
import type { Reference } from '../syntax/outline.ts';
import type { Target } from './part.ts';

/** Where a reference leads, with the project files that it loads. */
export interface Module extends Target {
  readonly files: readonly string[];
}

function outside(file: string, { specifier, name }: Reference): Module {
  const isPath = /^\.\.?(\/|$)/.test(specifier);
  const to = isPath
    ? `unresolved:${joinPath(folderOf(file), specifier)}`
    : `external:${specifier.replace(/^node:/, '')}`;
  return { specifier, name, to, files: [] };
}

/** In `from shop import cart`, `cart` is a module of its own or a name in `shop`. */
function pythonModule(targets: readonly string[], { specifier, name }: Reference): Module {
  const parent = /\w*$/.exec(specifier)?.[0] ?? '';
  const asPath = (target: string): string => `/${target.replace(/(\/__init__)?\.pyi?$/, '')}`;
  const submodule = targets.find((target) => asPath(target).endsWith(`${parent && `/${parent}`}/${name}`));
  const to = submodule ?? (targets.toSorted((a, b) => asPath(a).length - asPath(b).length)[0] as string);
  return { specifier, name: submodule ? '*' : name, to, files: [to] };
}

export function resolveModule(file: string, edges: readonly Edge[], reference: Reference): Module {
  const { specifier, name } = reference;
  const targets = edges.flatMap((edge) =>
    edge.specifier === specifier && !edge.typeOnly && isInternal(edge.to) ? [edge.to] : [],
  );
  const last = targets.at(-1);
  if (last === undefined) return outside(file, reference);
  if (extensionOf(file) === '.py') return pythonModule(targets, reference);
  if (extensionOf(file) === '.go') return { specifier, name, to: `${folderOf(last)}/`, files: targets };
  return { specifier, name, to: last, files: [last] };
}
