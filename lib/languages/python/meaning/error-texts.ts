import { literal, type Meaning, namesIn, partsIn, textIn } from '../../../syntax/meaning.ts';
import { partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { argumentOf } from '../outline/nodes.ts';
import { isInert } from './calls.ts';
import { patternFor } from './formats.ts';

/** The pattern for `assert "text" in str(error.value)`, or for `assert str(error.value) == "text"`. */
function soughtIn(check: Meaning | undefined, error: Meaning): Meaning | undefined {
  const isWhole = check?.label === '==';
  const parts = check?.kind === 'check' && (isWhole || check.label === 'in') ? check.parts : [];
  const [text, call] = isWhole ? parts.toReversed() : parts;
  const [callee, value, ...rest] = call?.kind === 'call' ? call.parts : [];
  const isOfError = value?.kind === 'member' && value.label === 'value' && value.parts[0]?.binding === error.binding;
  const sought =
    isOfError && callee?.kind === 'name' && callee.label === 'str' && rest.length === 0 ? textIn(text) : undefined;
  if (sought === undefined) return undefined;
  return isWhole ? literal(`"^${textIn(patternFor(sought))}$`) : patternFor(sought);
}

/** Spells a `raises` that is followed by a look for a text in its error as one with `match`. */
export function withPatterns(steps: Meaning[], isReadLater: (name: string) => boolean): Meaning[] {
  for (const [at, step] of steps.entries()) {
    const [error, source] = steps[at + 1]?.kind === 'declare' ? (steps[at + 1] as Meaning).parts : [];
    if (step.kind !== 'check' || step.label !== 'raises' || !error?.binding || source?.label !== 'caught') continue;
    const pattern = step.parts[2]?.label === 'None' ? soughtIn(steps[at + 2], error) : undefined;
    const isRead = steps.slice(at + 3).some((each) => namesIn(each).some(({ binding }) => binding === error.binding));
    if (pattern && !isRead && !isReadLater(error.label))
      steps.splice(at, 3, { ...step, parts: step.parts.with(2, pattern) });
  }
  return steps;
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
