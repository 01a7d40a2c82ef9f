import { folderOf, joinPath } from '../../../base/paths.ts';
import type { Runtime, Splice } from '../../../syntax/mutation.ts';
import { child, partsOf, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { woven } from '../../../syntax/weave.ts';
import { argumentsOf, isTypeName, nameOf, ofType, pathOf, simpleNameOf } from '../outline/nodes.ts';

/** The class in `scripts/probes/shared/Switch.java`. */
export const SWITCH = 'trothswitch.Switch';

/** Each folder of sources gets that class. Where several are on one class path, the first serves all. */
export function withSwitch(tree: SyntaxTree, file: string, splices: readonly Splice[], runtime: Runtime): string {
  const own = pathOf(partsOf(ofType(tree.root, 'package_declaration')).at(-1)) ?? [];
  const steps = folderOf(file).split('/');
  const [root, below] = [steps.slice(0, steps.length - own.length), steps.slice(steps.length - own.length)];
  if (splices.length === 0 || below.join() !== own.join()) return tree.text;
  runtime.add(joinPath(root.join('/'), 'trothswitch', 'Switch.java'), 'Switch.java');
  return woven(tree.text, splices);
}

/** The files and paths that a call deletes or overwrites. */
export function destroyedBy(node: SyntaxNode | undefined): SyntaxNode[] {
  if (node?.type === 'object_creation_expression')
    return /^(FileOutputStream|FileWriter|PrintWriter|RandomAccessFile)$/.test(simpleNameOf(child(node, 'type')))
      ? argumentsOf(node).slice(0, 1)
      : [];
  if (node?.type !== 'method_invocation') return [];
  const [object, name, args] = [child(node, 'object'), nameOf(node), argumentsOf(node)];
  if (/^(More)?File(s|Utils|SystemUtils)$/.test(simpleNameOf(object))) {
    if (/^(move|copy)/.test(name)) return args.slice(name.startsWith('move') ? 0 : 1, 2);
    return /^(delete|forceDelete|clean|write|new(OutputStream|BufferedWriter))/.test(name) ? args.slice(0, 1) : [];
  }
  const isValue = object && object.type !== 'super' && !isTypeName(simpleNameOf(object));
  const isOfFile = name === 'renameTo' || (/^delete(OnExit)?$/.test(name) && args.length === 0);
  return isValue && isOfFile ? [object, ...args] : [];
}
