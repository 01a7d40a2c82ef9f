import { type Meaning, partsIn } from '../../syntax/meaning.ts';
import { type Alignment, textOf } from './alignment.ts';

// The first step that throws ends a block, so a second one in it is never reached.

const THROWS = /throw|rais|reject/i;

/** The steps under a check of a throw. A `with` may be handed one that was made earlier. */
function stepsUnder({ around }: Alignment, all: readonly Meaning[], at: number): Meaning[] {
  const step = all[at] as Meaning;
  const [subject] = step.parts;
  if (!subject) return [];
  if (step.covers !== undefined) return [...all.slice(at - step.covers, at), subject];
  const labels =
    step.kind === 'block' && subject.kind === 'name'
      ? around.declarationsOf(subject.label).map(textOf)
      : [step.kind === 'check' ? step.label : ''];
  if (!labels.some((label) => THROWS.test(label) && !/\bnot\b/i.test(label))) return [];
  const [body] = partsIn(step, ({ kind, label }) => kind === 'steps' || (kind === 'other' && label === 'body'));
  return [...(body?.parts ?? [subject])];
}

/** Whether two steps that each had to throw now stand under one check. */
export function mergesThrows(state: Alignment, olds: readonly Meaning[], news: readonly Meaning[]): boolean {
  const textsUnder = (all: readonly Meaning[]): string[][] =>
    all.map((_, at) => stepsUnder(state, all, at).map(textOf));
  const before = textsUnder(olds);
  const [throwing, leading] = [
    before.flatMap((texts) => texts.slice(-1)),
    before.flatMap((texts) => texts.slice(0, -1)),
  ];
  return (
    throwing.length > 1 &&
    textsUnder(news).some((texts) =>
      texts.slice(0, -1).some((text) => throwing.includes(text) && !leading.includes(text)),
    )
  );
}
