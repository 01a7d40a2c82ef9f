import type { Settings } from '../../schemas/settings.ts';
import { groupBy, memoize } from '../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { isTestCode } from '../languages/test-files.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { bun } from './bun/bun.ts';
import { commandAdapter } from './command/command.ts';
import { cucumber } from './cucumber/cucumber.ts';
import { cypress } from './cypress/cypress.ts';
import { deno } from './deno/deno.ts';
import { goTest } from './go-test/go-test.ts';
import { jasmine } from './jasmine/jasmine.ts';
import { jest } from './jest/jest.ts';
import { mocha } from './mocha/mocha.ts';
import { nodeTest } from './node-test/node-test.ts';
import { playwright } from './playwright/playwright.ts';
import { behave, pytest, pytestBdd, unittest } from './pytest/pytest.ts';
import type { Adapter } from './runner.ts';
import { vitest } from './vitest/vitest.ts';

export { MANUAL } from '../records/manual.ts';

/** Where a folder shows signs of two runners, the earlier one is taken. */
export const ADAPTERS: readonly Adapter[] = [
  vitest,
  jest,
  mocha,
  jasmine,
  nodeTest,
  bun,
  deno,
  playwright,
  cypress,
  pytest,
  unittest,
  goTest,
  cucumber,
  behave,
  pytestBdd,
];

const MANIFESTS = /^(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|.*requirements.*\.txt|conftest\.py)$/;

const customAdapter = memoize(commandAdapter);

/** A name for which the settings give a command is the `command` adapter's, whatever else it could mean. */
export function adapterNamed(name: string | undefined, { runners }: Settings): Adapter | undefined {
  if (name === 'command' || (name && runners?.[name]?.command)) return customAdapter(name);
  return ADAPTERS.find((adapter) => adapter.name === name);
}

/** The runner of each test file: the one that it imports, or else the one that the nearest folder is set up for. */
export async function detectAdapters(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, Adapter | undefined>> {
  const imports = await runTimeImports(project, snapshot, files);
  const inFolder = groupBy(snapshot.files.keys(), folderOf);
  const signsIn = memoize((folder: string) => {
    const own = inFolder.get(folder) ?? [];
    return [
      ...own.map(nameOf),
      ...(inFolder.get(joinPath(folder, 'steps')) ?? []).map((path) => `steps/${nameOf(path)}`),
      ...own.filter((path) => MANIFESTS.test(nameOf(path))).map((path) => readText(snapshot, path)),
    ].join('\n');
  });
  const importedBy = (paths: readonly string[], possible: readonly Adapter[]): Adapter | undefined => {
    const specifiers = paths
      .flatMap(imports.edges)
      .map(({ specifier }) => specifier.replace(/^(jsr|npm):|(?<=.)@.*/g, ''));
    return possible.find(({ packages }) =>
      packages.some((name) => specifiers.some((specifier) => `${specifier}/`.startsWith(`${name}/`))),
    );
  };
  const detect = (file: string): Adapter | undefined => {
    const possible = ADAPTERS.filter((adapter) => adapter.isTestFile(file));
    const imported = importedBy([file], possible);
    const [nearest] = foldersAbove(file).flatMap((folder) =>
      possible.filter((adapter) => adapter.sign?.test(signsIn(folder))),
    );
    // pytest runs unittest's classes too, and a file may import unittest only for its mocks.
    if (imported === unittest && nearest) return nearest;
    // A file may get its `test` from a helper, as Playwright's fixtures have it.
    const throughHelper = importedBy(imports.loadedBy(file).filter(isTestCode), possible);
    return imported ?? throughHelper ?? nearest ?? (possible.includes(pytest) ? pytest : undefined);
  };
  return new Map(files.map((file) => [file, detect(file)]));
}
