import { groupBy } from '../../base/collections.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { readOutline, readOutlines } from '../../languages/outlines.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Splice } from '../../syntax/mutation.ts';
import type { Unit } from '../../syntax/outline.ts';
import { NAME, spliced, withoutName } from '../../syntax/splices.ts';
import { outlinedText } from '../source-trees.ts';
import type { Sides } from './sides.ts';

// A name may move from one file of the product to another. The old tests then take the head's import of it.

interface Moves {
  /** The specifiers by which the test file names modules at the head. */
  readonly specifiers: readonly string[];
  /** Whether the product had a name where one specifier led, and has it there no more. */
  hasLeft(name: string, from: string, to: string): boolean;
  /** Whether the module of an old specifier still declares a name. */
  keeps(name: string, from: string): boolean;
}

async function movesFor(project: Project, { change, isSupport }: Sides, file: string): Promise<Moves> {
  const { base, head } = change;
  const [before, after] = [await runTimeImports(project, base, [file]), await runTimeImports(project, head, [file])];
  const old = before.edges(file).filter(({ to }) => base.files.has(to) && !isSupport(to));
  const edited = old.flatMap(({ to }) => (head.files.has(to) && change.paths.has(to) ? to : []));
  const [outlines, homes] = [await readOutlines(project, head, edited), await runTimeImports(project, head, edited)];
  const homesOf = (from: string): string[] => old.flatMap(({ specifier, to }) => (specifier === from ? to : []));
  const mentions = (snapshot: Snapshot, path: string, name: string): boolean =>
    /^(\*|default|)$/.test(name) ? snapshot.files.has(path) : !!readText(snapshot, path)?.match(NAME)?.includes(name);
  const declares = (path: string, name: string): boolean =>
    !!outlines
      .get(path)
      ?.units.some((unit) => unit.role !== 'import' && [unit.declares, unit.exports].flat().includes(name));
  /** Its old file may go on using it, by way of the new one. */
  const isBorrowed = (path: string, name: string, to: string): boolean =>
    /^(?!default$)\w/.test(name) &&
    edited.includes(path) &&
    !declares(path, name) &&
    after.edges(file).some((edge) => edge.specifier === to && homes.edges(path).some((each) => each.to === edge.to));
  return {
    specifiers: after.edges(file).map(({ specifier }) => specifier),
    hasLeft(name, from, to) {
      const had = homesOf(from).filter((path) => mentions(base, path, name));
      return had.length > 0 && had.every((path) => !mentions(head, path, name) || isBorrowed(path, name, to));
    },
    keeps: (name, from) => homesOf(from).some((path) => declares(path, name)),
  };
}

const aliasOf = (unit: Unit): string => unit.declares?.[0] as string;

function atTop(moves: Moves, text: string, old: readonly Unit[], latest: string, now: readonly Unit[]): Splice[] {
  const heirOf = (unit: Unit): Unit | undefined => {
    const { specifier = '', name = '' } = unit.modules?.[0] ?? {};
    const heir = now.find((each) => aliasOf(each) === aliasOf(unit) && each.modules?.[0]?.specifier !== specifier);
    return heir && moves.hasLeft(name, specifier, heir.modules?.[0]?.specifier ?? '') ? heir : undefined;
  };
  const alone = (heir: Unit): string =>
    now
      .filter((each) => each !== heir && each.start === heir.start)
      .map(aliasOf)
      .reduce(withoutName, latest.slice(heir.start, heir.end));
  return [...groupBy(old, ({ start }) => start).values()].flatMap((units): Splice[] => {
    const [{ start = 0, end = 0 }, moved] = [units[0] as Unit, units.filter(heirOf)];
    if (moved.length === 0) return [];
    const rest = moved.length < units.length ? [moved.map(aliasOf).reduce(withoutName, text.slice(start, end))] : [];
    const indent = /[ \t]*$/.exec(text.slice(0, start).split('\n').at(-1) ?? '')?.[0];
    return [{ start, end, put: [...rest, ...moved.map((unit) => alone(heirOf(unit) as Unit))].join(`\n${indent}`) }];
  });
}

/** An import inside a function is no unit, so it is known by its line, which the head has with another module. */
function inFunctions(moves: Moves, text: string, latest: string): string {
  const standing = new Set(latest.split('\n').map((line) => line.trim()));
  return text.replace(
    /^[ \t]+(?:from ([\w.]+) import .*|.*\b(?:require|import)\(["']([^"'\n]+)["']\).*)$/gm,
    (line, dotted, quoted) => {
      const from: string = dotted ?? quoted;
      const names = line.replace(from, '').match(NAME) ?? [];
      if (standing.has(line.trim()) || names.some((name) => moves.keeps(name, from))) return line;
      const to = moves.specifiers.find(
        (each) =>
          standing.has(line.replace(from, () => each).trim()) && names.some((name) => moves.hasLeft(name, from, each)),
      );
      return to ? line.replace(from, () => to) : line;
    },
  );
}

/** A test file of the base, with the head's import of each name that has moved. Test code stays as it was. */
export async function followNames(project: Project, sides: Sides, file: string): Promise<string> {
  const { base, head } = sides.change;
  const [text, latest] = [outlinedText(base, file), outlinedText(head, file)];
  const importsIn = async (snapshot: Snapshot): Promise<Unit[]> =>
    (await readOutline(project, snapshot, file))?.units.filter(
      (unit) => unit.role === 'import' && unit.declares && unit.start !== undefined,
    ) ?? [];
  const moves = await movesFor(project, sides, file);
  return inFunctions(
    moves,
    spliced(text, atTop(moves, text, await importsIn(base), latest, await importsIn(head))),
    latest,
  );
}
