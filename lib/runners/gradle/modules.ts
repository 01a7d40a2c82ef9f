import { groupBy, memoize } from '../../base/collections.ts';
import { compileGlob } from '../../base/glob.ts';
import { folderOf, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Search } from '../runner.ts';
import { anyOf, below, type Matcher } from '../shared/discovery/start.ts';
import { isResource, type Module } from '../shared/java/builds.ts';
import { testClasses } from '../shared/java/search.ts';
import { BUILD, buildOf, SETTINGS } from './root.ts';
import { givenTo, stringsIn, type TestBlock, testBlocksIn, withoutComments } from './scripts.ts';

export interface GradleModule extends Module {
  /** What configures its tests: in its own script, and then in those that serve every module. */
  readonly blocks: readonly TestBlock[];
  readonly shared: readonly TestBlock[];
  /** The task that runs the classes in a folder of sources. */
  taskOf(sources: string | undefined): string;
}

const SOURCE_SET = /^src\/(test|\w+Test)\/java(?=\/)/;
const TEST_SOURCES = /\btest\b["')\]\s]*[.{]\s*(?:[^{}]*\b)?java\s*[.{]\s*(?:setS|s)rcDirs?\b(.*)/g;
const FOR_ALL = /^(subprojects|allprojects)$/;

const patternsOf = (blocks: readonly TestBlock[], method: string): string[] =>
  givenTo(blocks, method)
    .flatMap(stringsIn)
    .filter((each) => !each.includes('$'));

function chooser(blocks: readonly TestBlock[]): Matcher {
  if (givenTo(blocks, 'enabled|isEnabled').some((given) => /^=\s*false\b/.test(given))) return () => false;
  const byPath = (glob: string): Matcher => {
    const matches = compileGlob(glob.replace(/\/$/, '/**'));
    return (path) => matches(path.replace(/\.java$/, '.class'));
  };
  const byName = (pattern: string): Matcher => {
    const matches = compileGlob(pattern.replace(/\.\*$/, '{,.*}'));
    return (path) => [path, nameOf(path)].some((each) => matches(each.replace(/\.java$/, '').replaceAll('/', '.')));
  };
  const includes = patternsOf(blocks, 'include').map(byPath);
  const excludes = anyOf([
    ...patternsOf(blocks, 'exclude').map(byPath),
    ...patternsOf(blocks, 'excludeTestsMatching').map(byName),
  ]);
  return (path) => (includes.length === 0 || anyOf(includes)(path)) && !excludes(path);
}

export const modulesIn = perSnapshot(async (_: Project, snapshot: Snapshot): Promise<GradleModule[]> => {
  const scripts = [...snapshot.files.keys()].filter((path) => /\.gradle(\.kts)?$/.test(path) && !isResource(path));
  const textOf = memoize((path: string) => withoutComments(readText(snapshot, path) ?? ''));
  const isLogic = (path: string): boolean => /(^|\/)(buildSrc|build-logic)\//.test(path);
  const isBuild = (path: string): boolean => BUILD.includes(nameOf(path));
  const starts = scripts.filter((path) => (isBuild(path) || SETTINGS.includes(nameOf(path))) && !isLogic(path));

  return [...groupBy(starts, (path) => buildOf(snapshot, path))].flatMap(([root, own]) => {
    const settings = SETTINGS.map((name) => textOf(joinPath(root, name))).join('\n');
    const included = [...settings.matchAll(/\binclude\b\s*(\([^()]*\)|(?:.*,\s*\n)*.*)/g)]
      .flatMap(([, list = '']) => stringsIn(list))
      .map((path) => joinPath(root, ...path.split(':')));
    // A script may work out its modules, or give them other names.
    const isComputed = /\b(projectDir|buildFileName|each|forEach|for|includeFlat|apply)\b|\$|\)\s*\.\s*name\b/.test(
      settings,
    );
    const folders = [...new Set([root, ...own.map(folderOf), ...included])];
    const common = scripts.filter(
      (path) => isWithin(path, root) && (isLogic(path) || !(isBuild(path) || SETTINGS.includes(nameOf(path)))),
    );
    const rootScript = BUILD.map((name) => textOf(joinPath(root, name))).join('\n');
    const forAll = testBlocksIn(rootScript).filter(({ around }) => FOR_ALL.test(around[0] ?? ''));

    return folders.map((folder): GradleModule => {
      const script = BUILD.map((name) => textOf(joinPath(folder, name))).join('\n');
      const inherited = forAll.filter(({ around }) => folder !== root || around[0] === 'allprojects');
      const blocks = [
        ...inherited,
        ...testBlocksIn(script).filter(({ around }) => around.length === 0 || around[0] === 'tasks'),
      ];
      const naming = [script, rootScript, ...common.map(textOf)].join('\n');
      const references = (
        naming.match(/\bproject\s*\([^)]*\)|\bprojects\.[\w.]+|\b(rootProject|parent)\b(?!\s*\.)/g) ?? []
      ).join(' ');
      const squashed = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
      const isNeeded = (other: string): boolean =>
        isComputed ||
        /\$|\(\s*\w+\s*\)/.test(references) ||
        (other === root
          ? /["']:["']|rootProject|parent/.test(references)
          : squashed(references).includes(squashed(nameOf(other))));
      const written = [...script.matchAll(TEST_SOURCES)]
        .flatMap(([, list = '']) => stringsIn(list))
        .map((path) => joinPath(folder, path));
      const taskOf = (sources: string | undefined): string =>
        SOURCE_SET.exec(`${below(folder, sources ?? '')}/`)?.[1] ?? 'test';
      const [chooses, isBuilt] = [
        chooser(blocks),
        folder === root || isComputed || included.some((each) => isWithin(each, folder)),
      ];
      return {
        folder,
        root,
        blocks,
        shared: common.flatMap((path) => testBlocksIn(textOf(path))),
        needs: folders.filter((other) => other !== folder && isNeeded(other)),
        taskOf,
        sourcesOf(path) {
          const [usual] = SOURCE_SET.exec(below(folder, path)) ?? [];
          return usual ? joinPath(folder, usual) : written.find((sources) => isWithin(path, sources));
        },
        runs: (sources, path) => isBuilt && taskOf(sources) === 'test' && chooses(path),
      };
    });
  });
});

export const search: Search = async (project, snapshot, { paths }) =>
  testClasses(project, snapshot, paths, await modulesIn(project, snapshot), 'gradle');
