import type { Reach, Runner } from '../runner.ts';
import { firstFile, parseArguments, type Start, setting, startOf, trees } from '../shared/discovery/start.ts';
import { commandsIn } from '../shared/shell-words.ts';

/** The flags by which ava, tape, tap, uvu, QUnit and lab leave tests out. */
const FILTERS = '-m --match -g --grep -f --filter -i --ignore --ignore-pattern --exclude --id --only -O';
const VALUED = `${FILTERS.replace(' --only -O', '')} -r --require --import -R --reporter --config -T --timeout`;

/** The keys by which the config of ava or tap names files, leaves files out, and leaves tests out. */
const KEYS = {
  taken: ['files', 'include'],
  left: ['exclude'],
  filters: ['match', 'grep', 'invert', 'only', 'test-ignore'],
};
const CONFIGS: Readonly<Record<string, readonly string[]>> = {
  ava: ['ava.config.js', 'ava.config.cjs', 'ava.config.mjs'],
  tap: ['.taprc'],
};

const config: Runner['config'] = {
  code: () => import('../shared/javascript/config.ts'),
  bareExtension: '.yml',
  finderKeys: Object.values(KEYS).flat(),
  settings: {},
};

/** What a command, in which `starts` matches the runner, and that runner's config say about the tests that it runs. */
export async function reachOf(
  { project, snapshot, folder }: Pick<Start, 'project' | 'snapshot' | 'folder'>,
  runner: Runner,
  command: string,
): Promise<Reach> {
  const starts = runner.lastResort?.command as RegExp;
  const [words = []] = commandsIn(command, starts);
  const at = words.findIndex((word) => starts.test(word));
  const [name = '', args] = [starts.exec(words[at] ?? '')?.[1], parseArguments(words.slice(at + 1), VALUED)];
  const start = startOf(project, snapshot, { runner: { ...runner, config }, folder, args: [] });
  const file = firstFile(start, folder, [...args.values('--config'), ...(CONFIGS[name] ?? [])]);
  const entries = [
    ...(await start.read(file)).filter(({ section }) => section === ''),
    ...(await start.read(firstFile(start, folder, ['package.json']))).filter(({ section }) => section === name),
  ];
  const all = (keys: readonly string[]): string[] => keys.flatMap((key) => setting(entries, key));
  const isNegated = (glob: string): boolean => glob.startsWith('!');
  const isLeft = trees(folder, [
    ...all(KEYS.left),
    ...all(KEYS.taken)
      .filter(isNegated)
      .map((glob) => glob.slice(1)),
  ]);
  const namesSome = (path: string): boolean =>
    !isNegated(path) && [...snapshot.files.keys()].some(trees(folder, [path]));
  const lists = [args.paths, all(KEYS.taken)]
    .map((paths) => paths.filter(namesSome))
    .filter(({ length }) => length > 0);
  const isTaken = lists[0] ? trees(folder, lists[0]) : () => true;
  return {
    file,
    names: (path) => isTaken(path) && !isLeft(path),
    filters: [
      ...FILTERS.split(' ').flatMap((flag) => args.values(flag).map((value) => `${flag} ${value}`.trim())),
      ...entries.flatMap(({ name, values }) => (KEYS.filters.includes(name) ? [name, ...values].join(' ') : [])),
    ],
  };
}
