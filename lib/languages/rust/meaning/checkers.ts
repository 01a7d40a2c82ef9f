import { groupBy, perObject } from '../../../base/collections.ts';
import { walk } from '../../../base/walk.ts';
import type { Meaning } from '../../../syntax/meaning.ts';
import type { FileCode } from '../../../syntax/outline.ts';
import { bodyOf, type Item, namesOf, testItemsAmong } from '../syntax/items.ts';
import { lex, listsIn } from '../syntax/tokens.ts';
import type { Context } from './context.ts';

const isHelper = ({ kind, tokens }: Item): boolean =>
  kind === 'macro_rules' || (kind === 'fn' && !tokens.some(({ text }) => text === '->'));

/** `isTests` is set for a list that is all test code. An assertion of the product is no check. */
function helpersAmong(items: readonly Item[], isTests: boolean): Item[] {
  const isOwn = testItemsAmong(items);
  return items.flatMap((item) => {
    if (item.kind === 'mod') return helpersAmong(item.members, isTests || isOwn(item));
    return isHelper(item) && (isTests || isOwn(item)) ? item : [];
  });
}

const itemsOf = perObject(({ text }: FileCode) => bodyOf(lex(text).tokens).items);

const calledBy = ({ body }: Item): string[] =>
  listsIn(body?.inner ?? []).flatMap((list) =>
    list.flatMap(({ text }, at) => {
      const next = list[at + 1]?.text;
      return next === '!' ? `${text}!` : next === '(' && list[at - 1]?.text !== '.' ? text : [];
    }),
  );

/** Whether a step calls a macro or a function of its file's test code that asserts, itself or through another. */
export function callsChecker({ code, whereabouts }: Context, { kind, parts: [callee] }: Meaning): boolean {
  if (kind !== 'call' || callee?.kind !== 'name') return false;
  const isTests = /(^|\/)tests?(\/|\.rs$)/.test(whereabouts.file);
  const helpers = groupBy(helpersAmong(itemsOf(code), isTests), (item) => namesOf(item)[0]);
  const reached = walk([callee.label], (name) => (helpers.get(name) ?? []).flatMap(calledBy));
  return [...reached.keys()].some((name) => !helpers.has(name) && /^(assert\w*|panic)!$/.test(name));
}
