import { holds, literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { other } from './context.ts';
import { patternFor } from './formats.ts';

// ruff and pyupgrade rewrite one spelling into another that does the same, in all tests at once. Each such pair is read as one.

const CONTAINERS = /^(list|tuple|set)$/;
/** These go once through all that they are given, whatever holds it. */
const GOES_THROUGH = /^(sorted|set|frozenset|tuple|list|sum|min|max)$/;

const isOther = (part: Meaning | undefined, label: RegExp): part is Meaning =>
  part?.kind === 'other' && label.test(part.label);
const isLiteral = (part: Meaning | undefined, label: RegExp): boolean =>
  part?.kind === 'literal' && label.test(part.label);
const isCallOf = ({ kind, parts: [callee] }: Meaning, name: string): boolean =>
  kind === 'call' && callee?.kind === 'name' && !callee.binding && callee.label === name;
const methodOf = ({ kind, label }: Meaning): string => (kind === 'member' ? label : '');

/** The arguments of a call, without those that only spell out a default and the copies that it does not need. */
export function plainArguments(origin: string, callee: Meaning, values: readonly Meaning[]): readonly Meaning[] {
  const [first, second] = values;
  const last = values.at(-1);
  if (origin === 'open' && textIn(second) === 'r') return values.toSpliced(1, 1);
  if (origin === 'range' && values.length === 2 && isLiteral(first, /^0$/)) return values.slice(1);
  const endsInDefault =
    (origin === 'zip' && last?.label === 'strict' && isLiteral(last.parts[0], /^False$/)) ||
    (/^(en|de)code$/.test(methodOf(callee)) && values.length === 1 && isLiteral(last, /^"utf-?8$/i));
  if (endsInDefault) return values.slice(0, -1);
  if (GOES_THROUGH.test(origin) && first && isCallOf(first, 'list') && first.parts.length === 2)
    return values.with(0, first.parts[1] as Meaning);
  // These two stop early in a generator, which leaves out the calls for its later items.
  const mayStop = /^(all|any)$/.test(origin) && !!first?.parts[0] && !holds(first.parts[0], 'call', 'check');
  return (GOES_THROUGH.test(origin) || mayStop) && isOther(first, /^list_comprehension$/)
    ? values.with(0, { ...first, label: 'generator_expression' })
    : values;
}

/** A call that has a shorter spelling. */
export function respelledCall(origin: string, callee: Meaning, values: readonly Meaning[]): Meaning | undefined {
  const [first, second] = values;
  const only = values.length === 1 ? first : undefined;
  if (/^typing(_extensions)?\.cast$/.test(origin) && values.length === 2 && second?.kind !== 'named') return second;
  if (origin === 'dict' && values.every(({ kind }) => kind === 'named')) return meaning('record', 'dict', values);
  if (origin === 'str' && (!first || textIn(only) !== undefined)) return only ?? literal('"');
  if (origin === 're.escape' && textIn(only) !== undefined) return patternFor(textIn(only) as string);
  if (origin === 'getattr' && first && values.length === 2 && /^[a-z]\w*$/i.test(textIn(second) ?? ''))
    return meaning('member', textIn(second), [first]);
  const text = methodOf(callee) === 'encode' && !first ? textIn(callee.parts[0]) : undefined;
  if (text !== undefined && /^[ -[\]-~]*$/.test(text)) return literal(`b"${text}`);
  if (origin === 'list' && only && isCallOf(only, 'sorted')) return only;
  if (CONTAINERS.test(origin) && (!first || (only?.kind === 'list' && only.label !== 'set')))
    return meaning('list', origin, only?.parts);
  return /^(list|set)$/.test(origin) && isOther(only, /^generator_expression$/)
    ? other(`${origin}_comprehension`, ...only.parts)
    : undefined;
}
