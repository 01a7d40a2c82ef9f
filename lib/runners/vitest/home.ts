import { memoize } from '../../base/collections.ts';
import { compileGlob } from '../../base/glob.ts';
import { foldersAbove, joinPath } from '../../base/paths.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';
import { withExtensions } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

export const CONFIGS = withExtensions('vitest.config', 'vite.config');
export const WORKSPACES = withExtensions('vitest.workspace', 'vitest.projects');

const nearest = byNearest(CONFIGS, ['package.json']);
const PROJECT_LIST = /\b(?:projects|workspace)\s*:|\bdefineWorkspace\(|export default \[/;

/** Whether a config in one folder has another folder, or its config, among its projects. No parser is loaded for this. */
function lists(snapshot: Snapshot, outer: string, inner: string): boolean {
  const paths = [inner, ...CONFIGS.map((name) => joinPath(inner, name)).filter((path) => snapshot.files.has(path))];
  return [...CONFIGS, ...WORKSPACES].some((name) => {
    const [, ...rest] = (readText(snapshot, joinPath(outer, name)) ?? '').split(PROJECT_LIST);
    // The strings of a project that is written in place are not paths of projects.
    let list = rest.join('');
    for (let last = ''; list !== last; list = list.replace(/\{[^{}]*:[^{}]*\}/g, '')) last = list;
    const patterns = [...(list.split(']')[0] as string).matchAll(/["'`](?:\.\/)?([^"'`]+?)\/?["'`]/g)];
    return patterns.some(([, pattern]) => paths.some(compileGlob(joinPath(outer, pattern as string))));
  });
}

const homes = perSnapshot((_: undefined, snapshot: Snapshot) =>
  memoize((folder: string): string => {
    const startsItself = /"test"\s*:\s*"[^"]*vitest/.test(readText(snapshot, joinPath(folder, 'package.json')) ?? '');
    const above = folder === '' || startsItself ? [] : foldersAbove(folder);
    return above.find((outer) => lists(snapshot, outer, folder)) ?? folder;
  }),
);

/** Where vitest is started for a file. A listed project runs from the config that lists it, as its tests expect. */
export const homeOf = (snapshot: Snapshot, file: string): string => homes(undefined, snapshot)(nearest(snapshot, file));
