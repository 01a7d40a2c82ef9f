import { literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import { argumentsOf, bare, calleeName, chainOf, isCall, isMember } from '../outline/nodes.ts';
import type { Reading } from './source.ts';
import { NOTHING, numberIn } from './values.ts';

const isNumber = (part: Meaning | undefined): boolean => !Number.isNaN(numberIn(part));
const isCallback = (part: Meaning | undefined): boolean =>
  part?.kind === 'function' || part?.kind === 'exit' || (part?.kind === 'name' && /^(cb|callback)$/.test(part.label));

function checksOf(args: readonly Meaning[]): Meaning[] {
  const [first, ...rest] = args;
  const status = literal('"status');
  if (first?.kind === 'list' && first.parts.length > 0 && first.parts.every(isNumber))
    return [meaning('check', 'response toBeOneOf', [status, ...args])];
  // HTTP does not tell a header's names apart by case.
  if (textIn(first) && rest.length === 1)
    return [meaning('check', 'response has', [NOTHING, literal((first as Meaning).label.toLowerCase()), ...rest])];
  if (!first || !isNumber(first)) return [meaning('check', 'response has', [NOTHING, ...args])];
  const body = rest.length > 0 ? [meaning('check', 'response has', [NOTHING, ...rest])] : [];
  return [meaning('check', 'response toBe', [status, first]), ...body];
}

/** A supertest chain: the request, its checks as steps, and the callback that ends it, wherever that is given. */
export function requestAt({ source, read }: Reading, node: SyntaxNode): Meaning | undefined {
  if (!isCall(node)) return undefined;
  const calls: SyntaxNode[] = [];
  let request = node;
  while (isCall(request) && isMember(request.children[0]) && /^(expect|end)$/.test(calleeName(request))) {
    calls.unshift(request);
    request = bare(request.children[0]?.children[0]) as SyntaxNode;
  }
  const { head, links } = chainOf(request);
  const isWhole = calls.length > 0 || !isMember(source.parentOf(node));
  const isKnown = isWhole && links.length > 2 && source.originOf(head)?.module === 'supertest';
  if (!isKnown && !(isCall(request) && calls.some((call) => calleeName(call) === 'expect'))) return undefined;
  if (isKnown && calls.length === 0 && links.some((link) => /^(then|catch|finally)$/.test(link))) return undefined;
  const [checks, endings]: [Meaning[], Meaning[]] = [[], []];
  for (const call of calls) {
    const args = argumentsOf(call).map(read);
    if (calleeName(call) === 'end') endings.push(...(args.length > 0 ? args : [NOTHING]));
    else {
      if (args.length > 1 && isCallback(args.at(-1))) endings.push(args.pop() as Meaning);
      checks.push(...checksOf(args));
    }
  }
  const sent = meaning('call', '', [read(request.children[0]), ...argumentsOf(request).map(read)]);
  const parts = [isCall(request) ? sent : read(request), meaning('steps', '', checks)];
  return meaning('block', 'request', [...parts, meaning('other', 'end', endings)]);
}
