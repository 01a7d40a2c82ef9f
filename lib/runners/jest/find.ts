import { folderOf, nameOf } from '../../base/paths.ts';
import { type Entry, PROJECT } from '../config/entries.ts';
import {
  anyOf,
  type Finder,
  firstFile,
  from,
  globs,
  type Matcher,
  orElse,
  parseArguments,
  regexes,
  setting,
  trees,
} from '../shared/discovery/start.ts';
import { isScript, withExtensions } from '../shared/javascript/runners.ts';

const VALUED = `-c --config --rootDir --roots --testMatch --testRegex --testPathIgnorePatterns --testPathPattern
  --testPathPatterns -t --testNamePattern --env --testEnvironment -w --maxWorkers --reporters --coverageReporters
  --coverageDirectory --collectCoverageFrom --outputFile --selectProjects --ignoreProjects --projects --shard --preset
  --setupFiles --setupFilesAfterEnv --testRunner --coverageProvider --cacheDirectory --changedSince`;
const CONFIGS = [...withExtensions('jest.config'), 'package.json'];
const TEST_MATCH = ['**/__tests__/**/*.?([mc])[jt]s?(x)', '**/?(*.)+(spec|test).?([mc])[jt]s?(x)'];

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, VALUED);
  const read = async (file: string | undefined): Promise<Entry[]> => {
    const sections = nameOf(file ?? '') === 'package.json' ? /^(jest|projects)$/ : /^(|projects)$/;
    return (await start.read(file)).filter(({ section }) => sections.test(section));
  };

  /** A project that is written out in the config takes a plain `rootDir` from the folder in which jest starts. */
  function ofProject(home: string, entries: readonly Entry[], isInline = false): Matcher {
    const given = (name: string, defaults?: readonly string[]): readonly string[] =>
      orElse(args.values(`--${name}`), setting(entries, name, defaults));
    const [folder = '<rootDir>'] = given('rootDir');
    const root = from(isInline && !folder.startsWith('<rootDir>') ? start.folder : home, folder);
    const patterns = [
      ...given('testRegex'),
      ...entries.flatMap((each) => (each.name === 'testRegex' && each.regexes) || []),
    ];
    const isMatch = patterns.length > 0 ? regexes(root, patterns) : globs(root, given('testMatch', TEST_MATCH));
    const isInside = trees(root, given('roots', ['']));
    const isIgnored = regexes(root, [...given('testPathIgnorePatterns'), ...given('modulePathIgnorePatterns')]);
    return (path) => isMatch(path) && isInside(path) && !isIgnored(path);
  }

  const file = firstFile(start, start.folder, [...args.values('-c', '--config'), ...CONFIGS]);
  const home = file ? folderOf(file) : start.folder;
  const entries = await read(file);
  const projects = entries.filter(({ name }) => name === PROJECT);
  const isListed = globs(home, setting(projects, PROJECT));
  const paths = projects.length > 0 ? [...start.snapshot.files.keys()] : [];
  const inline = projects.filter(({ values }) => values.length === 0);
  const matchers = await Promise.all([
    ...inline.map(({ project }) =>
      ofProject(
        home,
        entries.filter((entry) => entry.project === project),
        true,
      ),
    ),
    ...paths
      .filter((path) => /\.([cm]?[jt]s|json)$/.test(path) && isListed(path))
      .map(async (path) => ofProject(folderOf(path), await read(path))),
    ...[...new Set(paths.map(folderOf))]
      .filter(isListed)
      .map(async (folder) => ofProject(folder, await read(firstFile(start, folder, CONFIGS)))),
  ]);
  const isTaken = projects.length > 0 ? anyOf(matchers) : ofProject(home, entries);
  const asked = [...args.paths, ...args.values('--testPathPattern', '--testPathPatterns')];
  const isAsked = anyOf([regexes(home, asked), trees(start.folder, asked)]);
  return (path) => isScript(path) && isTaken(path) && (asked.length === 0 || isAsked(path));
};
