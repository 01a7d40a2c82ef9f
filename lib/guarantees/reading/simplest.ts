import { memoize, perObject } from '../../base/collections.ts';
import { type Meaning, type MeaningReader, rewritten } from '../../syntax/meaning.ts';
import { folded } from './folding.ts';

// One flow can be written in several ways, and linters turn one into another. Two versions that differ as they are
// written get a second look in the simplest way. It is not the first, since an added `else` would then move old steps.

const LEAVES = /^(return|raise|throw|break|continue)$/;

/** A branch without an `else` that is empty, or that only says what follows when the first arm has left. */
function withoutElse(step: Meaning): readonly Meaning[] {
  const [condition, then, otherwise, more] = step.kind === 'branch' ? step.parts : [];
  if (!condition || !then || otherwise?.kind !== 'steps' || more || step.isResult) return [step];
  const last = then.parts.at(-1);
  const isNeedless = otherwise.parts.length === 0 || (last?.kind === 'exit' && LEAVES.test(last.label));
  return isNeedless ? [{ ...step, parts: [condition, then] }, ...otherwise.parts] : [step];
}

function plainFlow(part: Meaning): Meaning {
  if (part.kind === 'steps') return { ...part, parts: part.parts.flatMap(withoutElse) };
  const body = part.kind === 'function' ? part.parts[1] : undefined;
  const last = body?.parts.at(-1);
  const endsAnyway = body && last?.kind === 'exit' && last.label === 'return' && last.parts.length === 0;
  return endsAnyway ? { ...part, parts: part.parts.with(1, { ...body, parts: body.parts.slice(0, -1) }) } : part;
}

const simplifierOf = memoize(({ simpler, hasUntypedVariables }: MeaningReader) =>
  perObject((whole: Meaning): Meaning => {
    const plain = rewritten(whole, (part) => plainFlow(simpler?.(part, whole) ?? part));
    return hasUntypedVariables ? folded(plain) : plain;
  }),
);

export const simplest = (whole: Meaning, reader: MeaningReader): Meaning => simplifierOf(reader)(whole);
