import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { callOf, stringOf } from '../outline/nodes.ts';
import type { Context } from './context.ts';

// One Go test runs all the specs of a package, so they are read as its cases.

const SPEC = /^([FPX]?)(Describe|Context|When|It|Specify|DescribeTable|Entry)$/;
const ASKS = /^(Expect|Ω|Eventually|Consistently)$/;
const MATCHES = /^(To|Should)(Not)?$|^(Not)To$/;
const EXCUSES = /^(Pending|FlakeAttempts)$/;

/** The spec, container or table entry that a call registers. A focus leaves out all the others. */
function specOf(context: Context, node: SyntaxNode, mark: string, name: string): Meaning {
  const given = callOf(node).args.slice(1).map(context.expression);
  const nameOf = (part: Meaning): string => (part.kind === 'call' ? (part.parts[0] as Meaning) : part).label;
  if (mark === 'F' || given.some((part) => nameOf(part) === 'Focus')) return meaning('patch', 'checks', given);
  const skips = mark ? [meaning('skip')] : [];
  if (name === 'Entry') return meaning('list', 'entry', [...skips, ...given]);
  const entries = given.filter(({ label }) => label === 'entry');
  const rest = given
    .filter((part) => !entries.includes(part))
    .map((part) => (EXCUSES.test(nameOf(part)) ? meaning('skip', '', [part]) : part));
  const rows = entries.length > 0 ? [meaning('rows', '', entries)] : [];
  return { ...meaning('test', 'spec', [...skips, ...rows, ...rest]), title: stringOf(callOf(node).args[0]) };
}

/** What a call of Ginkgo or Gomega does. Nothing for any other. */
export function ginkgoCall(context: Context, node: SyntaxNode): Meaning | undefined {
  const { receiver, method, args } = callOf(node);
  const [, mark = '', name] = SPEC.exec(method) ?? [];
  const isOwn = !receiver || receiver.value === 'ginkgo';
  if (isOwn && (name || method === 'Skip') && context.code.text.includes('/ginkgo')) {
    return name ? specOf(context, node, mark, name) : meaning('skip');
  }
  const asked = child(child(node, 'function'), 'operand');
  const match = MATCHES.exec(method);
  if (!match || !args[0] || asked?.type !== 'call_expression' || !ASKS.test(callOf(asked).method)) return undefined;
  const subject = meaning('other', callOf(asked).method, callOf(asked).args.map(context.expression));
  return meaning('check', match[2] || match[3] ? 'not matches' : 'matches', [subject, context.expression(args[0])]);
}
