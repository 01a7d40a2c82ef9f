import { append } from '../../../base/collections.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { nameOf } from '../../../base/paths.ts';
import type { Mutation, NumberOf, Splice } from '../../../syntax/mutation.ts';
import { child, findAll, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { around, insertion, splicesIn, type Visitor, type Wrap, woven } from '../../../syntax/weave.ts';
import { callOf, FUNCTION } from '../outline/nodes.ts';
import { isSpared, MUTATORS, statementAt } from './mutators.ts';
import { copyOf, fencesIn, SWITCH } from './switch.ts';

// With no types to go by, a switch cannot stand in an expression. So each mutant has its own copy of its statement, or
// of its function where the statement declares a name.

type Numbered = Mutation & { readonly number: number };

const isFunction = ({ type }: SyntaxNode): boolean => FUNCTION.test(type);
const declares = ({ type }: SyntaxNode): boolean => /_declaration$|^labeled_statement$/.test(type);
const isLoopBody = (node: SyntaxNode, parent: SyntaxNode | undefined): boolean =>
  node.field === 'body' && parent?.type === 'for_statement';
const step = ({ start }: SyntaxNode): Splice => insertion(start + 1, `${SWITCH}.Step();`);

/** The text of a node with one mutation in it. Its labels get new names, since those are unique in a function. */
function mutated({ text }: SyntaxTree, node: SyntaxNode, mutation: Numbered): string {
  const ofType = (wanted: string): SyntaxNode[] => findAll(node, ({ type }) => type === wanted);
  const declared = ofType('labeled_statement').map((each) => child(each, 'label')?.value);
  const others = [
    ...fencesIn(node),
    ...ofType('for_statement').map((loop) => step(child(loop, 'body') as SyntaxNode)),
    ...ofType('label_name').flatMap(({ value, end }) =>
      declared.includes(value) ? insertion(end, `_${mutation.number}`) : [],
    ),
  ].filter(({ start }) => start <= mutation.start || start > mutation.end);
  const splices = [...others, mutation].map((each) => ({
    ...each,
    start: each.start - node.start,
    end: each.end - node.start,
  }));
  return woven(text.slice(node.start, node.end), splices);
}

/** `recover` works only in the deferred function itself, and a function's copy is one call deeper. */
const recovers = (body: SyntaxNode): boolean =>
  findAll(
    body,
    (each) => callOf(each).method === 'recover',
    (each) => !isFunction(each),
  ).length > 0;

interface Places {
  /** By the statement or the function's body that is copied. */
  readonly copied: Map<SyntaxNode, Numbered[]>;
  /** The mutants that count as reached with a statement, or with the whole file, though their switch is elsewhere. */
  readonly reached: Map<SyntaxNode, number[]>;
}

function placesIn(tree: SyntaxTree, numberOf: NumberOf): Places {
  const places: Places = { copied: new Map(), reached: new Map() };
  const textOf = ({ start, end }: SyntaxNode): string => tree.text.slice(start, end);
  splicesIn(tree, isSpared, (node, above) => {
    const [parent] = above;
    for (const found of parent ? MUTATORS.flatMap((mutator) => mutator(node, parent, textOf)) : []) {
      const body = child(above.find(isFunction), 'body');
      const statement = statementAt(node, above);
      const isAlone = statement && found.kind !== 'function' && !declares(statement);
      if (body && !isAlone && found.kind !== 'function' && recovers(body)) continue;
      const mutation: Mutation = body ? found : { ...found, isWritten: true };
      const number = numberOf(mutation);
      if (number === undefined) continue;
      if (body) append(places.copied, isAlone ? statement : body, { ...mutation, number });
      if (!isAlone)
        append(places.reached, body ? (found.kind === 'function' ? body : (statement ?? body)) : tree.root, number);
    }
    return [];
  });
  return places;
}

export function productSplices(tree: SyntaxTree, file: string, numberOf: NumberOf): Splice[] {
  const { copied, reached } = placesIn(tree, numberOf);
  const lineOf = lineFinder(tree.text);
  const reach = (node: SyntaxNode): string =>
    reached.has(node) ? `${SWITCH}.Reach(${reached.get(node)?.join(',')});` : '';

  const wrapsOf: Visitor<Wrap[]> = (node, [parent]) => {
    const own = copied.get(node) ?? [];
    const copy = (each: Numbered, code: string): string => copyOf(each.number, code, nameOf(file), lineOf(node.start));
    if (!parent) return reached.has(node) ? [around(node, '', `\nvar _ = ${reach(node)}\n`)] : [];
    if (isLoopBody(node, parent)) return [{ open: [step(node)] }];
    if (node.field === 'body' && isFunction(parent)) {
      const result = child(parent, 'result');
      const signature = result ? tree.text.slice(result.start, result.end) : '';
      const switches = own.map((each) => {
        const call = `func() ${signature} ${mutated(tree, node, each)}()`;
        const code = each.kind === 'function' ? each.put : result ? `return ${call}` : `${call}; return`;
        return `if ${SWITCH}.Is(${each.number}) ${copy(each, code)};`;
      });
      return own.length > 0 ? [{ open: [insertion(node.start + 1, reach(node) + switches.join(''))] }] : [];
    }
    const switches = own.map(
      (each) => `if ${SWITCH}.On(${each.number}) ${copy(each, mutated(tree, node, each))} else `,
    );
    if (own.length > 0) return [around(node, `${reach(node)}${switches.join('')}{`, '}')];
    return reached.has(node) ? [{ open: [insertion(node.start, reach(node))] }] : [];
  };
  return splicesIn(tree, () => false, wrapsOf);
}
