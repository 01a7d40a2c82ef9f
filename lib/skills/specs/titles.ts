import { groupBy } from '../../base/collections.ts';
import { oneLine } from '../../base/output/words.ts';
import { folderOf, nameOf } from '../../base/paths.ts';

/** The titles that a spec could take, from the plainest to the most exact. */
export type TitleChoices = readonly string[];

const SAYS_NOTHING = /^(index|_*(tests?|specs?)_*)$/i;

const keyOf = (title: string): string => oneLine(title).toLowerCase();

/** The suite that holds all of a file's tests, or else its name; then that with more and more of its path. */
export function titlesForTests(file: string, tests: readonly { readonly titles: readonly string[] }[]): TitleChoices {
  const outermost = new Set(tests.map(({ titles }) => (titles.length > 1 ? titles[0] : undefined)));
  const stem = nameOf(file).replace(/([._-](test|spec))?\.\w+$|^test[_-]/g, '');
  const steps = [...folderOf(file).split('/'), stem].filter((step) => step && !SAYS_NOTHING.test(step));
  const name = steps.at(-1) ?? stem;
  const plain = (outermost.size === 1 && [...outermost][0]) || name || nameOf(file);
  const tails = steps.map((_, at) => steps.slice(-at - 1).join('/'));
  const exact = tails.map((tail) => (keyOf(name).startsWith(keyOf(plain)) ? tail : `${plain} (${tail})`));
  return [plain, ...exact, `${plain} (${file})`];
}

/** Each spec's plainest title that no other has. Namesakes all move on, so that none passes for the general one. */
export function distinctTitles(choices: readonly TitleChoices[], taken: readonly string[]): string[] {
  const used = new Set(taken.map(keyOf));
  const left = choices.map((titles) => [...titles]);
  for (let hasMoved = true; hasMoved; ) {
    const clashing = [...groupBy(left, ([title = '']) => keyOf(title))]
      .flatMap(([key, group]) => (group.length > 1 || used.has(key) ? group : []))
      .filter((titles) => titles.length > 1);
    for (const titles of clashing) titles.shift();
    hasMoved = clashing.length > 0;
  }
  return left.map(([title = '']) => {
    let free = title;
    for (let number = 2; used.has(keyOf(free)); number++) free = `${title} ${number}`;
    used.add(keyOf(free));
    return free;
  });
}
