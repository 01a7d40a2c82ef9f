import { memoize } from '../../../base/collections.ts';
import { cleanPath, folderOf, joinPath } from '../../../base/paths.ts';
import { isInternal } from '../../../languages/contract.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Entry } from '../../config/entries.ts';
import { matcherOf } from '../../config/filters.ts';
import { readConfig } from '../../config/read.ts';
import type { Runner } from '../../runner.ts';
import { isScript } from '../javascript/runners.ts';

/** One way in which a project starts a runner. Its paths are project paths. */
export interface Start {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly folder: string;
  /** What a script puts after the runner's name. */
  readonly args: readonly string[];
  /** The settings in a config file and the scripts that it imports, and none if it is missing or unreadable. */
  read(file: string | undefined): Promise<readonly Entry[]>;
}

/** A start as its runner's finder is shown it. */
export function startOf(
  project: Project,
  snapshot: Snapshot,
  { runner, folder, args }: Pick<Start, 'folder' | 'args'> & { readonly runner: Runner },
): Start {
  const entriesOf = async (file: string): Promise<readonly Entry[]> => {
    const entries = await readConfig(project, snapshot, runner, file);
    return 'problem' in entries ? [] : entries;
  };
  async function read(file: string | undefined): Promise<readonly Entry[]> {
    if (!file || !snapshot.files.has(file)) return [];
    const own = await entriesOf(file);
    if (!isScript(file)) return own;
    const { builtin } = await import('../../../graph/builtin.ts');
    const imports = (await builtin.extract(project, snapshot, [file])).get(file)?.imports ?? [];
    const bases = await Promise.all(imports.flatMap(({ to }) => (isInternal(to) && isScript(to) ? entriesOf(to) : [])));
    const isNew = ({ name, section, project }: Entry): boolean =>
      project === undefined && !own.some((each) => each.name === name && each.section === section);
    // The config may take only some of them, so they count as computed.
    return [...own, ...bases.flat().flatMap((entry) => (isNew(entry) ? { ...entry, isPartial: true } : []))];
  }
  return { project, snapshot, folder, args, read };
}

export type Matcher = (path: string) => boolean;

/** Tells which files a start of a runner takes for tests. */
export type Finder = (start: Start) => Matcher | Promise<Matcher>;

export interface Arguments {
  readonly paths: readonly string[];
  has(...flags: string[]): boolean;
  values(...flags: string[]): string[];
}

/** `valued` names, with spaces between them, the flags that take the next word. */
export function parseArguments(args: readonly string[], valued: string): Arguments {
  const takesValue = new Set(valued.split(/\s+/));
  const flags: [name: string, value: string][] = [];
  const paths: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    const [, name, value] = /^(-[^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (name) flags.push([name, value ?? (takesValue.has(name) ? (args[++index] ?? '') : '')]);
    else if (!/^(true|false|[\d.]+%?)$/.test(word) || word === '.') paths.push(word);
  }
  const values = (...names: string[]): string[] =>
    flags.flatMap(([name, value]) => (names.includes(name) ? value : []));
  return { paths, values, has: (...names) => values(...names).length > 0 };
}

/** A path or glob of a config or a script, as one from the project's root. */
export const from = (base: string, path: string): string =>
  joinPath(base, cleanPath(path.replace(/^(<rootDir>)?\/|^<rootDir>$/, '')));

export const below = (base: string, path: string): string => (base ? path.slice(base.length + 1) : path);

/** The first of these files that exists. */
export function firstFile({ snapshot }: Start, folder: string, names: readonly string[]): string | undefined {
  return names.map((name) => from(folder, name)).find((path) => snapshot.files.has(path));
}

export const anyOf =
  (matchers: readonly Matcher[]): Matcher =>
  (path) =>
    matchers.some((matches) => matches(path));

/** `[jt]s` as `{j,t}s`, which leaves plain text at the end of a glob, by which most files are quickly turned down. */
const spelledOut = (glob: string): string => glob.replace(/\[(\w)(\w)\]/g, '{$1,$2}');

/** Files that match a glob, and none that starts with `!`. */
export function globs(base: string, list: readonly string[]): Matcher {
  const isNegated = (glob: string): boolean => /^!(?!\()/.test(glob);
  // `!(a)` is read as `*`, which errs towards guarding.
  const compile = (glob: string): Matcher => matcherOf(from(base, spelledOut(glob.replace(/!\([^()]*\)\*?/g, '*'))));
  const taken = anyOf(list.filter((glob) => !isNegated(glob)).map(compile));
  const left = anyOf(list.filter(isNegated).map((glob) => compile(glob.slice(1))));
  return (path) => taken(path) && !left(path);
}

/** Files that match a glob, or lie in a folder that does. */
export function trees(base: string, list: readonly string[]): Matcher {
  if (list.length === 0) return () => false;
  const matches = globs(base, list);
  const isInside = memoize(
    (folder: string): boolean => matches(folder) || (folder !== '' && isInside(folderOf(folder))),
  );
  return (path) => isInside(folderOf(path)) || matches(path);
}

/** Files that a command names itself, and those that `isTest` takes in the folders that it names. */
export function named(base: string, list: readonly string[], isTest: Matcher): Matcher {
  const [isNamed, isInside] = [globs(base, list), trees(base, list)];
  return (path) => isNamed(path) || (isTest(path) && isInside(path));
}

/** Files whose path holds one of a command's filters, or every file if there are none. The shell expands a glob first. */
export function filters(base: string, list: readonly string[]): Matcher {
  const isInside = trees(base, list);
  return (path) => list.length === 0 || isInside(path) || list.some((text) => below(base, path).includes(text));
}

/** Runners match regular expressions against absolute paths, so the path gets a leading slash. */
export function regexes(base: string, list: readonly string[]): Matcher {
  const root = base ? `^/${base.replace(/[^\w/]/g, '\\$&')}` : '^';
  const compiled = list.flatMap((source) => {
    try {
      return new RegExp(source.replace('<rootDir>', () => root));
    } catch {
      // The runner will say what is wrong with it.
      return [];
    }
  });
  return (path) => compiled.some((pattern) => pattern.test(`/${path}`));
}

/** The texts of a setting. `defaults` stand in if it is not set, and are added if part of it is computed. */
export function setting(entries: readonly Entry[], name: string, defaults: readonly string[] = []): string[] {
  const own = entries.filter((entry) => entry.name === name);
  const values = own.flatMap((entry) => entry.values);
  return own.length === 0 || own.some(({ isPartial }) => isPartial) ? [...values, ...defaults] : values;
}

export const orElse = (list: readonly string[], defaults: readonly string[]): readonly string[] =>
  list.length > 0 ? list : defaults;
