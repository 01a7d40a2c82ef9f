import { bodyOf, type Item } from '../syntax/items.ts';
import { isWord, listsIn, split, type Token, wordOf } from '../syntax/tokens.ts';

/** The arguments of a macro that make one test, as far as their form shows. */
export interface MadeTest {
  /** The test has that name if the macro is of the usual kind, and else it is not found in a report. */
  readonly title: string;
  readonly tokens: readonly Token[];
  /** What it would be cut out with, if the call has other tests. */
  readonly span?: { readonly start: number; readonly end: number };
  /** For `proptest!` and its like, the function as it is written. */
  readonly written?: Item;
}

/** Whether a macro takes a list of which each member starts with a name. */
function takesList(definition: Item | undefined): boolean {
  const [sign, group] = definition?.body?.inner?.[0]?.inner ?? [];
  return (
    sign?.text === '$' &&
    listsIn(group?.inner ?? [])
      .flat()
      .some(({ text }) => text === 'ident')
  );
}

/** `definition` is that of the macro, if the file has it. */
export function testsMadeBy(call: Item, definition: Item | undefined): MadeTest[] {
  const tokens = call.body?.inner ?? [];
  const { items } = bodyOf(tokens);
  if (items.length > 0 && items.every(({ kind, body }) => kind === 'fn' && body))
    return items.map((written) => ({
      title: written.name,
      tokens: tokens.filter(({ start }) => start >= written.start && start < written.end),
      span: written,
      written,
    }));
  const nameIn = (list: readonly Token[]): Token | undefined =>
    list[0]?.text === '#' ? nameIn(list.slice(2)) : list[0];
  const startsRow = (row: readonly Token[]): boolean => {
    const name = nameIn(row);
    return isWord(name) && /^(:|=>|=|\(|\{)$/.test(row[row.indexOf(name as Token) + 1]?.text ?? '');
  };
  const rows = [split(tokens, ';'), split(tokens, ',')].find((all) => all.length > 1 && all.every(startsRow));
  if (!rows && !(takesList(definition) && startsRow(tokens))) {
    const name = nameIn(tokens);
    return [{ title: isWord(name) ? wordOf(name) : `${call.name}!`, tokens }];
  }
  return (rows ?? [/^[,;]$/.test(tokens.at(-1)?.text ?? '') ? tokens.slice(0, -1) : tokens]).map((row) => {
    const last = row.at(-1) as Token;
    const span = { start: row[0]?.start as number, end: (tokens[tokens.indexOf(last) + 1] ?? last).end };
    return { title: wordOf(nameIn(row)), tokens: row, span };
  });
}
