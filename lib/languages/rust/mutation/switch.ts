import { digest } from '../../../base/digest.ts';
import type { Runtime, Splice } from '../../../syntax/mutation.ts';
import { child, partsOf, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { around, insertion, type Visitor, type Wrap, woven } from '../../../syntax/weave.ts';

/** A crate may deny what rewritten code does, and the compiler sees that some mutants are sure to panic. */
const ALLOWED =
  '#[allow(warnings, unused, unused_qualifications, unused_results, unreachable_pub, rust_2018_idioms, unconditional_panic, arithmetic_overflow, overflowing_literals)]';

/** One file may be included in another, so each has its own name for `scripts/probes/cargo-test/switch.rs`. */
const moduleFor = (file: string): string => `troth_${digest(file).replace(/\W/g, '').slice(0, 8).toLowerCase()}`;

/** Gives the path to that module from where a node stands. */
export function switchFinder(file: string): (above: readonly SyntaxNode[]) => string {
  const name = moduleFor(file);
  return (above) => `self::${above.map(({ type }) => (type === 'mod_item' ? 'super::' : '')).join('')}${name}`;
}

export function withSwitch({ text }: SyntaxTree, file: string, splices: readonly Splice[], runtime: Runtime): string {
  if (splices.length === 0) return text;
  const probe = JSON.stringify(runtime.probe('switch.rs'));
  return `${woven(text, splices)}\n${ALLOWED} mod ${moduleFor(file)} { include!(${probe}); }\n`;
}

export const allowing: Visitor<Wrap[]> = (node) =>
  node.type === 'function_item' ? [{ open: [insertion(node.start, `${ALLOWED} `)] }] : [];

/** The last two names of what a call calls, as in `fs::write`. */
export function calleeOf(call: SyntaxNode | undefined): string {
  const callee = call?.type === 'call_expression' ? child(call, 'function') : undefined;
  const owner = child(callee, 'path');
  const names = [child(owner, 'name') ?? owner, child(callee, 'name') ?? child(callee, 'field') ?? callee];
  return names.flatMap((each) => each?.value || []).join('::');
}

/** The paths that a call deletes or overwrites. */
export function destroyedBy(call: SyntaxNode | undefined): SyntaxNode[] {
  const [name, args] = [calleeOf(call), partsOf(child(call, 'arguments'))];
  if (child(call, 'function')?.type === 'field_expression') return [];
  if (/^fs::(rename|copy)$/.test(name)) return args.slice(name === 'fs::copy' ? 1 : 0);
  return /^((fs::)?remove_(file|dir|dir_all)|fs::write|File::create)$/.test(name) ? args.slice(0, 1) : [];
}

/** Has the switch look at each such path. */
export const fencing =
  (switchAt: ReturnType<typeof switchFinder>): Visitor<Wrap[]> =>
  (node, above) =>
    above[0]?.type === 'arguments' && destroyedBy(above[1]).includes(node)
      ? [around(node, `${switchAt(above)}::own(`, ')')]
      : [];
