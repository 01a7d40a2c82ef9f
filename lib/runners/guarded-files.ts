import { isNamedAsTest } from '../languages/test-files.ts';
import type { Project } from '../repo/project.ts';
import { readSettingsOrNone } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { detectRunners, RUNNERS } from './runners.ts';

/**
 * The test files of a snapshot that its runners run, each with the name of its adapter. A file is guarded if
 * `tests.guard` takes it in any of `settings`, so that a change cannot narrow what judges it.
 */
export async function guardedFiles(
  project: Project,
  snapshot: Snapshot,
  settings: readonly Snapshot[] = [snapshot],
): Promise<ReadonlyMap<string, string>> {
  const lists = await Promise.all(settings.map(async (each) => (await readSettingsOrNone(project, each)).tests?.guard));
  if (lists.every((list) => list?.length === 0)) return new Map();
  const matchers = lists.includes(undefined)
    ? []
    : (lists as string[][]).map((await project.schemas.patterns()).compilePatterns);
  const files = [...snapshot.files.keys()]
    .filter((path) => isNamedAsTest(path) && RUNNERS.some((runner) => runner.isTestFile(path)))
    .filter((path) => matchers.length === 0 || matchers.some((matches) => matches(path)));
  const runners = await detectRunners(project, snapshot, files);
  return new Map([...runners].flatMap(([file, runner]) => (runner ? [[file, runner.name]] : [])));
}
