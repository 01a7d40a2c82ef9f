import { groupBy, memoize } from '../../base/collections.ts';
import { compileGlob } from '../../base/glob.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../../repo/settings.ts';
import { filesUnder, perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import type { Runner } from '../runner.ts';
import { builtInRunner, RUNNERS } from '../runners.ts';
import { commandsIn, shellWords } from '../shared/shell-words.ts';
import { type Entry, PROJECT } from './entries.ts';
import { meaningOf, type RunnerConfig } from './meanings.ts';
import { readConfig, SCRIPTS } from './read.ts';

/** What one file tells a runner. */
export interface Config {
  readonly runner: RunnerConfig;
  readonly file: string;
  /** What its paths start from. */
  readonly folder: string;
  readonly entries: readonly Entry[];
  /** Why the file could not be read. Nothing is then known of what it says, so all of it must be guarded. */
  readonly problem?: string;
}

function namesOfConfigs(runners: readonly Runner[]): RegExp {
  const shared = runners.flatMap(({ config, command }) => [
    ...(config?.sharedFiles ?? []),
    ...(command ? ['package.json'] : []),
  ]);
  const own = runners.flatMap(({ config }) => config?.files?.source ?? []);
  return new RegExp([`^(${[...new Set(shared)].join('|')})$`, ...own].join('|'));
}

const ANY_FILE = namesOfConfigs(RUNNERS);
const filesOf = memoize((runner: Runner) => namesOfConfigs([runner]));

export const isRunnerConfig = (path: string): boolean => ANY_FILE.test(nameOf(path));

/** The flags of a command, each with the value that it would have if it takes one. That of `-kslow` is attached. */
export function flagEntries(runner: RunnerConfig, words: readonly string[], line: number, project?: number): Entry[] {
  return words.flatMap((word, index) => {
    const flag = meaningOf(runner, word.slice(0, 2)) ? /^(-\w)=?(.+)?$/s : /^(-[\w-]+)(?:=(.*))?$/s;
    const [, name, value = words[index + 1] ?? ''] = flag.exec(word) ?? [];
    return name ? [{ section: '', name, values: [value], line, project }] : [];
  });
}

/** The words of a key such as pytest's `addopts`. An item of a TOML list is one word, unless it holds a flag and its value. */
function wordsIn(file: string, { values }: Entry): string[] {
  if (values.length === 1 || !file.endsWith('.toml')) return shellWords(values.join(' '));
  return values.flatMap((item) => (/^-[\w-]+ /.test(item) ? shellWords(item) : [item]));
}

/** Each command in a script is a way to run the tests, as each project is. */
function scriptFlags(runner: RunnerConfig, command: RegExp | undefined, all: readonly Entry[]): Entry[] {
  return all
    .filter(({ section }) => SCRIPTS.includes(section))
    .flatMap(({ values, line }) => commandsIn(values.join(';'), command).map((words) => ({ words, line })))
    .flatMap(({ words, line }, project) => [
      { section: '', name: PROJECT, values: [], line, project },
      ...flagEntries(runner, words, line, project),
    ]);
}

function keysAndFlags(runner: RunnerConfig, file: string, all: readonly Entry[]): Entry[] {
  const isOwn = runner.files?.test(nameOf(file));
  const keys = all.filter(({ section }) => (isOwn || section !== '') && runner.sections?.test(section));
  const flags = keys
    .filter(({ name }) => meaningOf(runner, name) === 'command-line')
    .flatMap((entry) => flagEntries(runner, wordsIn(file, entry), entry.line, entry.project));
  return [...keys, ...flags];
}

export type ConfigFinder = (adapter: string | undefined, testFile: string) => Promise<readonly Config[]>;

/** Finds what configures a runner for a test file: the files above it, up to the first that is the runner's own. */
export const configFinder = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<ConfigFinder> => {
  const { runners } = await readSettingsOrNone(project, snapshot);
  const filesIn = groupBy([...snapshot.files.keys()].filter(isRunnerConfig), folderOf);
  const find = memoize(async (key: string): Promise<Config[]> => {
    const [adapter = '', testFile = ''] = key.split('\0');
    const owner = builtInRunner(adapter);
    if (!owner?.config) return [];
    const runner = owner.config;
    const configs: Config[] = [];
    for (const folder of foldersAbove(testFile)) {
      for (const file of filesIn.get(folder)?.filter((path) => filesOf(owner).test(nameOf(path))) ?? []) {
        const read = await readConfig(project, snapshot, owner, file);
        const place = { runner, file, folder };
        if ('problem' in read) configs.push({ ...place, ...read, entries: [] });
        else
          for (const entries of [keysAndFlags(runner, file, read), scriptFlags(runner, owner.command, read)])
            configs.push({ ...place, entries });
      }
      if (configs.some(({ file }) => runner.files?.test(nameOf(file)))) break;
    }
    const entries = flagEntries(runner, runners?.[adapter]?.args ?? [], 1);
    return [...configs, { runner, file: SETTINGS_FILE, folder: '', entries }];
  });
  return (adapter, testFile) => find(`${adapter}\0${joinPath(folderOf(testFile), '_')}`);
});

/** What a config may leave off the path of a module. */
export const ENDINGS = ['', '.ts', '.js', '.mjs', '.cjs', '.mts', '.tsx', '.jsx', '/index.ts', '/index.js'];

/** The project files that a config's value names. A package names none. */
function filesNamed(snapshot: Snapshot, folder: string, value: string): string[] {
  const path = joinPath(folder, value.replace(/^(<rootDir>)?\//, ''));
  if (/[*{]/.test(path)) return filesUnder(snapshot, folderOf(path.replace(/[*{].*/, ''))).filter(compileGlob(path));
  const candidates = [...ENDINGS.map((ending) => path + ending), joinPath(folder, `${value.replaceAll('.', '/')}.py`)];
  return candidates.filter((candidate) => snapshot.files.has(candidate)).slice(0, 1);
}

function filesWith(snapshot: Snapshot, configs: readonly Config[], meaning: 'set-up' | 'aliases'): string[] {
  return configs.flatMap(({ runner, folder, entries }) =>
    entries
      .filter(({ name }) => meaningOf(runner, name) === meaning)
      .flatMap(({ values }) => values.filter((value) => meaning === 'set-up' || !value.includes('*')))
      .flatMap((value) => filesNamed(snapshot, folder, value)),
  );
}

/** The files that a runner loads before a test file. */
export function setUpFiles(snapshot: Snapshot, configs: readonly Config[]): string[] {
  const folders = new Set(configs.map(({ folder }) => folder));
  const defaults = (configs[0]?.runner.defaultSetUp ?? []).flatMap((glob) =>
    [...folders].flatMap((folder) => filesNamed(snapshot, folder, glob)),
  );
  return [...new Set([...filesWith(snapshot, configs, 'set-up'), ...defaults])];
}

/** The files that a runner's aliases put in the place of other modules. */
export function aliasTargets(snapshot: Snapshot, configs: readonly Config[]): string[] {
  return filesWith(snapshot, configs, 'aliases');
}
