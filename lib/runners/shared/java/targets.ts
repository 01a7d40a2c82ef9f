import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, sortedUnique } from '../../../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, KNOWLEDGE_BASE, nameOf, pathFrom } from '../../../base/paths.ts';
import { walk } from '../../../base/walk.ts';
import { readOutlines } from '../../../languages/outlines.ts';
import { derive } from '../../../repo/derive.ts';
import type { Outline } from '../../../syntax/outline.ts';
import type { Batch, RunnerFailure } from '../../runner.ts';
import type { Sighting } from '../trace.ts';
import { type Module, moduleOf } from './builds.ts';
import { testClasses } from './search.ts';

/** A test file of a batch. */
export interface Target<M extends Module = Module> {
  /** Absolute, and then as a project path. */
  readonly file: string;
  readonly path: string;
  readonly module: M;
  readonly outline: Outline | undefined;
  /** The full names of its top-level classes. */
  readonly classes: readonly string[];
}

export interface Plan<M extends Module = Module> {
  readonly targets: readonly Target<M>[];
  /** The modules of those, each once. */
  readonly modules: readonly M[];
  /** Every test file of the project, with whether the plain build runs it. */
  readonly known: ReadonlyMap<string, boolean>;
}

const DOCUMENT =
  /(^|\/)([^/]*\.(mdx?|markdown|rst|adoc)|(readme|changelog|licen[cs]e)(\.txt)?)$|(^|\/)(docs?|\.github|\.husky|\.troth)\//i;
const NAMES_DOCUMENT =
  /"([^\s":]*\.(mdx?|markdown|rst|adoc)|([^\s":]*\/)?docs?(\/[^\s":]*)?|README|CHANGELOG|LICEN[CS]E)"/;

/** A module and those that it is built against, however indirectly. */
export const withNeeded = (modules: readonly Module[], some: readonly Module[]): Module[] => [
  ...walk(some, ({ needs }) => modules.filter(({ folder }) => needs.includes(folder))).keys(),
];

/**
 * What the tests of a module are taken to read. Reflection, service loading and resources leave no import, so that is all
 * of its build but for documents, the classes of other tests and the modules that it does not need.
 */
function usesOf({ project, snapshot }: Batch, all: readonly Module[], module: Module, known: Plan['known']): string[] {
  const needed = withNeeded(all, [module]);
  const paths = [...snapshot.files.keys()].filter(
    (path) => isWithin(path, module.root) && !isWithin(path, KNOWLEDGE_BASE),
  );
  const owners = new Map(paths.map((path) => [path, moduleOf(all, path)]));
  const code = paths.filter(
    (path) => path.endsWith('.java') && owners.get(path) === module && module.sourcesOf(path) !== undefined,
  );
  const readsDocuments = [
    ...derive(project.cache, snapshot, 'names-document', code, (text) => NAMES_DOCUMENT.test(text)).values(),
  ].includes(true);
  const isRead = (path: string): boolean => {
    const owner = owners.get(path);
    const isInSources = isWithin(path, joinPath(owner?.folder ?? '', 'src'));
    if (known.has(path) || (DOCUMENT.test(path) && !isInSources && !readsDocuments)) return false;
    // The files of a module around this one, such as a parent's, may configure it.
    return !owner || needed.includes(owner) || (isWithin(module.folder, owner.folder) && !isInSources);
  };
  const split = new Set([
    module.root,
    ...needed.map(({ folder }) => folder),
    ...paths.filter((path) => !isRead(path)).flatMap(foldersAbove),
  ]);
  const read = paths.filter(isRead).map((path) => {
    const whole = foldersAbove(path).findLast(
      (folder) => isWithin(folder, module.root) && folder !== '' && !split.has(folder),
    );
    return whole === undefined ? path : `${whole}/**`;
  });
  const yetToCome = needed.flatMap(({ folder }) =>
    ['src/main/**', 'src/test/resources/**'].map((tree) => joinPath(folder, tree)),
  );
  const listings = code.map((path) => joinPath(folderOf(path), '*.java'));
  return sortedUnique([
    ...read,
    ...yetToCome,
    ...listings,
    joinPath(module.root, '.mvn/**'),
    joinPath(module.root, 'gradle.properties'),
  ]);
}

/** Finds the classes of a batch, and leaves the trace that no probe could. */
export async function planOf<M extends Module>(
  batch: Batch,
  all: readonly M[],
  buildFile: string,
): Promise<Plan<M> | RunnerFailure> {
  const { project, snapshot, root, files, scratch } = batch;
  const paths = files.map((file) => pathFrom(root, file));
  const stray = paths.find((path) => !moduleOf(all, path));
  if (stray)
    return {
      failure: `${stray} has no ${buildFile} above it`,
      fix: 'Add one, or set runners.<adapter>.command in knowledge-base/settings.json.',
    };
  const outlines = await readOutlines(project, snapshot, paths);
  const targets = paths.map((path): Target<M> => {
    const [outline, module] = [outlines.get(path), moduleOf(all, path) as M];
    const written =
      outline?.units.flatMap(({ role, scope, title }) => (role === 'suite' && scope === -1 && title) || []) ?? [];
    const byPath = path
      .slice((module.sourcesOf(path) ?? folderOf(path)).length + 1, -nameOf(path).length - 1)
      .replaceAll('/', '.');
    const names = written.length > 0 ? written : [nameOf(path).replace(/\.\w+$/, '')];
    return {
      file: join(root, path),
      path,
      module,
      outline,
      classes: names.map((name) => [outline?.namespace ?? byPath, name].filter(Boolean).join('.')),
    };
  });
  const found = testClasses(project, snapshot, [...snapshot.files.keys()], all, '');
  const known = new Map(found.map(([file, , isMain]) => [file, isMain]));
  const byModule = groupBy(targets, ({ module }) => module);
  for (const [index, [module, own]] of [...byModule].entries()) {
    const trace: Sighting[] = [
      ...own.map(({ file }) => ({ kind: 'test-file' as const, what: file })),
      ...usesOf(batch, all, module, known).map((use) => ({ kind: 'read' as const, what: join(root, use) })),
    ];
    writeFileSync(join(scratch, `trace-${index}.jsonl`), trace.map((each) => `${JSON.stringify(each)}\n`).join(''));
  }
  return { targets, modules: [...byModule.keys()], known };
}
