import { type Finder, firstFile, globs, orElse, parseArguments, setting } from '../shared/discovery/start.ts';
import { isScript } from '../shared/javascript/runners.ts';

const VALUED = `-r --require -R --reporter -O --reporter-option --reporter-options -u --ui -t --timeout --timeouts -s --slow
  -g --grep -f --fgrep --file --ignore --exclude --extension --config --package --spec -j --jobs --retries -n --node-option
  --global --globals --watch-files --watch-ignore --loader --import --experimental-loader -p --project`;
const CONFIGS = ['cjs', 'js', 'mjs', 'yaml', 'yml', 'jsonc', 'json'].map((extension) => `.mocharc.${extension}`);

/** mocha joins the lists of its command line, its config and `package.json`. */
export const find: Finder = async (start) => {
  const { folder } = start;
  const args = parseArguments(start.args, VALUED);
  const config = args.has('--no-config')
    ? undefined
    : firstFile(start, folder, [...args.values('--config'), ...CONFIGS]);
  const entries = [
    ...(await start.read(config)).filter(({ section }) => section === ''),
    ...(await start.read(firstFile(start, folder, ['package.json']))).filter(({ section }) => section === 'mocha'),
  ];
  const all = (name: string): string[] => [...args.values(`--${name}`), ...setting(entries, name)];
  const extensions = orElse(
    all('extension').flatMap((list) => list.split(',')),
    ['js', 'cjs', 'mjs'],
  );
  const ending = `.{${extensions.map((each) => each.trim().replace(/^\./, '')).join(',')}}`;
  const depth = args.has('--recursive') || entries.some(({ name }) => name === 'recursive') ? '**/*' : '*';
  const specs = orElse([...args.paths, ...all('spec')], ['test']);
  const isSpec = globs(
    folder,
    specs.flatMap((spec) => [spec, spec + ending, `${spec}/${depth}${ending}`]),
  );
  const isIgnored = globs(folder, [...all('ignore'), ...all('exclude')]);
  return (path) => isScript(path) && isSpec(path) && !isIgnored(path);
};
