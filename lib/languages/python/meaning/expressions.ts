import { feeding, literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { isSkip, plainCall } from './calls.ts';
import { approximation, checksOf, negated } from './checks.ts';
import { type Context, conditional, NONE, other } from './context.ts';
import { functionOf } from './definitions.ts';
import { feedsOf } from './feeds.ts';
import { interpolated, percentFormatted } from './formats.ts';
import { written } from './targets.ts';

const signsOf = ({ children }: SyntaxNode): string =>
  children.flatMap(({ type, value, field }) => (type === 'token' || field === 'operators' ? value : [])).join(' ');

function numeral({ type, value }: SyntaxNode): string {
  const digits = value.replaceAll('_', '');
  if (type === 'integer') return /^(0[xob][\da-f]+|\d+)$/.test(digits) ? `${BigInt(digits)}` : digits;
  return Number.isFinite(Number(digits)) ? `${Number(digits)}`.replace(/^\d+$/, '$&.0') : digits;
}

/** Any node that has no kind of its own. */
export function otherOf(node: SyntaxNode, context: Context): Meaning {
  const inner = conditional(context);
  const parts = partsOf(node).map((each) =>
    each.type === 'block' ? meaning('steps', '', context.steps(each, inner)) : context.value(each, inner),
  );
  // Where the signs stand tells `a[1:]` from `a[:1]`.
  const shape = node.children.map(({ type, value }) => (type === 'token' ? value : '_')).join(' ');
  const marks = /_comprehension$|^generator_expression$/.test(node.type) ? [] : [shape, node.value];
  return other([node.type, ...marks].filter(Boolean).join(' '), ...parts);
}

const MAY_HOLD_ITEMS = /^(identifier|attribute|subscript|list|tuple|set|dictionary)$/;

export const expression = (node: SyntaxNode | undefined, context: Context): Meaning =>
  node ? feeding(asWritten(node, context), MAY_HOLD_ITEMS.test(node.type) ? feedsOf(node, context) : undefined) : NONE;

function asWritten(node: SyntaxNode, context: Context): Meaning {
  const value = (part: SyntaxNode | undefined): Meaning => expression(part, context);
  const { type } = node;
  switch (type) {
    case 'identifier':
    case 'attribute': {
      const origin = context.origins.of(node);
      if (isSkip(node, context)) return meaning('skip', origin);
      if (/^(OSError|open|dict|frozenset|list|set|tuple|type)$/.test(origin)) return meaning('name', origin);
      const spelled =
        type === 'identifier'
          ? context.variables.read(node)
          : meaning('member', child(node, 'attribute')?.value, [value(child(node, 'object'))]);
      return { ...spelled, origin: context.origins.imported(node) };
    }
    case 'string':
      return literal(`"${node.value}`);
    case 'bytes':
      return literal(`b"${node.children[0]?.value}`);
    case 'integer':
    case 'float':
      return literal(numeral(node));
    case 'true':
    case 'false':
    case 'none':
      return literal(node.value);
    case 'f_string':
      return interpolated(node, context);
    case 'list':
    case 'tuple':
    case 'set':
      return meaning('list', type, partsOf(node).map(value));
    case 'dictionary':
      return meaning('record', 'dict', partsOf(node).map(value));
    case 'pair': {
      const [key, item] = partsOf(node).map(value) as [Meaning, Meaning];
      return textIn(key) === undefined ? other('pair', key, item) : meaning('named', textIn(key), [item]);
    }
    case 'keyword_argument':
      return meaning('named', child(node, 'name')?.value, [value(child(node, 'value'))]);
    case 'call': {
      const checks = checksOf(node, context);
      if (checks) return checks.length === 1 ? (checks[0] as Meaning) : other('checks', ...checks);
      return approximation(node, context) ?? plainCall(node, context);
    }
    case 'lambda':
      return functionOf(node, context);
    case 'named_expression':
      return written(child(node, 'name') as SyntaxNode, value(child(node, 'value')), conditional(context));
    case 'for_in_clause': {
      // Its variable is its own, but a field or an entry in that place is set for good.
      const clause = otherOf(node, context);
      const outer = findAll(child(node, 'left') as SyntaxNode, (each) => /^(attribute|subscript)$/.test(each.type)).map(
        (target) => written(target, other('item'), conditional(context)),
      );
      return { ...clause, parts: [...clause.parts, ...outer] };
    }
    case 'yield':
      return meaning('exit', signsOf(node), partsOf(node).map(value));
    case 'not_operator':
      return negated(value(child(node, 'argument')));
    case 'unary_operator': {
      const operand = value(child(node, 'argument'));
      const isNumber = signsOf(node) === '-' && operand.kind === 'literal' && /^\d/.test(operand.label);
      return isNumber ? literal(`-${operand.label}`) : other(`unary ${signsOf(node)}`, operand);
    }
    case 'binary_operator':
    case 'boolean_operator':
    case 'comparison_operator': {
      const operands = partsOf(node).filter(({ field }) => field !== 'operators');
      const [sign, parts] = [signsOf(node), operands.map(value)];
      const template = sign === '%' ? textIn(parts[0]) : undefined;
      const text = template === undefined ? undefined : percentFormatted(template, parts[1] as Meaning);
      return text ?? other(parts.length > 2 ? `chain ${sign}` : sign, ...parts);
    }
    default:
      return otherOf(node, context);
  }
}
