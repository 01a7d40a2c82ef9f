import { compileGlob } from '../../base/glob.ts';
import { folderOf, nameOf } from '../../base/paths.ts';
import { type Entry, PROJECT } from '../config/entries.ts';
import {
  anyOf,
  type Finder,
  filters,
  firstFile,
  from,
  globs,
  type Matcher,
  parseArguments,
  setting,
  trees,
} from '../shared/discovery/start.ts';
import { isScript } from '../shared/javascript/runners.ts';
import { CONFIGS, WORKSPACES } from './home.ts';

const VALUED = `-c --config -r --root --dir --project --exclude -t --testNamePattern --reporter --outputFile --environment
  --pool --mode --shard --workspace --maxWorkers --browser --coverage.provider --coverage.reporter --coverage.include
  --coverage.exclude --coverage.reportsDirectory --configLoader`;
const INCLUDE = ['**/*.{test,spec}.?(c|m)[jt]s?(x)'];
const TYPE_TESTS = ['**/*.{test,spec}-d.?(c|m)[jt]s?(x)'];

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, VALUED);
  if (/^(bench|init|list)$/.test(args.paths[0] ?? '')) return () => false;
  const root = from(start.folder, args.values('-r', '--root')[0] ?? '');
  const wanted = args.values('--project');

  function ofProject(home: string, entries: readonly Entry[]): Matcher {
    const test = entries.filter(({ section }) => section === 'test');
    const [name] = setting(test, 'name');
    if (name && wanted.length > 0 && !isWanted(name, wanted)) return () => false;
    const tops = entries.filter(({ section }) => /^(|test|projects)$/.test(section));
    const own = from(home, setting(tops, 'root').at(-1) ?? '');
    const base = from(own, args.values('--dir')[0] ?? setting(test, 'dir').at(-1) ?? '');
    const types = entries.filter(({ section }) => section === 'typecheck');
    const checksTypes = args.has('--typecheck', '--typecheck.enabled') || types.some((each) => each.name === 'enabled');
    const isIncluded = globs(base, [
      ...setting(test, 'include', INCLUDE),
      ...(checksTypes ? setting(types, 'include', TYPE_TESTS) : []),
    ]);
    const isExcluded = trees(base, [...setting(test, 'exclude', ['**/dist/**']), ...args.values('--exclude')]);
    return (path) => isIncluded(path) && !isExcluded(path);
  }

  async function ofListed(home: string, patterns: readonly string[]): Promise<Matcher[]> {
    const isListed = globs(home, patterns);
    const paths = patterns.length > 0 ? [...start.snapshot.files.keys()] : [];
    const files = paths.filter((path) => /^vite(st)?\..*[jt]s$/.test(nameOf(path)) && isListed(path));
    const folders = [...new Set(paths.map(folderOf))].filter(isListed);
    return Promise.all([
      ...files.map(async (file) => ofProject(folderOf(file), await start.read(file))),
      ...folders.map(async (folder) => ofProject(folder, await start.read(firstFile(start, folder, CONFIGS)))),
    ]);
  }

  const entries = await start.read(firstFile(start, root, [...args.values('-c', '--config'), ...CONFIGS]));
  const shared = entries.filter(({ project }) => project === undefined);
  const projects = entries.filter(({ name }) => name === PROJECT);
  const inline = projects
    .filter(({ values }) => values.length === 0)
    .map(({ project }) => entries.filter((entry) => entry.project === project))
    .map((own) => ofProject(root, own.some(({ name }) => name === 'extends') ? [...own, ...shared] : own));
  const listed = projects.flatMap(({ values }) => values);
  // The list in a workspace file is not read, so every config below it counts.
  if (firstFile(start, root, WORKSPACES)) listed.push('**/vitest.config.*');
  const isTaken = anyOf([
    ...inline,
    ...(await ofListed(root, listed)),
    ...(projects.length > 0 ? [] : [ofProject(root, shared)]),
  ]);
  const isAsked = filters(
    root,
    args.paths.filter((word, index) => index > 0 || !/^(run|watch|dev)$/.test(word)),
  );
  return (path) => isScript(path) && isTaken(path) && isAsked(path);
};

function isWanted(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => compileGlob(pattern.replace(/^!/, ''))(name) !== pattern.startsWith('!'));
}
