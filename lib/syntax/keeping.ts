import type { SyntaxNode } from './tree.ts';

// Where test files share a process, a result that one of them had worked out may serve the next, in which the function
// then never runs. This finds the functions that keep results.

/** A write through a variable: `cache = …`, `cache[key] = …`, `this.cache.set(…)`. */
export interface Write {
  readonly target: SyntaxNode;
  /** A method does the writing, and may be no container's. */
  readonly isCall?: boolean;
  /** It writes only what is not there yet, as `??=` does. */
  readonly isLazy?: boolean;
}

export interface KeepingRules {
  /** The names that a function declares. `own` are the nodes of its body, without those of the bodies in it. */
  localsOf(node: SyntaxNode, own: readonly SyntaxNode[]): ReadonlySet<string>;
  /** The class whose instances a function works on. Empty if they have none, and so live as long as the module. */
  classOf(node: SyntaxNode, above: readonly SyntaxNode[]): string | undefined;
  /** What a function calls its instance. */
  selfOf(node: SyntaxNode): string;
  writesAt(node: SyntaxNode): readonly Write[];
  /** The variable at the start of `a.b[c].d`, and then its members. Empty for any other expression. */
  pathOf(node: SyntaxNode): readonly string[];
  /** The last name of what a call calls, and its arguments. */
  callAt(
    node: SyntaxNode,
  ): { readonly name: string; readonly args: readonly SyntaxNode[]; readonly isMethod: boolean } | undefined;
  /** The values of a `return`. */
  returnedBy(node: SyntaxNode): readonly SyntaxNode[];
  hasParameters(node: SyntaxNode): boolean;
  /** The names of what a function is handed to where it is written: its decorators, or the call around it. */
  wrappersOf(node: SyntaxNode, above: readonly SyntaxNode[]): readonly string[];
  /** Whether the file makes this variable as a list, a map or the like. */
  isContainer(name: string, root: SyntaxNode): boolean;
}

export interface Scope {
  readonly name: string;
  readonly locals: ReadonlySet<string>;
}

interface Subject {
  readonly name: string;
  readonly node: SyntaxNode;
  readonly above: readonly SyntaxNode[];
  readonly own: readonly SyntaxNode[];
  readonly owner: string | undefined;
  /** Its own, and then those around it. */
  readonly scopes: readonly Scope[];
  readonly root: SyntaxNode;
}

const REMEMBERS = /memo|cache|lazy|singleton|^_?once|^Do$/i;
const FOR_AN_INSTANCE = /property|reify/i;

/** How a function keeps a value for later calls. */
export interface Keeping {
  /** One of the things that some function `makes`, or if this is empty, the module. */
  readonly place: string;
  /** All the names that it uses, if no other function can have a part in the value but by one of them. */
  readonly names?: readonly string[] | undefined;
}

function placesOf(rules: KeepingRules, { node, own, owner, scopes, root }: Subject): string[] {
  const returned = own.flatMap((each) => rules.returnedBy(each).map((value) => rules.pathOf(value).join('.')));
  return own.flatMap(rules.writesAt).flatMap(({ target, isCall, isLazy }): string[] => {
    const [name, member] = rules.pathOf(target);
    if (name === undefined) return [];
    const isSelf = name === rules.selfOf(node);
    const start = isSelf ? `${name}.${member}` : name;
    const isReadToo = !!isLazy || own.filter((each) => rules.pathOf(each).join('.') === start).length > 1;
    // Instances and closures are written to all the time. One keeps a result only if it may also hand that out.
    const isMemo = isReadToo && (isLazy || returned.some((path) => path !== name || !isSelf));
    if (isSelf) return owner !== undefined && member !== undefined && isMemo ? [owner] : [];
    const scope = scopes.find(({ locals }) => locals.has(name));
    if (scope) return scope !== scopes[0] && isMemo ? [scope.name] : [];
    return !isCall || isReadToo || rules.isContainer(name, root) ? [''] : [];
  });
}

export function keepingOf(rules: KeepingRules, subject: Subject): Keeping | undefined {
  const { node, above, own, owner, name } = subject;
  const wrapper = rules.wrappersOf(node, above).find((each) => REMEMBERS.test(each));
  const places = wrapper ? [FOR_AN_INSTANCE.test(wrapper) ? (owner ?? '') : ''] : placesOf(rules, subject);
  const place = places.includes('') ? '' : places[0];
  if (place === undefined) return undefined;
  // A bare name may stand for any function, and a caller may hand in the value.
  const isOpen =
    (!wrapper && rules.hasParameters(node)) ||
    own.some((each) => {
      const call = rules.callAt(each);
      return call && !call.isMethod && call.name !== name;
    });
  return { place, names: isOpen ? undefined : [...new Set(own.flatMap((each) => rules.pathOf(each).at(-1) ?? []))] };
}

/** `own` are the nodes of a file's top level. */
export function storedNames(rules: KeepingRules, own: readonly SyntaxNode[]): { memoized: string[]; called: string[] } {
  const calls = own.flatMap((node) => rules.callAt(node) ?? []);
  const handed = calls.flatMap(({ name, args }) => (REMEMBERS.test(name) ? args : []));
  return {
    memoized: [...new Set(handed.flatMap((each) => rules.pathOf(each).slice(-1)))],
    called: [...new Set(calls.map(({ name }) => name))],
  };
}
