import { digest } from '../base/digest.ts';
import { lineFinder } from '../base/line-ends.ts';
import { type Keeping, keepingOf, type Scope, storedNames } from './keeping.ts';
import { type Acting, type EffectRules, effectsIn, sortEffects } from './side-effects.ts';
import { digestOf, type SyntaxNode, type SyntaxTree, visit } from './tree.ts';

/** How a language's files fall into the code that runs as they load, and the bodies that run when they are called. */
export interface FunctionRules extends EffectRules {
  /** The tree without what cannot change a run: layout, and types that are erased. */
  plain(tree: SyntaxTree, extension: string): SyntaxNode;
  /** The body of a function whose calls a probe sees. `above` are the nodes around it, from the nearest outwards. */
  bodyOf(node: SyntaxNode, above: readonly SyntaxNode[]): SyntaxNode | undefined;
  nameOf(node: SyntaxNode, above: readonly SyntaxNode[]): string;
  /** What a body does without being run. */
  outwardOf?(body: SyntaxNode): string;
  /** What else decides how the file loads, such as a comment that a compiler reads. */
  directivesOf(tree: SyntaxTree, plain: SyntaxNode): string;
  /** Where a probe's call goes: before an offset, or around an expression. The body is absent for the file itself. */
  siteOf?(tree: SyntaxTree, body?: SyntaxNode): Site | undefined;
  /** The offset whose line a probe reports. Without this it reports the function's place in the table, from 1. */
  reportedAt?(node: SyntaxNode, above: readonly SyntaxNode[]): number;
}

export type Site = readonly [at: number] | readonly [start: number, end: number];

export interface SourceFunction {
  /** The same for as long as its own code and all the code around it are, whatever happens in other bodies. */
  readonly id: string;
  /** With its class. One that has none is told by its line. */
  readonly name: string;
  readonly isNamed: boolean;
  readonly lines: readonly [first: number, last: number];
  /** The id of the function around it. */
  readonly within?: string | undefined;
  /** The number by which a probe reports it. The file's top level is 0. */
  readonly number: number;
  readonly site?: Site | undefined;
  /** What its calls make, in which another function may keep things: its class's instances, or its own variables. */
  readonly makes: readonly string[];
  readonly keeps?: Keeping | undefined;
}

export interface FunctionTable {
  /** Of all the file but its bodies. */
  readonly id: string;
  /** Of the functions that write to what outlives them, and of the whole file. */
  readonly keepersId: string;
  readonly wholeId: string;
  /** Of the code that may leave something behind outside the file. Empty if there is none. */
  readonly effectsId: string;
  readonly functions: readonly SourceFunction[];
  /** The names that its top level hands to something that remembers results, and those that it calls. */
  readonly memoized: readonly string[];
  readonly called: readonly string[];
  /** Nothing is left of it once its types are gone. */
  readonly isEmpty: boolean;
  readonly site?: Site | undefined;
  readonly length: number;
}

const short = (text: string): string => digest(text).slice(0, 12);

export function functionTable(tree: SyntaxTree, extension: string, rules: FunctionRules): FunctionTable {
  const [root, lineOf] = [rules.plain(tree, extension), lineFinder(tree.text)];
  const functions: SourceFunction[] = [];
  const acting: Acting[] = [];
  const declaredIn = (node: SyntaxNode, own: readonly SyntaxNode[]): Set<string> => {
    const imported = own.flatMap((each) => rules.importedBy?.(each) ?? []);
    return new Set([...rules.localsOf(node, own)].filter((name) => !imported.includes(name)));
  };

  /** Reads the code of one body, or of the file, without the bodies in it. */
  function read(whole: SyntaxNode, around: readonly SyntaxNode[], salt: string) {
    const inner = new Map<SyntaxNode, { node: SyntaxNode; above: readonly SyntaxNode[] }>();
    const own: SyntaxNode[] = [];
    const walk = (node: SyntaxNode, above: readonly SyntaxNode[]): void => {
      if (inner.has(node)) return;
      own.push(node);
      if (node.children.length === 0) return;
      const [body, below] = [rules.bodyOf(node, above), [node, ...above]];
      if (body) inner.set(body, { node, above });
      for (const each of node.children) walk(each, below);
    };
    walk(whole, around);
    const spell = (part: SyntaxNode): string =>
      digestOf(part, (node) => (inner.has(node) ? (rules.outwardOf?.(node) ?? '') : undefined));
    const spelled = spell(whole);
    const id = short(salt + spelled);
    const readInner = (within: readonly Scope[], outer: ReadonlySet<string>): void => {
      for (const [index, [body, { node, above }]] of [...inner].entries()) {
        const found = read(body, [node, ...above], `${id} ${index}`);
        const place = functions.length + 1;
        const scope = { name: `#${place}`, locals: rules.localsOf(node, found.own) };
        const [name, owner] = [rules.nameOf(node, above), rules.classOf(node, above)];
        functions.push({
          id: found.id,
          within: within.length > 0 ? id : undefined,
          name:
            (name && owner && !owner.startsWith('#') ? `${owner}.${name}` : name) ||
            `the function at line ${lineOf(node.start)}`,
          isNamed: !!name,
          lines: [lineOf(node.start), lineOf(node.end - 1)],
          number: rules.reportedAt ? lineOf(rules.reportedAt(node, above)) : place,
          site: rules.siteOf?.(tree, body),
          makes: owner === undefined ? [scope.name] : [scope.name, owner],
          keeps: keepingOf(rules, { name, node, above, own: found.own, owner, scopes: [scope, ...within], root }),
        });
        const locals = new Set([...outer, rules.selfOf(node), ...declaredIn(node, found.own)]);
        const effects = effectsIn(rules, found.own, (each) => locals.has(each));
        acting.push({ name, effects, whole: found.spelled, spell: found.spell });
        found.readInner([scope, ...within], locals);
      }
    };
    return { id, own, readInner, spell, spelled };
  }

  const top = read(root, [], rules.directivesOf(tree, root));
  top.readInner([], new Set());
  const declared = declaredIn(root, top.own);
  const atLoad = effectsIn(rules, top.own, (name) => declared.has(name)).map(({ node }) => top.spell(node));
  const { inward, outward } = sortEffects(acting, declared);
  const idOf = (some: readonly SourceFunction[]): string => short([top.id, ...some.map(({ id }) => id)].join());
  return {
    id: top.id,
    keepersId: short([idOf(functions.filter(({ keeps }) => keeps?.place === '')), ...inward].join()),
    effectsId: atLoad.length + outward.length > 0 ? short([...atLoad, ...outward].join()) : '',
    wholeId: idOf(functions),
    functions,
    ...storedNames(rules, top.own),
    isEmpty: root.children.length === 0,
    site: rules.siteOf?.(tree),
    length: tree.text.length,
  };
}

/** All that `matters` says of the nodes in a body, each once. */
export function gathered(body: SyntaxNode, matters: (node: SyntaxNode) => string | undefined | false): string {
  const found = new Set<string>();
  visit(body, (node) => void found.add(matters(node) || ''));
  found.delete('');
  return [...found].sort().join();
}
