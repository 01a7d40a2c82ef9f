import { append } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { count } from '../../base/output/words.ts';
import { nameOf } from '../../base/paths.ts';
import { languageOf, testsOf } from '../../languages/languages.ts';
import { isNamedAsTest, isTestCode } from '../../languages/test-files.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { filesUnder, readEach, readText, type Snapshot } from '../../repo/snapshot.ts';
import { type Place, placesOf } from '../../runs/functions/places.ts';
import { readTables } from '../../runs/functions/tables.ts';

/** The part of a file that a change is about. */
export interface Spot {
  /** For each line, the innermost function around it, then those around that. Empty for a line at the top level. */
  readonly nests: readonly (readonly Place[])[];
  /** The text of those lines, and the first of each function, which may be all that names it. */
  readonly text: string;
}

/** A changed file that is not here is meant as a whole. */
export type Focus = ReadonlyMap<string, Spot>;

const MAX_SOURCE_BYTES = 500_000;
/** A change to more files than this is no longer about particular lines. */
const MAX_FILES = 40;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$#][\p{L}\p{N}_$]*)*$/u;

/** Any other word that names nothing may be a file that is yet to be written. */
const PLAINLY_A_NAME = /^\w*(?:[a-z][A-Z]|[a-z]_[a-z])\w*$|\(\)$/;

const isSource = (path: string): boolean => !!testsOf(path).functions && !isNamedAsTest(path) && !isTestCode(path);
const span = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** The tables of all the project's files share one shelf, which is slow to open for one of them. */
async function placesIn(project: Project, snapshot: Snapshot, file: string): Promise<Place[]> {
  const [shelf, key] = [project.cache.shelf<Place[]>('function-places'), `${file} ${snapshot.files.get(file)}`];
  if (!shelf.get(key)) {
    const table = (await readTables(project, snapshot, [file])).get(file);
    shelf.set(key, table ? placesOf(table) : []);
  }
  return shelf.get(key) ?? [];
}

async function spotAt(project: Project, snapshot: Snapshot, file: string, lines: readonly number[]): Promise<Spot> {
  const [places, text] = [await placesIn(project, snapshot, file), (readText(snapshot, file) ?? '').split('\n')];
  const nests = lines.map((line) =>
    places.filter(({ lines: [first, last] }) => first <= line && line <= last).reverse(),
  );
  return {
    nests: [...new Map(nests.map((nest) => [nest[0]?.key, nest])).values()],
    text: [...new Set([...lines, ...nests.flatMap(([place]) => place?.lines[0] ?? [])])]
      .map((line) => text[line - 1])
      .join('\n'),
  };
}

/** The lines that a change wrote, and those that it took away, each in the version that has them. */
export async function focusOfChange(project: Project, { base, head, paths }: Change): Promise<Focus> {
  const files = [...paths].filter((path) => isSource(path) && base.files.has(path) && head.files.has(path));
  const focus = new Map<string, Spot>();
  if (files.length === 0 || files.length > MAX_FILES) return focus;
  const { changedLines } = await project.schemas.patch();
  for (const file of files) {
    const [old = '', now = ''] = [readText(base, file), readText(head, file)];
    const before = await spotAt(project, base, file, changedLines(now, old));
    const after = await spotAt(project, head, file, changedLines(old, now));
    const nests = new Map([...before.nests, ...after.nests].map((nest) => [nest[0]?.key, nest]));
    focus.set(file, { nests: [...nests.values()], text: `${before.text}\n${after.text}` });
  }
  return focus;
}

/** A class stands for its methods, and a method may be named without its class. */
async function linesNamed(project: Project, snapshot: Snapshot, file: string, name: string): Promise<number[]> {
  const fits = (own: string): boolean => own === name || own.endsWith(`.${name}`) || own.startsWith(`${name}.`);
  return (await placesIn(project, snapshot, file)).flatMap((place) => (fits(place.name) ? span(...place.lines) : []));
}

function filesSaying(snapshot: Snapshot, name: string): string[] {
  const words = name.split('.');
  const sources = [...snapshot.files.keys()].filter(isSource).sort();
  const found: string[] = [];
  for (const [path, bytes] of readEach(snapshot, sources, MAX_SOURCE_BYTES))
    if (words.every((word) => bytes?.includes(word))) found.push(path);
  return found;
}

function linesTyped(snapshot: Snapshot, file: string, first: number, last: number): number[] {
  const length = (readText(snapshot, file) ?? '').split('\n').length;
  if (first < 1 || first > length || last < first)
    throw new TrothError(
      `${file} has ${count(length, 'line')}, so ${first === last ? first : `${first}-${last}`} names none`,
    );
  return span(first, Math.min(last, length));
}

/** Reads what a person typed: a path, `FILE:LINE`, `FILE:FIRST-LAST`, `FILE:NAME`, or the name of a function or class. */
export async function focusOfWords(
  project: Project,
  snapshot: Snapshot,
  words: readonly string[],
): Promise<{ paths: string[]; focus: Focus }> {
  const [wholes, lines] = [[] as string[], new Map<string, number[]>()];
  const add = (file: string, numbers: readonly number[]): void => {
    for (const number of numbers) append(lines, file, number);
  };
  for (const word of words) {
    const [, file = '', rest = ''] = /^(.+?)(?:::?|#)([^/]+)$/.exec(word) ?? [];
    // An editor's `FILE:LINE:COLUMN` and a code host's `FILE#L3-L9` say the same.
    const [, first, last = first] = /^L?(\d+)(?:-L?(\d+)|:\d+)?:?$/.exec(rest) ?? [];
    const name = nameOf(word).replace(/\(\)$/, '');
    if (snapshot.files.has(word)) wholes.push(word);
    else if (snapshot.files.has(file) && first) add(file, linesTyped(snapshot, file, Number(first), Number(last)));
    else if (snapshot.files.has(file)) {
      const found = await linesNamed(project, snapshot, file, rest.replace('::', '.'));
      if (found.length === 0) throw new TrothError(`${file} has no function or class named ${rest}`);
      add(file, found);
    } else if (first) wholes.push(file);
    else {
      const isName = NAME.test(name) && !languageOf(name) && filesUnder(snapshot, word).length === 0;
      const found = new Map<string, number[]>();
      for (const path of isName ? filesSaying(snapshot, name) : [])
        found.set(path, await linesNamed(project, snapshot, path, name));
      for (const [path, numbers] of found) add(path, numbers);
      if ([...found.values()].flat().length > 0) continue;
      if (isName && PLAINLY_A_NAME.test(word)) throw new TrothError(`no file, function or class is named ${word}`);
      wholes.push(word);
    }
  }
  const focus = new Map<string, Spot>();
  for (const [file, numbers] of lines)
    if (!wholes.includes(file)) focus.set(file, await spotAt(project, snapshot, file, numbers));
  return { paths: [...wholes, ...focus.keys()], focus };
}

/** The functions that a focus is on, by name. */
export function namesIn(spots: Iterable<Spot>): string[] {
  return [...new Set([...spots].flatMap(({ nests }) => nests.flatMap((nest) => nest[0]?.name || [])))];
}
