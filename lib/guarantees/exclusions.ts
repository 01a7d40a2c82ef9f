import { memoize } from '../base/collections.ts';
import { foldersAbove, isWithin, joinPath, nameOf } from '../base/paths.ts';
import { isOutlined, testsOf } from '../languages/languages.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Config } from '../runners/config/configs.ts';
import { leavesOut } from '../runners/config/filters.ts';
import { builtInRunner } from '../runners/runners.ts';
import type { Outline } from '../syntax/outline.ts';
import { isInDataFolder } from './data-files.ts';
import type { Listed } from './listing.ts';
import type { Node } from './part.ts';
import { type Exclusion, MAX_TEXT_BYTES } from './part.ts';
import type { TestCode } from './test-code.ts';

export interface Subject {
  readonly adapter: string | undefined;
  readonly file: string;
  readonly test: Listed;
  readonly reached: readonly Node[];
  readonly configs: readonly Config[];
}

function byConfig({ file, test, reached, configs }: Subject): Exclusion[] {
  const own = reached.flatMap((node) =>
    (node.file === file || node.file === test.node.file) && node.unit ? [node.unit] : [],
  );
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

/** Those of some files that may hold an `only`. */
export function mayFocusIn(project: Project, snapshot: Snapshot, files: readonly string[]): string[] {
  const mayFocus = (text: string): boolean => /\b(only|fit|fdescribe)\b|\\[ux]/.test(text);
  const found = derive(project.cache, snapshot, 'may-focus', files, mayFocus, {
    maxBytes: MAX_TEXT_BYTES,
    value: false,
  });
  return files.filter((path) => found.get(path));
}

/** The test files that may hold an `only` which reaches other files. They must be loaded before exclusions are looked for. */
export function focusingFiles(code: TestCode, adapters: readonly (string | undefined)[]): string[] {
  if (!adapters.some((adapter) => builtInRunner(adapter)?.focusesAcrossFiles)) return [];
  const files = code.supportFiles().filter((path) => isOutlined(path) && !isInDataFolder(path));
  return mayFocusIn(code.project, code.snapshot, files);
}

/** Finds what keeps a runner from running a test, other than the test's own text. */
export function exclusionFinder(code: TestCode): (subject: Subject) => Exclusion[] {
  const focusedIn = memoize((outline: Outline | undefined) => outline?.units.filter((unit) => unit.focused) ?? []);
  const focusedUnder = memoize((folder: string) => {
    const files = code.supportFiles().filter((path) => isWithin(path, folder) && !isInDataFolder(path));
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
    const here = [...new Set([file, test.node.file])].flatMap((home) =>
      focusedIn(code.outline(home)).map((unit) => ({ file: home, unit })),
    );
    const elsewhere = builtInRunner(adapter)?.focusesAcrossFiles
      ? focusedUnder(runFolderOf(file)).filter((other) => other.file !== file)
      : [];
    const focus = [...here, ...elsewhere].find(({ unit }) => !test.chain.includes(unit));
    return focus ? [{ what: 'an "only"', file: focus.file, line: focus.unit.line }] : [];
  }

  const byModules = ({ file, test }: Subject): Exclusion[] => code.linkerOf(file)?.exclusionsOf(file, test) ?? [];

  return (subject) => [...byFocus(subject), ...byConfig(subject), ...byFileName(subject.file), ...byModules(subject)];
}
