import { append } from '../../../base/collections.ts';
import { trail, walk } from '../../../base/walk.ts';
import { type Edge, type FileNode, isInternal } from '../../../languages/contract.ts';
import { hasImports, readNodes, unreadFiles, writtenImports } from './imports.ts';
import type { Breach, Inspector } from './rules.ts';

type Imports = ReadonlyMap<string, ReadonlyMap<string, Edge>>;

/** Each file after all that it imports, cycles aside. A loop, since a chain of imports can outrun the call stack. */
function postOrder(imports: Imports): string[] {
  const order: string[] = [];
  const seen = new Set<string>();
  const stack: { file?: string; pending: Iterator<string> }[] = [{ pending: imports.keys() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value: file } = top.pending.next();
    if (done) {
      stack.pop();
      if (top.file !== undefined) order.push(top.file);
    } else if (!seen.has(file)) {
      seen.add(file);
      stack.push({ file, pending: (imports.get(file) ?? new Map()).keys() });
    }
  }
  return order;
}

/** Names each file's strongly connected component, by Kosaraju's algorithm. */
function components(imports: Imports): Map<string, string> {
  const importers = new Map<string, string[]>();
  for (const [file, targets] of imports) for (const target of targets.keys()) append(importers, target, file);
  const componentOf = new Map<string, string>();
  for (const root of postOrder(imports).reverse()) {
    if (componentOf.has(root)) continue;
    const members = walk([root], (file) => (importers.get(file) ?? []).filter((other) => !componentOf.has(other)));
    for (const member of members.keys()) componentOf.set(member, root);
  }
  return componentOf;
}

/** Every import of a covered file that leads back to it, among the files that `paths` reach. */
export const inspectCycles: Inspector = async (project, snapshot, rule, paths, isCovered) => {
  const imports = new Map<string, Map<string, Edge>>();
  const asked = new Set(paths);
  const covered = new Map<string, FileNode>();
  for (let level = paths.filter(hasImports); level.length > 0; ) {
    const next = new Set<string>();
    for (const [file, node] of await readNodes(project, snapshot, level)) {
      const edges = writtenImports(node, rule).filter(({ to }) => isInternal(to) && to !== file);
      imports.set(file, new Map(edges.toReversed().map((edge) => [edge.to, edge])));
      if (asked.has(file) && isCovered(file)) covered.set(file, node);
      for (const { to } of edges) next.add(to);
    }
    level = [...next].filter((path) => !imports.has(path) && hasImports(path) && snapshot.files.has(path));
  }
  const componentOf = components(imports);
  const inCycleWith = (file: string): string[] =>
    [...(imports.get(file)?.keys() ?? [])].filter((to) => componentOf.get(to) === componentOf.get(file)).sort();
  const breaches = [...imports.keys()].sort().flatMap((file) =>
    inCycleWith(file)
      .filter(() => isCovered(file))
      .map(
        (to): Breach => ({
          file,
          line: imports.get(file)?.get(to)?.line as number,
          subject: to,
          message: `imports ${to}, which leads back to it`,
          // A large tangle has thousands of such imports, and only the few that are shown need their path.
          get detail() {
            return trail(walk([to], inCycleWith), file).map((step) => `→ ${step}`);
          },
        }),
      ),
  );
  return { breaches, unchecked: unreadFiles(project, snapshot, covered), unresolved: [] };
};
