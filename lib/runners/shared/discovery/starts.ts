import { groupBy } from '../../../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../../base/paths.ts';
import { derive, deriveLazily } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Runner } from '../../runner.ts';
import { isManifest, RUNNERS } from '../../runners.ts';
import { isAside } from './places.ts';
import { type Scripts, scriptStarts } from './scripts.ts';

export interface KnownStart {
  readonly runner: Runner;
  readonly folder: string;
  readonly args: readonly string[];
  /** The project's main test command leads to it. */
  readonly isMain: boolean;
  /** What it is given is not known, so it may run more than it seems to. */
  readonly isGuess: boolean;
}

const ANY_CONFIG = new RegExp(RUNNERS.map(({ configFiles }) => configFiles.source).join('|'));
const SCRIPT_FILE = /^(package\.json|deno\.jsonc?)$/;

function readScripts(project: Project, snapshot: Snapshot, files: string[]): Promise<ReadonlyMap<string, Scripts>> {
  return deriveLazily<Scripts>(project.cache, snapshot, 'scripts', files, async () => {
    const parse = await (await project.schemas['config-file']()).readerFor('.json');
    return (text) => {
      const read = parse(text);
      const { scripts, tasks } = ((read.ok && read.value.data) || {}) as Record<string, object | undefined>;
      const all = Object.entries({ ...tasks, ...scripts }) as [string, { command?: unknown } | null][];
      return Object.fromEntries(all.map(([name, script]) => [name, String(script?.command ?? script)]));
    };
  });
}

const signsIn = (text: string): string[] => RUNNERS.filter(({ sign }) => sign?.test(text)).map(({ name }) => name);

/** Whether two runners compete for the same files, so that a package's choice of one speaks against the other. */
export const areRivals = (one: Runner, other: Runner): boolean => one === other || !!(one.command && other.command);

/** Every way in which the project starts a runner: by a script, or with no arguments where a folder is set up for it. */
export async function startsIn(project: Project, snapshot: Snapshot, paths: readonly string[]): Promise<KnownStart[]> {
  const setUp = paths.filter((path) => {
    const name = nameOf(path);
    return isManifest(name) || ANY_CONFIG.test(name);
  });
  const manifests = setUp.filter((path) => isManifest(nameOf(path)));
  const signs = derive(project.cache, snapshot, 'runner-signs', manifests, signsIn);
  const scripts = await readScripts(
    project,
    snapshot,
    setUp.filter((path) => SCRIPT_FILE.test(nameOf(path))),
  );
  const starts: KnownStart[] = [];
  /** The runners of each folder whose test command does not go on to the packages below it. */
  const closed = new Map<string, Runner[]>();
  for (const [folder, files] of [...groupBy(setUp, folderOf)].sort(([a], [b]) => a.length - b.length)) {
    const own: Scripts = Object.assign({}, ...files.map((file) => scripts.get(file)));
    const { found, delegates } = scriptStarts(folder, own);
    const byName = signsIn(files.map(nameOf).join('\n'));
    const isDeclared = (runner: Runner): boolean =>
      byName.includes(runner.name) || (!runner.command && files.some((file) => signs.get(file)?.includes(runner.name)));
    const isInstalled = (runner: Runner): boolean =>
      found.length === 0 && files.some((file) => signs.get(file)?.includes(runner.name));
    const chosen = found.filter(({ isMain }) => isMain).map(({ runner }) => runner);
    const bare = RUNNERS.filter((runner) => isDeclared(runner) || isInstalled(runner))
      .filter((runner) => runner.packageOf(snapshot, joinPath(folder, '_')) === folder)
      .map((runner) => ({
        runner,
        folder,
        args: [],
        isMain: !runner.unobserved && !chosen.some((other) => areRivals(runner, other)),
        isGuess: !isDeclared(runner),
      }));
    const above = folder === '' ? [] : foldersAbove(folder).flatMap((each) => closed.get(each) ?? []);
    // Where no script is named `test`, the others are the nearest thing to a main command.
    const stands = (start: KnownStart): boolean => start.isMain || (!own.test && !start.runner.unobserved);
    const here = [...found, ...bare].map((start) => ({
      ...start,
      isMain: stands(start) && !isAside(`${folder}/`) && !above.some((other) => areRivals(start.runner, other)),
    }));
    starts.push(...here);
    if (!delegates)
      closed.set(
        folder,
        here.filter(({ isMain, isGuess }) => isMain && !isGuess).map(({ runner }) => runner),
      );
  }
  return starts;
}
