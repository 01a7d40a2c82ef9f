import { isConstant, literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { deniedIn, signOf } from './respelling.ts';
import { isPrimitive, NOTHING, UNDEFINED } from './values.ts';

// One question can be put through several matchers. All of those are brought to one check.

export interface Matcher {
  readonly flags: readonly string[];
  readonly name: string;
  readonly parts: readonly Meaning[];
}

const OPERATORS: ReadonlyMap<string, string> = new Map([
  ['===', 'toBe'],
  ['!==', 'not toBe'],
  ['==', 'looseEqual'],
  ['!=', 'not looseEqual'],
  ['>', 'toBeGreaterThan'],
  ['>=', 'toBeGreaterThanOrEqual'],
  ['<', 'toBeLessThan'],
  ['<=', 'toBeLessThanOrEqual'],
  ['instanceof', 'toBeInstanceOf'],
]);
const SYMMETRIC = /^(toBe|loose(Deep)?Equal|deepStrictEqual|eql)$/;

/** Reads an entry of a table, such as `not toBe undefined`. */
export function spelled(entry: string, flags: readonly string[], parts: readonly Meaning[]): Matcher {
  const isNegated = entry.startsWith('not ');
  const [name = '', value] = entry.slice(isNegated ? 4 : 0).split(' ');
  const others = flags.filter((flag) => flag !== 'not');
  return {
    flags: isNegated === flags.includes('not') ? others : [...others, 'not'],
    name,
    parts: value ? [parts[0] ?? NOTHING, literal(value), ...parts.slice(1)] : parts,
  };
}

/** A check of a throw passes its subject nothing, so there `f.bind(null, 1)` is `() => f(1)`. */
function unbound(subject: Meaning): Meaning {
  const [callee, owner, ...args] = subject.parts;
  const run = callee?.kind === 'member' && callee.label === 'bind' ? callee.parts[0] : undefined;
  const isFree = owner?.kind === 'literal' && /^(null|undefined)$/.test(owner.label);
  if (subject.kind !== 'call' || subject.label !== '' || run?.kind !== 'name' || !isFree || !args.every(isConstant))
    return subject;
  const result = meaning('exit', 'return', [meaning('call', '', [run, ...args])]);
  return meaning('function', '', [meaning('parameters'), meaning('steps', '', [result])]);
}

/** Nothing looks at what the subject of a check of a throw gives back. */
function withoutResult(subject: Meaning): Meaning {
  const [parameters, body] = subject.kind === 'function' ? subject.parts : [];
  const last = body?.parts.at(-1);
  if (!parameters || !body || last?.kind !== 'exit' || last.label !== 'return') return subject;
  return { ...subject, parts: [parameters, { ...body, parts: [...body.parts.slice(0, -1), ...last.parts] }] };
}

/** The matcher that asks outright what a check asks by way of a condition, or with its two sides swapped. */
function outright({ flags, name, parts }: Matcher): Matcher | undefined {
  const [subject, expected, more] = parts;
  if (!subject || more || flags.some((flag) => flag !== 'not')) return undefined;
  if (expected && SYMMETRIC.test(name) && isConstant(subject) && !isConstant(expected))
    return { flags, name, parts: [expected, subject] };
  const [denied, entry] = [deniedIn(subject), OPERATORS.get(signOf(subject) ?? '')];
  const [callee, item, from] = subject.kind === 'call' ? subject.parts : [];
  const method = callee?.kind === 'member' && item && !from ? callee.label : '';
  const isBoolean = denied || entry || /^(includes|hasOwnProperty)$/.test(method);
  const value = /^(toBe|looseEqual)$/.test(name) && expected?.kind === 'literal' ? expected.label : '';
  if (isBoolean && /^(true|false)$/.test(value))
    return spelled(value === 'true' ? 'toBeTruthy' : 'not toBeTruthy', flags, [subject]);
  if (name !== 'toBeTruthy' || expected) return undefined;
  if (denied) return spelled('not toBeTruthy', flags, [denied]);
  if (entry) return spelled(entry, flags, subject.parts);
  return callee && item && method === 'includes' ? spelled('toContain', flags, [...callee.parts, item]) : undefined;
}

function directly(matcher: Matcher): Matcher {
  const isExact = /^(toEqual|toStrictEqual|deepStrictEqual|eql)$/.test(matcher.name) && isPrimitive(matcher.parts[1]);
  const next = isExact ? { ...matcher, name: 'toBe' } : outright(matcher);
  return next ? directly(next) : matcher;
}

/** The matcher that linters put in the place of a roundabout check. */
function plainly(name: string, [subject, expected, more]: readonly Meaning[]): Meaning | undefined {
  if (!subject || !expected || more) return undefined;
  const ownerOf = (part: Meaning | undefined, member: string): Meaning | undefined =>
    part?.kind === 'member' && part.label === member ? part.parts[0] : undefined;
  if (name === 'toHaveBeenCalledTimes' && expected.kind === 'literal' && expected.label === '0')
    return meaning('check', 'not toHaveBeenCalled', [subject]);
  if (name !== 'toBe') return undefined;
  const mock = ['length', 'calls', 'mock'].reduce<Meaning | undefined>(ownerOf, subject);
  return (
    mock &&
    (plainly('toHaveBeenCalledTimes', [mock, expected]) ?? meaning('check', 'toHaveBeenCalledTimes', [mock, expected]))
  );
}

export function checkFor(written: Matcher): Meaning {
  const matcher = directly(written);
  let { name, parts } = matcher;
  const [subject = UNDEFINED] = parts;
  if (/^(toThrow|throws|doesNotThrow)$/.test(name) && parts.length > 0)
    parts = parts.with(0, withoutResult(unbound(subject)));
  if (name === 'toHaveLength' && matcher.flags.length === 0)
    [name, parts] = ['toBe', [meaning('member', 'length', [subject]), ...parts.slice(1)]];
  const plain = matcher.flags.length === 0 ? plainly(name, parts) : undefined;
  return plain ?? meaning('check', [...matcher.flags, name].join(' '), parts);
}
