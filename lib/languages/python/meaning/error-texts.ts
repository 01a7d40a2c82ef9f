import { type Meaning, meaning, namesIn, partsIn, rewritten, textIn } from '../../../syntax/meaning.ts';
import { partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { argumentOf } from '../outline/nodes.ts';
import { isInert } from './calls.ts';
import { NONE, other } from './context.ts';

// What an error says can be asked by a pattern of `raises`, or by a check after it. Both are read as such a check.

/** Of the error that the last `raises` caught. */
const ERROR_TEXT = other('the text of the error');

/** One that has no choices and no repeats, and so finds a text only if each stretch of it does. */
export const PLAIN_PATTERN = /^([^\\^$*+?()[\]{}|]|\\\W)*$/;

const isRaises = ({ kind, label }: Meaning): boolean => kind === 'check' && label === 'raises';
const finds = (pattern: Meaning): Meaning => meaning('check', 'finds', [ERROR_TEXT, pattern]);

/** A step in which `str(error.value)` and `error.match(…)` no longer need the variable. */
function withText(step: Meaning, { binding }: Meaning): Meaning {
  const isOfError = (part: Meaning | undefined, names: RegExp): boolean =>
    part?.kind === 'member' && names.test(part.label) && part.parts[0]?.binding === binding;
  const callIn = ({ kind, parts }: Meaning): readonly Meaning[] => (kind === 'call' && parts.length === 2 ? parts : []);
  const [method, pattern] = callIn(step.kind === 'check' && step.label === 'truthy' ? (step.parts[0] ?? step) : step);
  if (pattern && isOfError(method, /^match$/)) return finds(pattern);
  return rewritten(step, (part) => {
    const [callee, value] = callIn(part);
    return callee?.kind === 'name' && callee.label === 'str' && isOfError(value, /^(value|exception)$/)
      ? ERROR_TEXT
      : part;
  });
}

/** Some steps in which each `raises` leaves the text of its error to the checks after it. */
export function withErrorTexts(steps: readonly Meaning[], isReadLater: (name: string) => boolean): Meaning[] {
  const at = steps.findIndex(isRaises);
  const [raises, next, ...rest] = steps.slice(at);
  if (at === -1 || !raises) return [...steps];
  const [error, source] = next?.kind === 'declare' ? next.parts : [];
  const caught = source?.label === 'caught' && error?.binding ? error : undefined;
  const later = caught ? rest : steps.slice(at + 1);
  const end = later.findIndex((step) => partsIn(step, isRaises).length > 0);
  const after = later.map((step, index) => (caught && (end === -1 || index < end) ? withText(step, caught) : step));
  const isRead =
    caught && (isReadLater(caught.label) || after.flatMap(namesIn).some((name) => name.binding === caught.binding));
  const pattern = raises.parts[2] as Meaning;
  return [
    ...steps.slice(0, at),
    { ...raises, parts: raises.parts.with(2, NONE) },
    ...(isRead && next ? [next] : []),
    ...(pattern.kind === 'literal' && pattern.label === 'None' ? [] : [finds(pattern)]),
    ...withErrorTexts(after, isReadLater),
  ];
}

/** The text that a check wants an error to hold, or to be. */
function soughtBy({ label, parts }: Meaning): { readonly text: string; readonly isWhole: boolean } | undefined {
  const [subject, value] = label === 'in' ? parts.toReversed() : parts;
  const text = subject?.label === ERROR_TEXT.label ? textIn(value) : undefined;
  if (text === undefined) return undefined;
  if (label !== 'finds') return label === 'in' || label === '==' ? { text, isWhole: label === '==' } : undefined;
  const whole = /^\^(.*)\$$/s.exec(text)?.[1];
  const plain = whole ?? text;
  return PLAIN_PATTERN.test(plain) ? { text: plain.replace(/\\(\W)/g, '$1'), isWhole: whole !== undefined } : undefined;
}

/** Whether an error's text that passes the second check passes the first too. */
export function tightensErrorText(old: Meaning, current: Meaning): boolean {
  const [was, is] = [soughtBy(old), soughtBy(current)];
  return !!was && !!is && (was.isWhole ? is.isWhole && is.text === was.text : is.text.includes(was.text));
}

/** A look at the error from inside `raises` never runs, unless the failure of that very look is what is caught. */
export function withoutEarlyLooks(body: Meaning[], raises: SyntaxNode, alias: SyntaxNode | undefined): Meaning[] {
  const [name, type] = [(partsOf(alias)[0] ?? alias)?.value, argumentOf(raises, 0)?.value ?? ''];
  const looks = (step: Meaning): boolean =>
    step.kind === 'check' &&
    partsIn(step, ({ kind, label, parts }) => kind === 'member' && label === 'value' && parts[0]?.label === name)
      .length > 0 &&
    step.parts.every(isInert);
  if (!/^(?!Assertion|Attribute)[A-Z]\w*Error$/.test(type)) return body;
  return body.slice(0, body.findLastIndex((step) => !looks(step)) + 1);
}
