import { memoize } from '../base/collections.ts';
import { foldersAbove, isWithin, joinPath, nameOf } from '../base/paths.ts';
import { dialectOf } from '../languages/outlines.ts';
import { isNamedAsTest } from '../languages/test-files.ts';
import { derive } from '../repo/derive.ts';
import type { Config } from '../runners/config/configs.ts';
import { leavesOut } from '../runners/config/filters.ts';
import type { Outline, TestCase } from '../syntax/outline.ts';
import type { Node } from './names.ts';
import { type Exclusion, MAX_TEXT_BYTES } from './part.ts';
import type { TestCode } from './test-code.ts';

/** Runners in which `.only` in one file leaves out the tests of all the others. */
export const FOCUSES_ACROSS_FILES = ['mocha', 'playwright', 'jasmine'];
const GO_PLATFORM =
  /_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)_test\.go$/;

export interface Subject {
  readonly adapter: string | undefined;
  readonly file: string;
  readonly test: TestCase;
  readonly reached: readonly Node[];
  readonly configs: readonly Config[];
}

function byConfig({ file, test, reached, configs }: Subject): Exclusion[] {
  const own = reached.flatMap((node) => (node.file === file && node.unit ? [node.unit] : []));
  const marks = own.flatMap(({ uses }) => uses.flatMap((name) => /(?:^|\.)mark\.(\w+)/.exec(name)?.[1] ?? []));
  const tags = [...own.flatMap((unit) => unit.tags ?? []).map((tag) => tag.slice(1)), ...marks];
  return configs.flatMap((config) => {
    const entry = leavesOut(config, { file, titles: test.titles, tags });
    return entry ? [{ what: `the runner's config (${nameOf(config.file)})`, file: config.file, line: entry.line }] : [];
  });
}

function byFileName(file: string): Exclusion[] {
  const isIgnored = !file.endsWith('_test.go') || /(^|\/)([_.]|testdata\/)/.test(file);
  const platform = GO_PLATFORM.exec(file)?.[1];
  if (!file.endsWith('.go') || !(isIgnored || platform)) return [];
  return [{ what: isIgnored ? 'the path of its file' : `the "${platform}" in the name of its file`, file, line: 1 }];
}

/** The test files that may hold an `only` which reaches other files. They must be loaded before exclusions are looked for. */
export function focusingFiles(code: TestCode, adapters: readonly (string | undefined)[]): string[] {
  if (!adapters.some((adapter) => FOCUSES_ACROSS_FILES.includes(adapter ?? ''))) return [];
  const files = code.supportFiles().filter((path) => isNamedAsTest(path) && dialectOf(path));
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
    const root = folders.findIndex(
      (folder) => folder === '' || code.snapshot.files.has(joinPath(folder, 'package.json')),
    );
    return folders[Math.max(0, root - 1)] as string;
  }

  function byFocus({ adapter = '', file, test }: Subject): Exclusion[] {
    if (test.unit.focused) return [];
    const here = focusedIn(code.outline(file)).map((unit) => ({ file, unit }));
    const elsewhere = FOCUSES_ACROSS_FILES.includes(adapter)
      ? focusedUnder(runFolderOf(file)).filter((other) => other.file !== file)
      : [];
    const focus = [...here, ...elsewhere].find(({ unit }) => !test.chain.includes(unit));
    return focus ? [{ what: 'an "only"', file: focus.file, line: focus.unit.line }] : [];
  }

  return (subject) => [...byFocus(subject), ...byConfig(subject), ...byFileName(subject.file)];
}
