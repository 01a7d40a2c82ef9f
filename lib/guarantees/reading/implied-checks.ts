import { isConstant, type Meaning, meaning, textIn } from '../../syntax/meaning.ts';
import { type Alignment, isSame, textOf } from './alignment.ts';

// A check of a value's length or of one of its items says nothing that a check of the whole value does not.

const isLength = ({ kind, label, parts: [callee, , more] }: Meaning): boolean =>
  kind === 'member' ? label === 'length' : kind === 'call' && callee?.label === 'len' && !more;

/** What a part takes an item or a length from, with the item's key. */
function stepOf({ around }: Alignment, part: Meaning): { from: Meaning | undefined; key?: string } | undefined {
  if (isLength(part)) return { from: part.parts.at(-1) };
  const [from, key, more] = part.parts;
  if (part.kind === 'member') return { from, key: part.label };
  const isItem = part.kind === 'other' && !!around.reader?.lookUps?.subscript.test(part.label) && !more;
  return isItem && key?.kind === 'literal' ? { from, key: textIn(key) ?? key.label } : undefined;
}

/** What a subject must be, where another that it is taken from is known to equal a constant. */
function valueAt(state: Alignment, subject: Meaning, known: Meaning, constant: Meaning): Meaning | undefined {
  if (isSame(state, subject, known)) return constant;
  const { from, key } = stepOf(state, subject) ?? {};
  const whole = from && valueAt(state, from, known, constant);
  if (whole?.kind === 'record') return whole.parts.find(({ label }) => label.replace(/^"/, '') === key)?.parts[0];
  if (whole?.kind !== 'list') return undefined;
  return key === undefined ? meaning('literal', String(whole.parts.length)) : whole.parts[Number(key)];
}

/** Whether a check that stands pins a value so that a gone one must hold, or would throw on what that refused. */
export function implies(state: Alignment, standing: Meaning, gone: Meaning): boolean {
  const { pinsValue, asksForAny } = state.around.reader ?? {};
  const [[known, constant], [subject, expected]] = [standing.parts, gone.parts];
  if (!known || !subject || !constant || !pinsValue?.(standing) || !isConstant(constant)) return false;
  const value = valueAt(state, subject, known, constant);
  // To be the same flag or the same object is more than to be equal to it.
  const isExact = gone.label === standing.label || /^("|-?\d)/.test(value?.label ?? '');
  if (value && expected && pinsValue(gone))
    return value.kind === 'literal' && isExact && textOf(value) === textOf(expected);
  const isReadFrom = known.kind === 'member' && !known.label.startsWith('?') && !!known.parts[0];
  const asksToExist = !!asksForAny?.(gone) && !!expected && !/^(undefined|None|null)$/.test(constant.label);
  return asksToExist && isReadFrom && isSame(state, subject, known.parts[0] as Meaning);
}

/** Whether a check holds whatever the code does, as `assert True` does. */
export function isTruism({ around: { reader }, oldWhole }: Alignment, check: Meaning): boolean {
  // A test that counts its checks uses such a one to show that a line was reached.
  if (/assertions|\bplan\b/i.test(textOf(oldWhole))) return false;
  const [subject, expected] = check.parts;
  if (subject?.kind !== 'literal' || !/^[tT]rue$/.test(subject.label)) return false;
  return expected ? !!reader?.pinsValue?.(check) && textOf(expected) === subject.label : !!reader?.asksForAny?.(check);
}
