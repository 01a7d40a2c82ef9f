import { dottedName, findOutside, inside, isLocal, type Source, type Span } from '../../../syntax/source.ts';
import { NAME } from '../../../syntax/tokens.ts';
import { localsOf } from './locals.ts';
import { isRedundant } from './parentheses.ts';
import { statementsOf } from './statements.ts';

// A loop or a condition does what the statements inside it do.

/** The body of the callback in `rows.forEach((row) => …)`. */
function bodyOfForEach(source: Source, { end }: Span): Span | undefined {
  const opener = source.at(end - 1).partner;
  if (source.at(opener - 1).text !== 'forEach') return undefined;
  const callback = inside(source, opener);
  if (source.at(callback.start).text === 'function') return { ...callback, start: findOutside(source, callback, '{') };
  const arrow = findOutside(source, callback, '=>');
  return arrow < callback.end ? { start: arrow + 1, end: callback.end } : undefined;
}

/** Whether a statement runs its blocks on the spot, so that a hook in them joins the suite around it. */
export function runsInPlace(source: Source, statement: Span): boolean {
  return /^(if|for|while|try|\{)$/.test(source.at(statement.start).text) || !!bodyOfForEach(source, statement);
}

/** The first token of each simple statement in a span. A declaration is no step. */
function stepsOf(source: Source, span: Span): number[] {
  const { start, end } = span;
  const from = (index: number): number[] => stepsOf(source, { start: index, end });
  const { text } = source.at(start);
  if (start >= end || text === 'const' || text === 'let') return [];
  if (/^(await|else|try|finally|,)$/.test(text)) return from(start + 1);
  if (/^(if|for|catch)$/.test(text))
    return from(source.at(start + 1).text === '(' ? source.after(start + 1) : start + 1);
  // A formatter puts an assignment that is an arrow's body in parentheses.
  if (text === '(' && isRedundant(source, start)) return stepsOf(source, inside(source, start));
  if (text === '{') {
    const inBlock = statementsOf(source, inside(source, start)).flatMap((statement) => stepsOf(source, statement));
    return [...inBlock, ...from(source.after(start))];
  }
  return [...(stepsOfForEach(source, span) ?? [start]), ...from(findOutside(source, span, 'else'))];
}

/** Nothing where the callback acts on the items, since that is to act on the list. */
function stepsOfForEach(source: Source, span: Span): number[] | undefined {
  const body = bodyOfForEach(source, span);
  if (!body) return undefined;
  const [steps, locals] = [stepsOf(source, body), localsOf(source, span)];
  return steps.some((step) => isLocal(locals, source.at(step).text, step)) ? undefined : steps;
}

export interface Action {
  /** The name that it acts on: `app` in `app.use(…)`. */
  readonly subject: string | undefined;
  /** The dotted name that it starts with. */
  readonly callee: string | undefined;
}

/** What a statement acts on and what it calls, each as far as all of its steps agree. */
export function actionOf(source: Source, statement: Span): Action {
  const steps = stepsOf(source, statement);
  const shared = (read: (step: number) => string | undefined): string | undefined => {
    const values = new Set(steps.map((step) => (source.at(step).kind === NAME ? read(step) : undefined)));
    return values.size === 1 ? [...values][0] : undefined;
  };
  return {
    subject: shared((step) => (/^([.[]|[-+*]?=)$/.test(source.at(step + 1).text) ? source.at(step).text : undefined)),
    callee: shared((step) => dottedName(source, step)),
  };
}
