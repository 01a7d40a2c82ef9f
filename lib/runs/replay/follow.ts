import { posix } from 'node:path';
import { memoize, pair, perObject } from '../../base/collections.ts';
import { extensionOf, folderOf, nameOf } from '../../base/paths.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { isOutlined, languageOf, testsOf } from '../../languages/languages.ts';
import { readOutline } from '../../languages/outlines.ts';
import { linkersOf } from '../../languages/test-files.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { NAME, spliced } from '../../syntax/splices.ts';
import { overlaid } from '../copy/overlay.ts';
import { outlinedText } from '../source-trees.ts';
import { testsIn, withTests } from './divisions.ts';
import { followNames } from './moved-names.ts';
import { hasInlineTests, type Sides } from './sides.ts';

const STRING_OR_NAME = new RegExp(String.raw`(["'])(?:\\.|(?!\1)[^\\\n])*\1|${NAME.source}`, 'gu');
const MEMBER = new RegExp(String.raw`\.${NAME.source}`, 'gu');
const MAX_COMPARED = 10_000;

const escaped = (text: string): string => text.replace(/[^\w]/g, '\\$&');
const stem = (path: string): string => path.replace(/\.\w+$/, '');

/** Where each deleted source file went. A file that is still there has not moved, whatever copy was made of it. */
function movesIn({ base, head, added, deleted }: Change): Map<string, string> {
  const [from, to] = [deleted.filter(languageOf), added.filter(languageOf)];
  const moves = pair(from, to, [(path) => base.files.get(path) ?? head.files.get(path)]);
  const linesOf = memoize((path: string) => new Set((readText(base, path) ?? readText(head, path))?.match(/\S.*\S/g)));
  const likeness = (a: string, b: string): number =>
    [...linesOf(a)].filter((line) => linesOf(b).has(line)).length / Math.max(linesOf(a).size, 1) +
    (stem(nameOf(a)) === stem(nameOf(b)) ? 0.5 : 0);
  for (const path of from.length * to.length > MAX_COMPARED ? [] : from.filter((each) => !moves.has(each))) {
    const [best] = to
      .filter((each) => likeness(path, each) >= 0.5)
      .sort((a, b) => likeness(path, b) - likeness(path, a));
    if (best) moves.set(path, best);
  }
  return moves;
}

/** Where each file of product code and tests went, in a language whose tests name nothing by the path of a file. */
export const movedHomes = perObject((sides: Sides): ReadonlyMap<string, string> => {
  const { change } = sides;
  const homes = change.deleted.filter((path) => hasInlineTests(sides, path) && testsOf(path).linker);
  return new Map(homes.length > 0 ? [...movesIn(change)].filter(([from]) => homes.includes(from)) : []);
});

