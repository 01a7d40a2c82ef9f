import { extensionOf } from '../../base/paths.ts';
import { languageOf } from '../../languages/languages.ts';
import { deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Unparsed } from '../../syntax/tree.ts';
import type { Runner } from '../runner.ts';
import { dataEntries, type Entry, type IsWanted } from './entries.ts';
import { meaningOf } from './meanings.ts';

type Reading = readonly Entry[] | Unparsed;

/** Where `package.json` and `deno.json` keep their commands. */
export const SCRIPTS = ['scripts', 'tasks'];
const TEST_SCRIPT = /^test(?!.*(watch|debug|update))/;
const LARGE = { maxBytes: 2e6, value: { problem: 'it is over the limit of 2 MB' } };

async function readerOf(
  project: Project,
  { config, buildFiles }: Runner,
  file: string,
): Promise<(text: string) => Reading> {
  const { entries } = (await buildFiles?.load(project)) ?? {};
  if (entries) return entries;
  const isWanted: IsWanted = (name, section) =>
    SCRIPTS.includes(section)
      ? TEST_SCRIPT.test(name)
      : name === 'invert' || !!(config && (meaningOf(config, name) || config.finderKeys?.includes(name)));
  const language = languageOf(file);
  if (language && config?.code) {
    const [parse, { codeEntries }] = await Promise.all([project.parser(language.name), config.code()]);
    return (text) => {
      const tree = parse(text, extensionOf(file));
      return 'root' in tree ? codeEntries(tree, isWanted) : tree;
    };
  }
  const parse = await (await project.schemas['config-file']()).readerFor(
    extensionOf(file) || (config?.bareExtension ?? ''),
  );
  return (text) => {
    const read = parse(text);
    if (read.ok) return dataEntries(read.value, isWanted);
    return { problem: read.problems.map(({ line, message }) => `line ${line}: ${message}`).join('; ') };
  };
}

/** The keys of a file that mean something to a runner, in any section. A parser loads only for a file that is not cached. */
export async function readConfig(project: Project, snapshot: Snapshot, runner: Runner, file: string): Promise<Reading> {
  const load = () => readerOf(project, runner, file);
  const read = await deriveLazily<Reading>(project.cache, snapshot, `config-${runner.name}`, [file], load, LARGE);
  return read.get(file) ?? [];
}
