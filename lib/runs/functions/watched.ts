import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { isWithin, projectPath } from '../../base/paths.ts';
import { languageOf, testsOf } from '../../languages/languages.ts';
import { isNamedAsTest } from '../../languages/test-files.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Watched } from '../../runners/shared/trace.ts';
import type { Site } from '../../syntax/functions.ts';
import type { Place } from '../batch.ts';
import type { TestFile } from '../inputs.ts';
import { readTables } from './tables.ts';

/** In a package with no more files than this, those that no import shows are watched too, as a child process loads them. */
const MAX_UNIMPORTED = 600;
const FOREIGN = /(^|\/)(node_modules|vendor|third_party|dist|build|docs?|bench(marks?)?|\.[^/]+)\/|\.(min|d)\.\w+$/;

/** Tells the probes where each script's calls are to be counted. They add that as a runner reads the file. Gives whether any is. */
export async function writeWatched(
  project: Project,
  snapshot: Snapshot,
  targets: readonly TestFile[],
  { root, cwd, scratch }: Place,
): Promise<boolean> {
  const { adapter } = targets[0] as TestFile;
  if (!adapter.weaves) return false;
  const isScript = (path: string): boolean => languageOf(path)?.name === adapter.weaves;
  const loaded = [...new Set(targets.flatMap(({ code, configuration }) => [...code, ...configuration]))].filter(
    isScript,
  );
  const folder = projectPath(root, cwd) ?? '';
  const others = [...snapshot.files.keys()].filter(
    (path) => isWithin(path, folder) && isScript(path) && !FOREIGN.test(path) && !isNamedAsTest(path),
  );
  const large = { maxBytes: 2e6, value: false };
  const takesText = (text: string, path: string): boolean => testsOf(path).takesText?.test(text) ?? false;
  const takers = derive(project.cache, snapshot, 'takes-text', loaded, takesText, large);
  if ([...takers.values()].includes(true)) return false;

  const planned = new Set(targets.map(({ file }) => file));
  // Where test files share a process, their start and end tell whose a call at load time is.
  const paths = [...loaded, ...(others.length <= MAX_UNIMPORTED ? others : [])].filter(
    (path) => adapter.sharesProcess || !planned.has(path),
  );
  const rows = [...(await readTables(project, snapshot, paths))].flatMap(
    ([path, { site, length, functions }]): Watched[] => {
      const sites = planned.has(path) ? [] : functions.map((each) => each.site as Site);
      return site ? [[join(root, path), Number.parseInt(digest(path).slice(0, 12), 16), length, site[0], sites]] : [];
    },
  );
  writeFileSync(join(scratch, 'watched.json'), JSON.stringify(rows));
  return rows.length > 0;
}