/** Points a file's mentions of moved modules at their new places: by path, or as the head's tests spell them. */
async function followMoves(
  project: Project,
  sides: Sides,
  moves: ReadonlyMap<string, string>,
  file: string,
  text: string,
): Promise<string> {
  const { base, head } = sides.change;
  const [before, after] = [
    await runTimeImports(project, base, [file]),
    await runTimeImports(project, head, sides.tests),
  ];
  const spellings = new Map<string, string>();
  for (const { specifier, to } of before.edges(file)) {
    const target = moves.get(to);
    if (!target || sides.isSupport(to)) continue;
    const known = [file, ...sides.tests]
      .flatMap(after.edges)
      .find((edge) => edge.to === target && !/^\.\.?\//.test(edge.specifier));
    const path = posix.relative(`/${folderOf(file)}`, `/${target}`).replace(/^(?!\.\.\/)/, './');
    const ending = specifier.endsWith(extensionOf(to)) ? extensionOf(target) : /\.[a-z]{2,3}$/.exec(specifier)?.[0];
    const byPath = stem(path) + (stem(to).endsWith(nameOf(specifier)) ? '' : (ending ?? ''));
    const spelling = /^\.\.?(\/|$)/.test(specifier) ? byPath : known?.specifier;
    if (spelling) spellings.set(specifier, spelling);
  }
  if (spellings.size === 0) return text;
  const any = [...spellings.keys()]
    .sort((a, b) => b.length - a.length)
    .map(escaped)
    .join('|');
  const mention = new RegExp(String.raw`(?<=["'])(${any})(?=["']|(?<!/[^"']*)\.\w)|(?<=^\s*from )(${any})(?= )`, 'gm');
  return text.replace(mention, (specifier) => spellings.get(specifier) as string);
}

/**
 * Titles stay, since they are how the old tests are found. A name that the head still uses, as it may a built-in's,
 * changes only in a file that has taken up the new one, and there where it is called, imported or no longer a member.
 */
function followRenames(
  text: string,
  latest: string,
  titles: ReadonlySet<string | undefined>,
  renames: ReadonlyMap<string, string>,
): string {
  const stays = new Set(latest.match(STRING_OR_NAME));
  return text.replace(STRING_OR_NAME, (token: string, quote: string | undefined, at: number) => {
    if (quote) {
      const renamed = token.replace(NAME, (name) => renames.get(name) ?? name);
      const isPointer = /^.[\w$.]+.$/.test(token) && !titles.has(token.slice(1, -1));
      return isPointer && stays.has(renamed) && !stays.has(token) ? renamed : token;
    }
    const renamed = renames.get(token);
    if (!renamed || !stays.has(token)) return renamed ?? token;
    if (!stays.has(renamed)) return token;
    if (text[at - 1] === '.' && !latest.match(MEMBER)?.includes(`.${token}`)) return renamed;
    const line = text.slice(text.lastIndexOf('\n', at) + 1).split('\n', 1)[0] as string;
    if (latest.includes(line) && !latest.includes(line.replaceAll(token, renamed))) return token;
    return text[at + token.length] === '(' || /\b(import|require)\b|\buse \w+::/.test(line) ? renamed : token;
  });
}

/** A version is renamed only in the lines where the head's test has the new one. */
function followRelease(text: string, latest: string, renames: ReadonlyMap<string, string>): string {
  const [old, current] = [...renames].find(([name]) => /^\d/.test(name)) ?? [];
  if (!old || !current) return text;
  return text.replace(/.+/g, (line) =>
    latest.includes(line.replaceAll(old, current)) ? line.replaceAll(old, current) : line,
  );
}

/** Brings the old test code in `mix` in line with what the change moved and renamed in the product. */
export async function followed(
  project: Project,
  sides: Sides,
  mix: Snapshot,
  renames: ReadonlyMap<string, string>,
): Promise<Snapshot> {
  const { base, head } = sides.change;
  const moves = movesIn(sides.change);
  const edits = new Map<string, string | undefined>();
  for (const file of [...sides.tests, ...sides.harness.keys()].filter(
    (path) => (isOutlined(path) || hasInlineTests(sides, path)) && base.files.has(path),
  )) {
    const linker = (await linkersOf(project, mix))(file);
    const old = outlinedText(base, file);
    // Once joined, a test that is titled by an item of the product keeps its title when that item is renamed.
    const start = (linker && hasInlineTests(sides, file) && (await withTests(project, base, file, old))) || old;
    const moved = linker
      ? start
      : await followMoves(project, sides, moves, file, await followNames(project, sides, file));
    const titles = new Set((await readOutline(project, base, file))?.units.map(({ title }) => title));
    const latest = outlinedText(head, moves.get(file) ?? file);
    // The prose around an example may go on using a word that is no name any more.
    const latestTests = start === old ? latest : await testsIn(project, file, latest);
    const renamed =
      renames.size > 0 ? followRenames(followRelease(moved, latest, renames), latestTests, titles, renames) : moved;
    const home = movedHomes(sides).get(file) ?? file;
    const text = spliced(renamed, linker?.mendImports(home, renamed, latest) ?? []);
    if (text !== start || home !== file)
      edits.set(home, hasInlineTests(sides, file) ? await withTests(project, head, home, text) : text);
  }
  return edits.size > 0 ? overlaid(mix, edits) : mix;
}
