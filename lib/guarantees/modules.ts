import { folderOf, joinPath } from '../base/paths.ts';
import { type Edge, isInternal } from '../languages/contract.ts';
import { testsOf } from '../languages/languages.ts';
import type { Reference } from '../syntax/outline.ts';
import type { Target } from './part.ts';

/** Where a reference leads, with the project files that it loads. */
export interface Module extends Target {
  readonly files: readonly string[];
  /** Set on a linker's `Link`. */
  readonly exported?: string | undefined;
}

function outside(file: string, { specifier, name }: Reference): Module {
  const isPath = /^\.\.?(\/|$)/.test(specifier);
  const to = isPath
    ? `unresolved:${joinPath(folderOf(file), specifier)}`
    : `external:${specifier.replace(/^node:/, '')}`;
  return { specifier, name, to, files: [] };
}

export function resolveModule(file: string, edges: readonly Edge[], reference: Reference): Module {
  const { specifier, name } = reference;
  const own = testsOf(file).resolve?.(edges, reference);
  if (own) return { specifier, ...own };
  const targets = edges.flatMap((edge) =>
    edge.specifier === specifier && !edge.typeOnly && isInternal(edge.to) ? [edge.to] : [],
  );
  const last = targets.at(-1);
  if (last === undefined) return outside(file, reference);
  return { specifier, ...(testsOf(file).moduleOf?.(targets, reference) ?? { name, to: last, files: [last] }) };
}
