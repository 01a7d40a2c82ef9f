import { memoize } from '../base/collections.ts';
import { foldersAbove, isWithin, joinPath, nameOf } from '../base/paths.ts';
import { isOutlined, testsOf } from '../languages/languages.ts';
import { isNamedAsTest } from '../languages/test-files.ts';
import { derive } from '../repo/derive.ts';
import type { Config } from '../runners/config/configs.ts';
import { leavesOut } from '../runners/config/filters.ts';
import { builtInRunner } from '../runners/runners.ts';
import type { Outline, TestCase } from '../syntax/outline.ts';
import type { Node } from './part.ts';
import { type Exclusion, MAX_TEXT_BYTES } from './part.ts';
import type { TestCode } from './test-code.ts';

export interface Subject {
  readonly adapter: string | undefined;
  readonly file: string;
  readonly test: TestCase;
  readonly reached: readonly Node[];
  readonly configs: readonly Config[];
}

function byConfig({ file, test, reached, configs }: Subject): Exclusion[] {
  const own = reached.flatMap((node) => (node.file === file && node.unit ? [node.unit] : []));
  const marks = own.flatMap((unit) => testsOf(file).marksOf?.(unit) ?? []);
  const tags = [...own.flatMap((unit) => unit.tags ?? []).map((tag) => tag.slice(1)), ...marks];
  return configs.flatMap((config) => {
    const entry = leavesOut(config, { file, titles: test.titles, tags });
    return entry ? [{ what: `the runner's config (${nameOf(config.file)})`, file: config.file, line: entry.line }] : [];
  });
}

function byFileName(file: string): Exclusion[] {
  const what = testsOf(file).exclusionByPath?.(file);
  return what ? [{ what, file, line: 1 }] : [];
}

/** The test files that may hold an `only` which reaches other files. They must be loaded before exclusions are looked for. */
export function focusingFiles(code: TestCode, adapters: readonly (string | undefined)[]): string[] {
  if (!adapters.some((adapter) => builtInRunner(adapter)?.focusesAcrossFiles)) return [];
  const files = code.supportFiles().filter((path) => isNamedAsTest(path) && isOutlined(path));
  const mayFocus = (text: string): boolean => /\b(only|fit|fdescribe)\b|\\[ux]/.test(text);
  const found = derive(code.project.cache, code.snapshot, 'may-focus', files, mayFocus, {
    maxBytes: MAX_TEXT_BYTES,
    value: false,
  });
  return files.filter((path) => found.get(path));
}

/** Finds what keeps a runner from running a test, other than the test's own text. */
export function exclusionFinder(code: TestCode): (subject: Subject) => Exclusion[] {
  const focusedIn = memoize((outline: Outline | undefined) => outline?.units.filter((unit) => unit.focused) ?? []);
  const focusedUnder = memoize((folder: string) => {
    const files = code.supportFiles().filter((path) => isWithin(path, folder) && isNamedAsTest(path));
    return files.flatMap((file) => focusedIn(code.outline(file)).map((unit) => ({ file, unit })));
  });

  /** The tests that run with a file are taken to be those in the same top folder of its package. */
  function runFolderOf(file: string): string {
    const folders = foldersAbove(file);
    const { packageFile = '' } = testsOf(file);
    const root = folders.findIndex((folder) => folder === '' || code.snapshot.files.has(joinPath(folder, packageFile)));
    return folders[Math.max(0, root - 1)] as string;
  }

  function byFocus({ adapter, file, test }: Subject): Exclusion[] {
    if (test.unit.focused) return [];
    const here = focusedIn(code.outline(file)).map((unit) => ({ file, unit }));
    const elsewhere = builtInRunner(adapter)?.focusesAcrossFiles
      ? focusedUnder(runFolderOf(file)).filter((other) => other.file !== file)
      : [];
    const focus = [...here, ...elsewhere].find(({ unit }) => !test.chain.includes(unit));
    return focus ? [{ what: 'an "only"', file: focus.file, line: focus.unit.line }] : [];
  }

  return (subject) => [...byFocus(subject), ...byConfig(subject), ...byFileName(subject.file)];
}
