import { isConstant, type Meaning, rewritten, substituted, timesNamed } from '../../syntax/meaning.ts';

const WORKS_OUT_ALL_PARTS = /^(member|named|record|list|check)$/;

/** The name that a step reads before it does anything else, if it is sure to. */
function firstRead({ kind, label, parts }: Meaning): Meaning | undefined {
  const isPath = (part: Meaning | undefined): boolean =>
    part?.kind === 'name' || (part?.kind === 'member' && !part.label.startsWith('?') && isPath(part.parts[0]));
  const isCall = kind === 'call' && (label === '' || label === 'new') && isPath(parts[0]);
  const isReturn = kind === 'exit' && label === 'return';
  if (!isCall && !isReturn && kind !== 'declare' && !WORKS_OUT_ALL_PARTS.test(kind)) return undefined;
  const first = parts.slice(isCall || kind === 'declare' ? 1 : 0).find((part) => !isConstant(part));
  return first && (first.kind === 'name' ? first : firstRead(first));
}

/** A part without the variables that only hand a value to the very next step. */
export function folded(whole: Meaning): Meaning {
  const fold = (done: readonly Meaning[], step: Meaning): Meaning[] => {
    const last = done.at(-1);
    const [name, value, more] = last?.kind === 'declare' && last.label === '' ? last.parts : [];
    const binding = name?.kind === 'name' ? name.binding : undefined;
    const isHandedOn = binding && firstRead(step)?.binding === binding && timesNamed(binding, whole) === 2;
    // A function takes the name of its variable.
    if (!isHandedOn || !value || more || value.kind === 'function') return [...done, step];
    return fold(done.slice(0, -1), substituted(step, new Map([[binding, value]])));
  };
  return rewritten(whole, (part) =>
    part.kind === 'steps' ? { ...part, parts: part.parts.reduce<Meaning[]>(fold, []) } : part,
  );
}
