import { folderOf, nameOf } from '../../base/paths.ts';
import { testLanguageOf } from '../../languages/languages.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { mayHoldTests } from '../../languages/test-files.ts';
import type { Project } from '../../repo/project.ts';
import { readSettingsOrNone } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { findDoctests } from '../pytest/find.ts';
import { pytest } from '../pytest/pytest.ts';
import type { Found, Search } from '../runner.ts';
import { isAside } from '../shared/discovery/places.ts';
import { globs, type Matcher, parseArguments, startOf } from '../shared/discovery/start.ts';
import { isPython } from '../shared/python/runners.ts';
import { doctestCommands } from './commands.ts';
import { loadersIn } from './loaders.ts';

/** One way in which a project runs doctests. */
interface Way {
  readonly adapter: string;
  readonly takes: Matcher;
  readonly isMain: boolean;
}

async function waysIn(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
  found: readonly Found[],
): Promise<Way[]> {
  const underPytest = async (folder: string, args: readonly string[]): Promise<Way> => ({
    adapter: pytest.name,
    takes: await findDoctests(startOf(project, snapshot, { runner: pytest, folder, args })),
    isMain: !isAside(`${folder}/`),
  });
  const { args = [] } = (await readSettingsOrNone(project, snapshot)).runners?.[pytest.name] ?? {};
  const isConfig = (name: string): boolean =>
    !!pytest.config?.files?.test(name) || /^(pyproject\.toml|tox\.ini|setup\.cfg)$/.test(name);
  const folders = new Set([
    ...paths.filter((path) => isConfig(nameOf(path))).map(folderOf),
    ...(found.some(([, adapter]) => adapter === pytest.name) || args.length > 0 ? [''] : []),
  ]);
  const ways: Way[] = [];
  for (const folder of folders) {
    const way = await underPytest(folder, args);
    ways.push({ ...way, takes: (path) => way.takes(path) && pytest.packageOf(snapshot, path) === folder });
  }
  for (const command of doctestCommands(project, snapshot, paths)) {
    const { program, folder } = command;
    const takes = globs(folder, parseArguments(command.args, '-o --option').paths);
    ways.push(
      program === pytest.name ? await underPytest(folder, command.args) : { adapter: 'doctest', takes, isMain: true },
    );
  }
  const aside = new Set(found.flatMap(([file, , isMain]) => (isMain ? [] : file)));
  for (const [loader, takes] of loadersIn(project, snapshot))
    ways.push({ adapter: 'doctest', takes, isMain: !aside.has(loader) });
  return ways;
}

/** A file counts only if something runs its examples. Many projects have examples that were never meant to pass. */
export const search: Search = async (project, snapshot, { paths, found, asked }) => {
  const [ways, wanted] = [await waysIn(project, snapshot, paths, found), new Set(asked)];
  ways.push({ adapter: 'doctest', takes: (path) => wanted.has(path), isMain: false });
  const possible = paths.filter((path) => isPython(path) || testLanguageOf(path)?.name === 'doctest');
  const taken = new Map(possible.map((path) => [path, ways.find(({ takes }) => takes(path))]));
  const shown = mayHoldTests(
    project,
    snapshot,
    possible.filter((path) => taken.get(path)),
  );
  return [...(await readOutlines(project, snapshot, shown))].flatMap(([file, { units, problem }]): Found[] => {
    const { adapter, isMain } = taken.get(file) as Way;
    return problem || units.some(({ standsAlone }) => standsAlone) ? [[file, adapter, isMain]] : [];
  });
};
