import { groupBy, memoize } from '../../base/collections.ts';
import { compileGlob } from '../../base/glob.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../../repo/settings.ts';
import { filesUnder, perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { RUNNERS as ALL, builtInRunner } from '../runners.ts';
import { commandWords, type Entry, flagEntries, PROJECT, readEntries } from './entries.ts';
import { meaningOf, type RunnerConfig } from './meanings.ts';

/** What one file tells a runner. */
export interface Config {
  readonly runner: RunnerConfig;
  readonly file: string;
  /** What its paths start from. */
  readonly folder: string;
  readonly entries: readonly Entry[];
}

const MANIFEST = 'package.json';
const TEST_SCRIPT = /^test(?!.*(watch|debug|update))/;
const RUNNERS = ALL.flatMap(({ config }) => config ?? []);
const SWITCHES = ['invert'];
const KEYS = new Set([...SWITCHES, ...RUNNERS.flatMap((runner) => Object.values(runner.settings).flat())]);
const ANY_FILE = new RegExp(
  [MANIFEST, ...RUNNERS.flatMap((runner) => runner.sharedFiles ?? [])]
    .map((name) => `^${name}$`)
    .concat(RUNNERS.flatMap((runner) => runner.files?.source ?? []))
    .join('|'),
);

export function isRunnerConfig(path: string): boolean {
  return ANY_FILE.test(nameOf(path));
}

function entriesOf(text: string, extension: string): Entry[] {
  return readEntries(text, extension, (name, section) =>
    section === 'scripts' ? TEST_SCRIPT.test(name) : KEYS.has(name),
  );
}

/** The flags in a key such as pytest's `addopts`. An item of a TOML list is one word, unless it holds a flag and its value. */
function flagsIn(file: string, entry: Entry): Entry[] {
  const isList = entry.values.length > 1 && file.endsWith('.toml');
  const words = entry.values.flatMap((item) => (isList && !/^-[\w-]+ /.test(item) ? [item] : commandWords(item)));
  return flagEntries(words, entry);
}

/** Each script is a way to run the tests, as each project is. */
function scriptFlags(runner: RunnerConfig, all: readonly Entry[]): Entry[] {
  return all
    .filter(
      ({ section, values }) =>
        section === 'scripts' && ALL.find(({ config }) => config === runner)?.command?.test(values[0] ?? ''),
    )
    .flatMap(({ values, line }, project) => [
      { section: '', name: PROJECT, values: [], line, project },
      ...flagEntries(commandWords(values[0] as string), { line, project }),
    ]);
}

function configsOfFile(runner: RunnerConfig, file: string, all: readonly Entry[]): Config[] {
  const isOwn = runner.files?.test(nameOf(file));
  if (!isOwn && nameOf(file) !== MANIFEST && !runner.sharedFiles?.includes(nameOf(file))) return [];
  const keys = all
    .filter(({ section }) => isOwn || section !== '')
    .filter(({ name, section }) => name === PROJECT || runner.sections?.test(section));
  const flags = keys
    .filter(({ name }) => meaningOf(runner, name) === 'command-line')
    .flatMap((entry) => flagsIn(file, entry));
  return [[...keys, ...flags], scriptFlags(runner, all)].map((entries) => ({
    runner,
    file,
    folder: folderOf(file),
    entries,
  }));
}

export type ConfigFinder = (adapter: string | undefined, testFile: string) => Promise<readonly Config[]>;

/** Finds what configures a runner for a test file: the files above it, up to the first that is the runner's own. */
export const configFinder = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<ConfigFinder> => {
  const { runners } = await readSettingsOrNone(project, snapshot);
  const filesIn = groupBy([...snapshot.files.keys()].filter(isRunnerConfig), folderOf);
  const find = memoize(async (key: string): Promise<Config[]> => {
    const [adapter = '', file = ''] = key.split('\0');
    const runner = builtInRunner(adapter)?.config;
    if (!runner) return [];
    const configs: Config[] = [];
    for (const folder of foldersAbove(file)) {
      const read = derive(project.cache, snapshot, 'runner-config', filesIn.get(folder) ?? [], entriesOf);
      configs.push(...[...read].flatMap(([path, entries]) => configsOfFile(runner, path, entries)));
      if (configs.some((config) => runner.files?.test(nameOf(config.file)))) break;
    }
    const entries = flagEntries(runners?.[adapter]?.args ?? [], { line: 1 });
    return [...configs, { runner, file: SETTINGS_FILE, folder: '', entries }];
  });
  return (adapter, testFile) => find(`${adapter}\0${joinPath(folderOf(testFile), '_')}`);
});

const ENDINGS = ['', '.ts', '.js', '.mjs', '.cjs', '.mts', '.tsx', '.jsx', '/index.ts', '/index.js'];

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
