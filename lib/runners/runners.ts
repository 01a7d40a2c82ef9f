import type { Settings } from '../../schemas/settings.ts';
import { groupBy, memoize } from '../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../base/paths.ts';
import { builtin } from '../graph/builtin.ts';
import { type Edge, isInternal } from '../languages/contract.ts';
import { isTestCode } from '../languages/test-files.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { behave } from './behave/behave.ts';
import { bun } from './bun/bun.ts';
import { cargoTest } from './cargo-test/cargo-test.ts';
import { commandRunner } from './command/command.ts';
import { cucumber } from './cucumber/cucumber.ts';
import { cypress } from './cypress/cypress.ts';
import { deno } from './deno/deno.ts';
import { django } from './django/django.ts';
import { doctest } from './doctest/doctest.ts';
import { goTest } from './go-test/go-test.ts';
import { gradle } from './gradle/gradle.ts';
import { jasmine } from './jasmine/jasmine.ts';
import { jest } from './jest/jest.ts';
import { claimFinder } from './launchers.ts';
import { maven } from './maven/maven.ts';
import { mocha } from './mocha/mocha.ts';
import { nodeTest } from './node-test/node-test.ts';
import { otherJs } from './other-js/other-js.ts';
import { playwright } from './playwright/playwright.ts';
import { pytest } from './pytest/pytest.ts';
import { pytestBdd } from './pytest-bdd/pytest-bdd.ts';
import type { Runner } from './runner.ts';
import { unittest } from './unittest/unittest.ts';
import { vitest } from './vitest/vitest.ts';

export { MANUAL } from '../records/manual.ts';

/** Where a folder shows signs of two runners, the earlier one is taken. */
export const RUNNERS: readonly Runner[] = [
  vitest,
  jest,
  mocha,
  jasmine,
  nodeTest,
  bun,
  deno,
  playwright,
  cypress,
  otherJs,
  pytest,
  unittest,
  doctest,
  django,
  goTest,
  cargoTest,
  cucumber,
  behave,
  pytestBdd,
  maven,
  gradle,
];

const customRunner = memoize(commandRunner);

export const builtInRunner = (name: string | undefined): Runner | undefined =>
  RUNNERS.find((each) => each.name === name);

/** A name for which the settings give a command is the `command` runner's, whatever else it could mean. */
export function runnerNamed(name: string | undefined, { runners }: Settings): Runner | undefined {
  return name === 'command' || (name && runners?.[name]?.command) ? customRunner(name) : builtInRunner(name);
}

const MANIFESTS = [...new Set(RUNNERS.flatMap(({ manifests }) => manifests ?? []))];

export const isManifest = (name: string): boolean =>
  name === 'package.json' || MANIFESTS.some((each) => each.test(name));

/** The runner of each test file: the one that it imports, or else the one that the nearest folder is set up for. */
export async function detectRunners(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, Runner | undefined>> {
  const nodes = new Map(await builtin.extract(project, snapshot, files));
  const edgesOf = (path: string): readonly Edge[] => nodes.get(path)?.imports ?? [];
  const helpersOf = (path: string): string[] =>
    edgesOf(path).flatMap(({ to, typeOnly }) => (!typeOnly && isInternal(to) && isTestCode(to) ? to : []));
  for (const [path, node] of await builtin.extract(project, snapshot, [...new Set(files.flatMap(helpersOf))]))
    nodes.set(path, node);
  const inFolder = groupBy(snapshot.files.keys(), folderOf);
  const signsIn = memoize((folder: string) => {
    const own = inFolder.get(folder) ?? [];
    return [
      ...own.map(nameOf),
      ...(inFolder.get(joinPath(folder, 'steps')) ?? []).map((path) => `steps/${nameOf(path)}`),
      ...own.filter((path) => isManifest(nameOf(path))).map((path) => readText(snapshot, path)),
    ].join('\n');
  });
  const importedBy = (paths: readonly string[], possible: readonly Runner[]): Runner | undefined => {
    const specifiers = paths.flatMap(edgesOf).map(({ specifier }) => specifier.replace(/^(jsr|npm):|(?<=.)@.*/g, ''));
    return possible.find(({ packages }) =>
      packages.some((name) => specifiers.some((specifier) => `${specifier}/`.startsWith(`${name}/`))),
    );
  };
  const claimOn = await claimFinder(project, snapshot, RUNNERS);
  const detect = (file: string): Runner | undefined => {
    const claimed = claimOn(file);
    if (claimed) return claimed.runner;
    const possible = RUNNERS.filter((runner) => !runner.launcher && runner.isTestFile(file));
    const imported = importedBy([file], possible);
    const [nearest] = foldersAbove(file).flatMap((folder) =>
      possible.filter((runner) => runner.sign?.test(signsIn(folder))),
    );
    if (imported?.yieldsToSigns && nearest) return nearest;
    // A file may get its `test` from a helper, as Playwright's fixtures have it.
    const throughHelper = importedBy(helpersOf(file), possible);
    return imported ?? throughHelper ?? nearest ?? possible.find(({ isDefault }) => isDefault);
  };
  return new Map(files.map((file) => [file, detect(file)]));
}
