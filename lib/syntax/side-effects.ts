import type { KeepingRules } from './keeping.ts';
import { partsOf, type SyntaxNode } from './tree.ts';

// What a function sets in a library, in the process or on disk stays for the tests that run after its own, though they
// never call it. This finds the code that shows signs of that.

export interface EffectRules extends KeepingRules {
  /** Whether a statement is there only for what it does: a call, an assignment or a deletion. */
  isStep(node: SyntaxNode): boolean;
  /** The names that a node declares as a variable, though it only imports them. */
  importedBy?(node: SyntaxNode): readonly string[];
}

export interface Effect {
  readonly node: SyntaxNode;
  /** The variable that it starts from. Empty for a call that is known to reach the process or the disk. */
  readonly root: string;
  /** It only calls that variable, as most steps that leave nothing behind do too. */
  readonly isBare: boolean;
}

const QUIET_ROOT =
  /^(_|Object|Array|Promise|Reflect|super|module|exports|console|fmt|sort|slices|time|panic|copy|close|set(Timeout|Immediate)|clear(Timeout|Interval)|queueMicrotask|(debug|deprecate|assert|print|invariant)\w*)$/;
const QUIET_CALL =
  /^(log|debug|info|warn(ing)?|error|exception|critical|trace|s?echo|sleep|nextTick|emitWarning|captureStackTrace|(print|fatal)\w*)$/i;
/** These count even where their result is used, as an error in Go is. */
const SETS =
  /^(chdir|(put|set|unset)env|setlocale|seed|umask|(write|append|copy)_?(file|text|bytes)\w*|createWriteStream|mkdir(All|Sync)?|makedirs|rm(dir|tree)?(Sync)?|unlink(Sync)?|RemoveAll)$/i;
const MODE_TO_WRITE = /^[rb]?[wax+][bt+]*$/;

/** The values of an argument's leaves, unless it is a mere variable. */
const textsIn = (rules: EffectRules, node: SyntaxNode): string[] =>
  rules.pathOf(node).length > 0 ? [] : [node.value, ...node.children.flatMap((each) => textsIn(rules, each))];

/** `own` are the nodes of one body, and `isLocal` says which names belong to a call of it. */
export function effectsIn(
  rules: EffectRules,
  own: readonly SyntaxNode[],
  isLocal: (name: string) => boolean,
): Effect[] {
  const chainOf = (node: SyntaxNode | undefined): SyntaxNode[] =>
    !node ? [] : rules.pathOf(node).length > 0 ? [node] : [node, ...chainOf(partsOf(node)[0])];
  function effectOf(node: SyntaxNode, start = node, isSure = false): Effect[] {
    const chain = chainOf(start);
    const [root] = rules.pathOf(chain.at(-1) as SyntaxNode);
    const calls = chain.flatMap((each) => rules.callAt(each) ?? []);
    if (root === undefined || isLocal(root) || QUIET_ROOT.test(root) || QUIET_CALL.test(calls[0]?.name ?? ''))
      return [];
    return [{ node, root, isBare: !isSure && calls.length === 1 && !calls[0]?.isMethod }];
  }
  return own.flatMap((node) => {
    if (rules.isStep(node)) return effectOf(node);
    const { name = '', args = [] } = rules.callAt(node) ?? {};
    const opensToWrite =
      name === 'open' && args.some((each) => textsIn(rules, each).some((text) => MODE_TO_WRITE.test(text)));
    if (SETS.test(name) || opensToWrite) return [{ node, root: '', isBare: false }];
    // `Object.assign(process.env, …)` writes to its argument.
    return rules.writesAt(node).flatMap(({ target, isCall }) => (isCall ? [] : effectOf(node, target, true)));
  });
}

/** A function with its effects. */
export interface Acting {
  readonly name: string;
  readonly effects: readonly Effect[];
  /** The digest of its own code, and the way to that of a part. */
  readonly whole: string;
  spell(node: SyntaxNode): string;
}

/**
 * The digests of the code that changes what the file has `declared`, and of that which changes anything else. Any line
 * of a function may decide what it sets, so all of it counts, unless it has only bare calls.
 */
export function sortEffects(
  functions: readonly Acting[],
  declared: ReadonlySet<string>,
): Record<'inward' | 'outward', string[]> {
  const setsInside = ({ root, isBare }: Effect): boolean => !isBare && declared.has(root);
  const setsOutside = ({ root, isBare }: Effect): boolean => !isBare && !declared.has(root);
  function digestsOf(sets: (effect: Effect) => boolean, isUnknown: (name: string) => boolean): string[] {
    const setters = new Set(functions.flatMap(({ name, effects }) => (effects.some(sets) ? name : [])));
    return functions.flatMap(({ effects, whole, spell }) =>
      effects.some(sets)
        ? whole
        : effects.flatMap(({ node, root }) => (setters.has(root) || isUnknown(root) ? spell(node) : [])),
    );
  }
  return {
    inward: digestsOf(setsInside, () => false),
    outward: digestsOf(setsOutside, (name) => !declared.has(name)),
  };
}
