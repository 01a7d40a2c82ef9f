import { extensionOf, foldersAbove, isWithin, nameOf } from '../../base/paths.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import type { Harness, TestFiles } from '../test-code.ts';
import { guardedFolder } from './features.ts';

const STEP_FOLDER = /(^|\/)(steps|step[-_]?def(initions|s))\//;

/** A runner with a binder runs a feature from the test files that name it, or a folder above it. */
async function bindingFiles(code: TestFiles, feature: string, candidates: string[], binder: RegExp): Promise<string[]> {
  await code.load(candidates);
  const names = (text: string): boolean => {
    const tail = text.replace(/^(\.\.?(\/|$))+|\/$/g, '');
    return tail === '' || `/${feature}/`.includes(`/${tail}/`);
  };
  const binding = candidates.filter((path) =>
    code
      .outline(path)
      ?.units.some(({ uses, paths = [] }) => uses.some((name) => binder.test(name)) && paths.some(names)),
  );
  return binding.length > 0
    ? binding
    : candidates.filter((path) => code.outline(path)?.units.some((unit) => unit.stepPatterns));
}

/** The files in which a runner looks for a feature's steps. A project's own command is taken to run Cucumber. */
export async function stepFiles(code: TestFiles, feature: string, { steps }: Harness): Promise<string[]> {
  const { extensions = [], stepHooksFile, surroundings } = code.testsNamed(steps?.language ?? 'javascript');
  const isSpoken = (path: string): boolean => extensions.includes(extensionOf(path));
  if (steps?.binder) {
    const binding = await bindingFiles(code, feature, code.supportFiles().filter(isSpoken), steps.binder);
    const around = binding.map((file) => surroundings?.(code, file, { setUp: [], aliased: [] }));
    return [...binding, ...(await Promise.all(around)).flatMap((each) => each?.loaded ?? [])];
  }
  const root = guardedFolder(feature);
  const besideFeatures = filesUnder(code.snapshot, root).filter(
    (path) => nameOf(root) === 'features' || code.isSupport(path),
  );
  const all = code.supportFiles().filter((path) => STEP_FOLDER.test(path) || stepHooksFile?.test(path));
  const home = foldersAbove(feature).find((folder) => all.some((path) => isWithin(path, folder)));
  return [...besideFeatures, ...all.filter((path) => home !== undefined && isWithin(path, home))].filter(isSpoken);
}
