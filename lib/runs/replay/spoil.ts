import { groupBy } from '../../base/collections.ts';
import { folderOf, isWithin, joinPath } from '../../base/paths.ts';
import { testsOf } from '../../languages/languages.ts';
import { findTests } from '../../languages/locator.ts';
import { readOutline } from '../../languages/outlines.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Splice } from '../../syntax/mutation.ts';
import { testCases } from '../../syntax/outline.ts';
import { spliced } from '../../syntax/splices.ts';
import { overlaid } from '../copy/overlay.ts';
import { outlinedText, treeOf } from '../source-trees.ts';

/** A snapshot in which some tests should fail. */
export interface Spoiled {
  readonly snapshot: Snapshot;
  /** Those that may. */
  readonly tests: readonly Behavior[];
}

export type Spoiler = (project: Project, snapshot: Snapshot, tests: readonly Behavior[]) => Promise<Spoiled>;

const MARK = 'troth fails this on purpose';

const filesOf = (tests: readonly Behavior[]): string[] => [...new Set(tests.flatMap(({ test }) => test?.file ?? []))];

async function startingWith(
  way: 'failing' | 'warning',
  ...[project, snapshot, tests]: Parameters<Spoiler>
): Promise<Spoiled> {
  const edits = new Map<string, string>();
  const spoiled: Behavior[] = [];
  for (const file of filesOf(tests)) {
    const [outline, failing] = [await readOutline(project, snapshot, file), await testsOf(file)[way]?.()];
    const tree = outline && failing && (await treeOf(project, snapshot, file));
    if (!tree) continue;
    const splices = new Map<number, Splice>();
    for (const behavior of tests.filter(({ test }) => test?.file === file)) {
      const fragment = behavior.test?.fragment;
      const own = (fragment ? findTests(outline, fragment) : testCases(outline)).flatMap(
        ({ unit }) => failing(tree, unit, MARK) ?? [],
      );
      for (const splice of own) splices.set(splice.start, splice);
      if (own.length > 0) spoiled.push(behavior);
    }
    edits.set(file, spliced(tree.text, [...splices.values()]));
  }
  return { snapshot: overlaid(snapshot, edits), tests: spoiled };
}

/** Makes each test start with a check that fails, or with a warning. */
export const withFailingChecks: Spoiler = (...all) => startingWith('failing', ...all);
export const withWarnings: Spoiler = (...all) => startingWith('warning', ...all);

/** Makes a call of any of some functions fail the run. Nothing, if one of them cannot be made to. */
export async function withTripwires(
  project: Project,
  snapshot: Snapshot,
  functions: readonly { readonly file: string; readonly start: number }[],
): Promise<Snapshot | undefined> {
  const edits = new Map<string, string>();
  for (const [file, own] of groupBy(functions, ({ file }) => file)) {
    const [tripwire, tree] = [await testsOf(file).tripwire?.(), await treeOf(project, snapshot, file)];
    if (!tripwire || !tree) return undefined;
    const starts = [...new Set(own.map(({ start }) => start))];
    const splices = starts.flatMap((start) => tripwire(tree, start, MARK) ?? []);
    if (splices.length < starts.length) return undefined;
    edits.set(file, spliced(tree.text, splices));
  }
  return overlaid(snapshot, edits);
}

/** Makes each stored snapshot differ from what its test gives. */
export const withWrongSnapshots: Spoiler = async (_project, snapshot, tests) => {
  const edits = new Map<string, Buffer | string>();
  const stored = [...snapshot.files.keys()].filter((path) => /snapshots(__)?\/|\.golden$/.test(path));
  const files = filesOf(tests).filter((file) => {
    const [format, text] = [testsOf(file).snapshots, readText(snapshot, file) ?? ''];
    const marked = (within: string, head: RegExp): string =>
      within.replace(new RegExp(`(?:${head.source})[^]`, head.flags), `$&  ${MARK}\n`);
    const listed = format?.filesOf(file).filter((path) => snapshot.files.has(path)) ?? [];
    for (const path of listed) edits.set(path, marked(outlinedText(snapshot, path), format?.head as RegExp));
    const isOwn = (path: string): boolean =>
      isWithin(path, `${file}-snapshots`) || (path.endsWith('.golden') && isWithin(path, joinPath(folderOf(file))));
    const whole = stored.filter(isOwn);
    for (const path of whole) edits.set(path, Buffer.concat([Buffer.from(MARK), ...snapshot.read([path])]));
    const inline = format?.inline ? marked(text, format.inline) : text;
    if (inline !== text) edits.set(file, inline);
    return listed.length + whole.length > 0 || inline !== text;
  });
  return {
    snapshot: overlaid(snapshot, edits),
    tests: tests.filter(({ test }) => files.includes(test?.file as string)),
  };
};
