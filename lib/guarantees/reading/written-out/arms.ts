import { type Meaning, rewritten } from '../../../syntax/meaning.ts';
import { isFalsy } from '../match-names.ts';

// Once a row or an argument stands in the place of its name, a condition on it has one answer.

const DENIES = /^(UnaryExpression )?(!|not)( prefix)?$/;
const COMPARES = /(?:^| )(===?|!==?|is not|is)(?: _)?$/;
const SORTS = [/^"/, /^(0|-?[1-9]\d*)$/, /^([tT]rue|[fF]alse)$/];
const NONE = /^(null|undefined|None|nil)$/;

const isPlain = ({ kind, label }: Meaning): boolean =>
  kind === 'literal' && [NONE, ...SORTS].some((sort) => sort.test(label));

/** Languages differ on whether values of two sorts are equal, but none takes anything for nothing. */
function areEqual(a: Meaning, b: Meaning): boolean | undefined {
  if (!isPlain(a) || !isPlain(b)) return undefined;
  const areComparable =
    NONE.test(a.label) !== NONE.test(b.label) || SORTS.some((sort) => sort.test(a.label) && sort.test(b.label));
  return a.label === b.label || (areComparable ? false : undefined);
}

function truthOf(condition: Meaning): boolean | undefined {
  const [first, second] = condition.kind === 'other' ? condition.parts : [];
  if (!first) return isPlain(condition) ? !isFalsy(condition) : undefined;
  const operator = second ? COMPARES.exec(condition.label)?.[1] : DENIES.test(condition.label) && '!';
  const truth = !operator ? undefined : second ? areEqual(first, second) : truthOf(first);
  return truth === undefined ? undefined : truth !== /!|not/.test(operator as string);
}

export const isBareReturn = (step: Meaning | undefined): boolean =>
  step?.kind === 'exit' && step.label === 'return' && step.parts.length === 0;

function takenOf(all: readonly Meaning[]): Meaning[] {
  const done: Meaning[] = [];
  for (const [at, step] of all.entries()) {
    const [condition, then, otherwise, more] = step.kind === 'branch' && !step.isResult ? step.parts : [];
    const truth = condition && !more ? truthOf(condition) : undefined;
    const arm = truth === undefined ? [step] : ((truth ? then : otherwise)?.parts ?? []);
    done.push(...arm);
    // A function may be called before the place at which it is declared.
    if (truth !== undefined && isBareReturn(arm.at(-1)))
      return [
        ...done,
        ...all.slice(at + 1).filter(({ kind, parts }) => kind === 'declare' && parts[1]?.kind === 'function'),
      ];
  }
  return done;
}

/** A part with only the arms that are taken, where literals decide that. */
export const withTakenArms = (whole: Meaning): Meaning =>
  rewritten(whole, (part) => (part.kind === 'steps' ? { ...part, parts: takenOf(part.parts) } : part));
