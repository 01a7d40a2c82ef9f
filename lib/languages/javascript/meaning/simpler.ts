import { literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { awaited } from './checks.ts';
import { awaiting } from './functions.ts';
import { deniedIn, pathOf } from './respelling.ts';
import { UNDEFINED } from './values.ts';

// Linters also turn code into code of another shape that does the same. Each such pair is brought to one of the two.

const TAKES_ENCODING = /^Buffer\.(from|byteLength)$|(^|\.)(toString|(read|write)File(Sync)?)$/;
const GIVES_ARRAY = /^Object\.(keys|values|entries)$/;

const isUndefined = (part: Meaning | undefined): boolean => part?.kind === 'literal' && part.label === UNDEFINED.label;
const spread = (part: Meaning): Meaning => meaning('other', 'SpreadElement', [part]);

/** A choice on `!a` as the choice on `a`. */
function affirmed(choice: Meaning): Meaning | undefined {
  const [condition, then, otherwise] = choice.parts;
  const denied = condition && deniedIn(condition);
  return denied && then && otherwise ? { ...choice, parts: [denied, otherwise, then] } : undefined;
}

/** `const { a, b } = c.d` as a variable for each member. */
export function unpacked(step: Meaning): readonly Meaning[] {
  const [pattern, value] = step.kind === 'declare' && step.label === '' ? step.parts : [];
  if (pattern?.kind !== 'record' || !value) return [step];
  const isPath = ({ kind, parts: [owner] }: Meaning): boolean =>
    kind === 'name' || (kind === 'member' && !!owner && isPath(owner));
  const isPlain = pattern.parts.every(({ kind, parts: [name] }) => kind === 'named' && name?.kind === 'name');
  if (!isPlain || (pattern.parts.length !== 1 && !isPath(value))) return [step];
  return pattern.parts.map(({ label, parts }) => ({ ...step, parts: [...parts, meaning('member', label, [value])] }));
}

function simplerCall(call: Meaning): Meaning | undefined {
  const [callee, first, second] = call.parts as [Meaning, ...Meaning[]];
  const path = pathOf(callee);
  if (path === 'Array.from' && first && !second && first.kind !== 'record') return meaning('list', '', [spread(first)]);
  if (path === 'Array') return { ...call, label: 'new' };
  const isGlobal = first?.kind === 'literal' && /^\/.* \w*g\w*$/s.test(first.label);
  if (callee.kind === 'member' && callee.label === 'replaceAll' && isGlobal)
    return { ...call, parts: call.parts.with(0, { ...callee, label: 'replace' }) };
  const applied = callee.kind === 'member' && callee.label === 'apply' ? callee.parts[0] : undefined;
  if (applied?.kind === 'name' && second && first?.kind === 'literal' && /^(null|undefined)$/.test(first.label))
    return { ...call, parts: [applied, spread(second)] };
  const last = call.parts.length > (path.endsWith('toString') ? 1 : 2) ? call.parts.at(-1) : undefined;
  return TAKES_ENCODING.test(path) && /^utf-?8$/i.test(textIn(last) ?? '')
    ? { ...call, parts: call.parts.with(-1, literal('"utf8')) }
    : undefined;
}

export function simpler(part: Meaning): Meaning | undefined {
  const { kind, label, parts } = part;
  const [first, second] = parts;
  switch (kind) {
    case 'steps':
      return { ...part, parts: parts.flatMap(unpacked) };
    case 'branch':
      return affirmed(part);
    case 'other':
      return label === 'ConditionalExpression' ? affirmed(part) : undefined;
    case 'declare':
      return isUndefined(second) ? { ...part, parts: parts.slice(0, 1) } : undefined;
    case 'exit':
      return label === 'return' && isUndefined(first) ? { ...part, parts: [] } : undefined;
    case 'call':
      return label === '' ? simplerCall(part) : undefined;
    case 'name':
      return label === 'global' && !part.binding ? meaning('name', 'globalThis') : undefined;
    case 'member':
      return pathOf(part) === 'module.exports' ? meaning('name', 'exports') : undefined;
    case 'loop':
      if (label === 'WhileStatement' && first?.parts[0]?.label === 'true' && first.parts[0].kind === 'literal')
        return { ...part, label: 'ForStatement', parts: parts.slice(1) };
      return label === 'forEach' && second?.kind === 'call' && GIVES_ARRAY.test(pathOf(second.parts[0] as Meaning))
        ? { ...part, label: 'of' }
        : undefined;
    case 'check':
      return first && label.startsWith('awaited resolves ')
        ? awaited({ ...part, label: label.slice('awaited resolves '.length), parts: parts.with(0, awaiting(first)) })
        : undefined;
    default:
      return undefined;
  }
}
