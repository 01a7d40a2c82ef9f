import { folderOf, isWithin } from '../../../base/paths.ts';
import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import { bodyOf, type Item } from '../syntax/items.ts';
import { lex, listsIn, spell, split, type Token } from '../syntax/tokens.ts';
import type { Context } from './context.ts';

// A list is a table if each of its members is tried by itself, so that more of them can only test more.

const GOES_THROUGH = /^( ?\. (iter|into_iter|copied|cloned|enumerate) \(\))*$/;
const CHECKS = /assert|panic|check|expect|unwrap|verify|test/;

const wordsIn = (tokens: readonly Token[]): string[] => listsIn(tokens).flatMap((list) => list.map(({ text }) => text));

/** Whether the body of a loop checks something, takes every turn, and changes no variable from around it. */
export function triesEach(body: readonly Token[], around: readonly Token[]): boolean {
  const mutable = (tokens: readonly Token[]): string[] => wordsIn(tokens).filter((_, at, all) => all[at - 1] === 'mut');
  const [words, own] = [wordsIn(body), mutable(body)];
  const isOuter = (name: string): boolean =>
    mutable(around).filter((each) => each === name).length > own.filter((each) => each === name).length;
  return (
    words.some((word) => CHECKS.test(word)) &&
    !words.some((word) => word === 'break' || word === 'return') &&
    ![...new Set(mutable(around))].some((name) => words.includes(name) && isOuter(name))
  );
}

/** Whether some code, beyond where it declares a name, only loops over it in that way. */
export function isOnlyTried(tokens: readonly Token[], name: string): boolean {
  const mentions = listsIn(tokens).flatMap((list) =>
    list.flatMap(({ text }, at) => {
      if (text !== name || /^(let|const|static|\.)$/.test(list[at - 1]?.text ?? '') || list[at + 1]?.text === ':')
        return [];
      const body = list.findIndex((each, later) => later > at && each.text === '{');
      const isLooped = list[at - 1]?.text === 'in' || (list[at - 1]?.text === '&' && list[at - 2]?.text === 'in');
      return (
        isLooped &&
        body !== -1 &&
        GOES_THROUGH.test(spell(list.slice(at + 1, body))) &&
        triesEach(list[body]?.inner ?? [], list)
      );
    }),
  );
  return mentions.length > 0 && mentions.every(Boolean);
}

export const asTable = (value: Meaning): Meaning =>
  value.kind === 'list' && value.label === '' ? meaning('rows', '', value.parts) : value;

const functionsIn = (items: readonly Item[], name: string): Item[] =>
  items.flatMap((item) =>
    item.kind === 'mod' ? functionsIn(item.members, name) : item.kind === 'fn' && item.name === name ? item : [],
  );

/** Whether a helper, in the unit's file or in a folder of tests around it, only tries each member of one of its arguments. */
export function triesArgument({ code, whereabouts }: Context, name: string, position: number): boolean {
  const { file, paths, read } = whereabouts;
  const defines = (text = ''): boolean => text.includes(`fn ${name}`);
  const home = /^(.*\/)?tests(?=\/)/.exec(file)?.[0] ?? folderOf(file);
  const near = (): string[] =>
    [...paths()]
      .filter((path) => path.endsWith('.rs') && isWithin(path, home) && /test/.test(path))
      .map((path) => read(path) ?? '');
  const helpers = (defines(code.text) ? [code.text] : near().filter(defines)).flatMap((text) =>
    functionsIn(bodyOf(lex(text).tokens).items, name),
  );
  return (
    helpers.length > 0 &&
    helpers.every(({ tokens }) => {
      const parameters = split(tokens.find(({ text }) => text === '(')?.inner ?? [], ',').filter(
        (each) => each[1]?.text === ':',
      );
      const parameter = parameters[position]?.[0]?.text;
      return !!parameter && !tokens.some(({ text }) => text === '->') && isOnlyTried(tokens, parameter);
    })
  );
}
