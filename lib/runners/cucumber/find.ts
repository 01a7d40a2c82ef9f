import { type Finder, firstFile, orElse, parseArguments, setting, trees } from '../shared/discovery/start.ts';
import { isFeature } from '../shared/gherkin.ts';
import { shellWords } from '../shared/shell-words.ts';

const VALUED = `-c --config -p --profile -r --require -i --import --require-module -l --loader -f --format --format-options
  -t --tags -n --name --parallel --retry --retry-tag-filter --order --language --world-parameters`;
const CONFIGS = ['js', 'cjs', 'mjs', 'json', 'yaml', 'yml'].map((extension) => `cucumber.${extension}`);

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, VALUED);
  const entries = await start.read(firstFile(start, start.folder, [...args.values('-c', '--config'), ...CONFIGS]));
  const profiles = orElse(args.values('-p', '--profile'), ['default', '']);
  const own = entries.filter(({ section }) => profiles.includes(section));
  // A profile may also be a command line.
  const line = setting(own, 'default').filter((text) => /(^|\s)-|\.feature/.test(text));
  const paths = [...args.paths, ...setting(own, 'paths'), ...parseArguments(shellWords(line.join(' ')), VALUED).paths];
  const isInside = trees(
    start.folder,
    orElse(
      paths.map((path) => path.replace(/(:\d+)+$/, '')),
      ['features'],
    ),
  );
  return (path) => isFeature(path) && isInside(path);
};
