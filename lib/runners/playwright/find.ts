import { folderOf, isWithin } from '../../base/paths.ts';
import { type Entry, PROJECT } from '../config/entries.ts';
import {
  anyOf,
  type Finder,
  firstFile,
  from,
  globs,
  type Matcher,
  parseArguments,
  regexes,
  setting,
  trees,
} from '../shared/discovery/start.ts';
import { isScript, withExtensions } from '../shared/javascript/runners.ts';

const VALUED = `-c --config -g --grep --grep-invert --project --reporter -j --workers --retries --timeout --shard --output
  --trace --browser --repeat-each --max-failures --tsconfig`;
const CONFIGS = withExtensions('playwright.config');
const TEST_MATCH = ['**/*.@(spec|test).?(c|m)[jt]s?(x)'];

function patterns(entries: readonly Entry[], name: string, defaults?: readonly string[]): Matcher {
  const floating = setting(entries, name, defaults).map((glob) => `**/${glob}`);
  return anyOf([
    globs('', floating),
    regexes(
      '',
      entries.flatMap((each) => (each.name === name && each.regexes) || []),
    ),
  ]);
}

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, VALUED);
  const given = args.values('-c', '--config').flatMap((path) => [path, ...CONFIGS.map((name) => `${path}/${name}`)]);
  const file = firstFile(start, start.folder, [...given, ...CONFIGS]);
  const entries = (await start.read(file)).filter(({ section }) => /^(|projects)$/.test(section));
  function ofProject(project: number | undefined): Matcher {
    const own = entries.filter((entry) => entry.project === project);
    const inherited = entries.filter(
      (each) => each.project === undefined && !own.some(({ name }) => name === each.name),
    );
    const all = [...own, ...inherited];
    const base = from(file ? folderOf(file) : start.folder, setting(all, 'testDir')[0] ?? '');
    const [isMatch, isIgnored] = [patterns(all, 'testMatch', TEST_MATCH), patterns(all, 'testIgnore')];
    return (path) => isWithin(path, base) && isMatch(path) && !isIgnored(path);
  }
  const projects = entries.filter(({ name }) => name === PROJECT).map(({ project }) => project);
  const isTaken = anyOf((projects.length > 0 ? projects : [undefined]).map(ofProject));
  const isAsked = anyOf([regexes('', args.paths), trees(start.folder, args.paths)]);
  return (path) => isScript(path) && isTaken(path) && (args.paths.length === 0 || isAsked(path));
};
