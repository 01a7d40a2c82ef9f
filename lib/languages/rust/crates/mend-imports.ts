import { groupBy } from '../../../base/collections.ts';
import type { Splice } from '../../../syntax/mutation.ts';
import { qualify } from '../../tree-sitter/facts.ts';
import { bodyOf, type Item, spellUse, usesIn } from '../syntax/items.ts';
import { headOf } from '../syntax/paths.ts';
import { isWord, lex, listsIn, type Token, wordOf } from '../syntax/tokens.ts';
import type { Names } from './names.ts';

type Leads = (path: readonly string[]) => boolean;

const placed = (items: readonly Item[], scope: string): { item: Item; scope: string }[] =>
  items.flatMap((item) => (item.kind === 'mod' ? placed(item.members, qualify(scope, item.name)) : { item, scope }));

function itemsByScope(text: string): Map<string, Item[]> {
  const groups = groupBy(placed(bodyOf(lex(text).tokens).items, ''), ({ scope }) => scope);
  return new Map([...groups].map(([scope, all]) => [scope, all.map(({ item }) => item)]));
}

/** The paths in some code that go through modules, each as far as its item. */
function pathsIn(items: readonly Item[]): Token[][] {
  return items
    .filter(({ kind }) => kind !== 'use')
    .flatMap(({ tokens }) => listsIn(tokens))
    .flatMap((list) =>
      list.flatMap((token, at) => {
        if (!isWord(token) || list[at - 1]?.text === '::') return [];
        const steps = [token];
        for (let next = at + 2; list[next - 1]?.text === '::' && isWord(list[next]); next += 2)
          steps.push(list[next] as Token);
        const head = headOf(steps.map(wordOf));
        return head > 0 && list[at + 2 * head + 2]?.text !== '{' && list[at + 2 * head + 2]?.text !== '*'
          ? [steps.slice(0, head + 1)]
          : [];
      }),
    );
}

/** The edits to one module. */
function mendings(text: string, old: readonly Item[], latest: readonly Item[], leads: Leads): Splice[] {
  const imported = latest.flatMap(usesIn).filter(({ name }) => name !== '*');
  const spelled = pathsIn(latest).map((steps) => ({ name: wordOf(steps.at(-1)), path: steps.map(wordOf) }));
  const later = [...imported, ...spelled].filter(({ path }) => leads(path));
  const heirOf = (name: string, path: readonly string[]) =>
    leads(path) ? undefined : later.find((each) => each.name === name);
  const words = new Set(old.flatMap(({ tokens }) => listsIn(tokens).flat().map(wordOf)));
  const taken = new Set(old.flatMap(usesIn).map(({ name }) => name));
  const lacking = imported.filter(
    ({ name, path }) => words.has(name) && !taken.has(name) && leads(path) && !leads([name]),
  );
  const statements = old
    .filter(({ kind }) => kind === 'use')
    .flatMap((item, at) => {
      const own = usesIn(item);
      const mended = [...own.map((use) => heirOf(use.name, use.path) ?? use), ...(at === 0 ? lacking : [])];
      const lead = text.slice(item.start, item.tokens[0]?.start);
      const put = mended.map((use) => lead + spellUse(use)).join(' ');
      return mended.every((use, index) => use === own[index]) ? [] : { start: item.start, end: item.end, put };
    });
  const paths = pathsIn(old).flatMap((steps) => {
    const heir = heirOf(wordOf(steps.at(-1)), steps.map(wordOf));
    return heir
      ? { start: steps[0]?.start as number, end: steps.at(-1)?.end as number, put: heir.path.join('::') }
      : [];
  });
  return [...statements, ...paths];
}

/**
 * Old test code cannot be built once what it names has moved, or the module around it has stopped importing that. So
 * each path that leads nowhere takes the later spelling.
 */
export function importMendings(names: Names, file: string, old: string, latest: string): Splice[] {
  const after = itemsByScope(latest);
  return [...itemsByScope(old)].flatMap(([scope, items]) => {
    const leads: Leads = (path) =>
      [path, path.with(-1, `${path.at(-1)}!`)].some((each) => names.resolve(file, scope, each)) ||
      names.isModule(file, scope, path);
    return mendings(old, items, after.get(scope) ?? [], leads);
  });
}
