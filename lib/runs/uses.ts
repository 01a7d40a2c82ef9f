import { append, memoize, sortedUnique } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { extensionOf, folderOf, foldersAbove, isWithin, KNOWLEDGE_BASE, nameOf } from '../base/paths.ts';
import { MODULE, withStemOf } from '../languages/module-stems.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';

/** What a test file was seen to depend on, beyond what it imports. */
export interface Usage {
  /** Paths, which need not exist. `a/*` stands for the names in a folder, `a/*.go` for some of them, `a/**` for all below it. */
  readonly uses: readonly string[];
  /** Why that list may be incomplete, in words that follow "its test". */
  readonly unobserved?: string | undefined;
}

const indexOf = perSnapshot((_: undefined, snapshot) => {
  const paths = [...snapshot.files.keys(), ...snapshot.links.keys()].sort();
  const children = new Map<string, string[]>();
  for (const path of paths) {
    let child = path;
    for (const folder of foldersAbove(path)) {
      const isKnown = children.has(folder);
      append(children, folder, nameOf(child));
      if (isKnown) break;
      child = folder;
    }
  }
  return { paths, children };
});

export const isFolder = (snapshot: Snapshot, path: string): boolean => indexOf(undefined, snapshot).children.has(path);

const idOf = (snapshot: Snapshot, path: string): string | undefined =>
  snapshot.files.get(path) ?? snapshot.links.get(path);

/** A digest of every file that `counts`. */
export function stateOfAll(snapshot: Snapshot, counts: (path: string) => boolean): string {
  const paths = indexOf(undefined, snapshot).paths.filter(counts);
  return digest(paths.map((path) => `${path}\0${idOf(snapshot, path)}`).join('\0'));
}

/** The test files of a project mostly use the same things. */
const states = perSnapshot((_: undefined, snapshot: Snapshot) =>
  memoize((heedsContent: boolean) => memoize((use: string) => findState(snapshot, use, heedsContent))),
);

/** A text that differs between two snapshots just when a test with this use could tell them apart. */
export const stateOf = (snapshot: Snapshot, use: string, heedsContent = true): string =>
  states(undefined, snapshot)(heedsContent)(use);

function findState(snapshot: Snapshot, use: string, heedsContent: boolean): string {
  const { children } = indexOf(undefined, snapshot);
  const [folder, name] = [folderOf(use), nameOf(use)];
  if (name === '**')
    return stateOfAll(snapshot, (path) => isWithin(path, folder) && (folder !== '' || !isWithin(path, KNOWLEDGE_BASE)));
  if (/^\*(\.\w+)?$/.test(name))
    return (children.get(folder) ?? [])
      .filter((child) => (name === '*' ? child !== KNOWLEDGE_BASE : extensionOf(child) === name.slice(1)))
      .join('/');
  const rivals = MODULE.test(use) ? withStemOf(snapshot, use) : undefined;
  return [heedsContent && idOf(snapshot, use), children.has(use), rivals].join('\0');
}

export function isTouched({ base, head, paths, added, deleted }: Change, use: string): boolean {
  if (paths.has(use)) return true;
  const mayDiffer = added.length + deleted.length > 0 || use.endsWith('**');
  return mayDiffer && stateOf(base, use) !== stateOf(head, use);
}

/** Whether a test whose reads are unknown might read a path: any but troth's own records and `tests.ignore`. */
export async function readableMatcher(project: Project, snapshot: Snapshot): Promise<(path: string) => boolean> {
  const patterns = (await readSettings(project, snapshot)).tests?.ignore ?? [];
  const isIgnored = patterns.length > 0 ? (await project.schemas.patterns()).compilePatterns(patterns) : undefined;
  return (path) => !isWithin(path, KNOWLEDGE_BASE) && !isIgnored?.(path);
}

/** A digest of all that a test file is known to load. */
export const loadStamp = ({ files }: Snapshot, { code, configuration }: Loads): string =>
  digest(
    sortedUnique([...code, ...configuration])
      .map((path) => files.get(path))
      .join(),
  ).slice(0, 12);

/** That digest, with all that a run showed it to use besides. On other data it may read on, or stop sooner. */
export const usageStamp = (snapshot: Snapshot, stamp: string, { uses }: Usage): string =>
  digest([stamp, ...uses.map((use) => (use.includes('*') ? stateOf(snapshot, use) : idOf(snapshot, use)))].join());

type Loads = Readonly<Record<'code' | 'configuration', readonly string[]>>;

/** What each test file used when it last ran here. A pull can change what it reads, so that is all of it only under the same `stamp`. */
export const latestUsage = (project: Project) => project.cache.shelf<Usage & { readonly stamp: string }>('test-usage');
