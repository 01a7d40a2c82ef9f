import { child, findAll } from '../../syntax/tree.ts';
import type { Failing } from '../tests.ts';

export const failing: Failing = ({ root }, { start }, words) => {
  const test = root.children.find((node) => node.start === start);
  const [body, parameters] = [child(test, 'body'), child(test, 'parameters')];
  const name = parameters && findAll(parameters, ({ type }) => type === 'identifier')[0]?.value;
  if (!body || !name || name === '_') return undefined;
  return { start: body.start + 1, end: body.start + 1, put: `${name}.Fatal("${words}");` };
};
