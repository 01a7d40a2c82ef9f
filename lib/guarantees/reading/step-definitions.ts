import { holds, type Meaning, partsIn } from '../../syntax/meaning.ts';
import { stepMatcher } from '../../syntax/step-patterns.ts';
import type { Guarantee, GuardedPart } from '../part.ts';
import { judgeAddition } from './additions.ts';
import { type Around, type Edit, isDoubt, UNCHANGED } from './edit.ts';
import { declaredValues } from './hazards.ts';

const stepsOf = ({ node }: GuardedPart): readonly string[] => node?.unit?.steps ?? [];

/** What a step definition does to a scenario that did not reach it before. */
export function judgeNewDefinition(
  part: GuardedPart,
  meaning: Meaning | undefined,
  [old, latest]: readonly [Guarantee, Guarantee],
  around: Around,
): Edit {
  const serves = stepMatcher(part.node?.unit?.stepPatterns ?? []);
  const oldSteps = new Set(old.parts.flatMap(stepsOf));
  const isFunction = ({ kind }: Meaning): boolean => kind === 'function';
  const [body] = meaning ? partsIn(meaning, isFunction, (each) => !isFunction(each)) : [];
  // Some runners let a second definition of a step replace the first.
  if (!body || [...oldSteps].some(serves))
    return { verdict: 'unknown', evidence: `${part.what} was added, or now leads elsewhere` };
  if (holds(body, 'skip') || partsIn(body, ({ label }) => /^"(skipped|pending)$/.test(label)).length > 0)
    return { verdict: 'weaker', evidence: 'an added step skips the scenario' };

  // The steps of an outline are not listed in the order in which they run.
  const servesOnlyItsEnd = (user: GuardedPart): boolean => {
    const steps = stepsOf(user);
    const hasOrder = user.node?.unit?.role === 'test' && user.node.unit.body?.rows.length === 0;
    return !steps.slice(0, hasOrder ? steps.findLastIndex((step) => oldSteps.has(step)) + 1 : undefined).some(serves);
  };
  const values = declaredValues(body);
  const hazard = judgeAddition(
    { step: body, following: [], siblings: [], endsTest: latest.parts.every(servesOnlyItsEnd) },
    { ...around, isOld: (binding) => !values.has(binding), valueOf: (binding) => values.get(binding) },
  );
  return isDoubt(hazard) ? hazard : UNCHANGED;
}
