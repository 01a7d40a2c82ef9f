import { type Meaning, meaning, partsIn } from '../../../syntax/meaning.ts';
import { child, childrenIn, type SyntaxNode } from '../../../syntax/tree.ts';
import { bare, isMarked } from '../outline/nodes.ts';
import { awaited } from './checks.ts';
import type { Reading } from './source.ts';
import { UNDEFINED } from './values.ts';

export const awaiting = (value: Meaning): Meaning => {
  if (value.kind === 'check') return awaited(value);
  return value.kind === 'other' && value.label === 'await' ? value : meaning('other', 'await', [value]);
};

/** The types that a node is given, where they count. */
export const typesOn = ({ keepsTypes, read }: Reading, node: SyntaxNode): Meaning[] =>
  keepsTypes ? node.children.filter(({ field }) => TYPE_FIELD.test(field)).map(read) : [];

export const TYPE_FIELD = /^(typeAnnotation|returnType|(superT|t)ype(Parameters|Arguments)|implements)$/;

export function parametersOf(reading: Reading, node: SyntaxNode): Meaning {
  const parameters = childrenIn(node, 'params').filter(({ value }) => value !== 'this');
  const parts = parameters.map((parameter) => {
    const read = reading.read(parameter);
    return child(parameter, 'optional') ? meaning('optional', '', [read, UNDEFINED]) : read;
  });
  return meaning('parameters', '', [...parts, ...typesOn(reading, node)]);
}

const isBorrowed = ({ kind, label }: Meaning): boolean =>
  (kind === 'other' && label === 'ThisExpression') || (kind === 'name' && label === 'arguments');

const lacksOwn = ({ kind, label }: Meaning): boolean => kind !== 'function' || label.endsWith('arrow');

export function functionOf(reading: Reading, node: SyntaxNode): Meaning {
  const body = child(node, 'body') as SyntaxNode;
  const steps =
    // An arrow that only assigns is made for that, and linters put braces around it.
    /^(BlockStatement|(Assignment|Update)Expression)$/.test(bare(body)?.type ?? '')
      ? reading.steps(bare(body))
      : meaning('steps', '', [meaning('exit', 'return', [reading.read(body)])]);
  const borrows = node.type === 'ArrowFunctionExpression' && partsIn(steps, isBorrowed, lacksOwn).length > 0;
  const marks = [...['async', 'generator'].filter((mark) => isMarked(node, mark)), ...(borrows ? ['arrow'] : [])];
  const start = marks.includes('generator') ? undefined : node.start;
  return { ...meaning('function', marks.join(' '), [parametersOf(reading, node), steps]), start };
}
