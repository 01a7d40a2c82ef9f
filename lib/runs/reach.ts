import { digest } from '../base/digest.ts';
import { isWithin, KNOWLEDGE_BASE } from '../base/paths.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';

/** Which of a snapshot's files, in sorted order, any test loads, and a digest of their content ids at the time. */
interface Reach {
  readonly marks: string;
  readonly ids: string;
}

/** Files that can change where an import leads, wherever they stand. */
const isResolutionConfig = (path: string): boolean =>
  /\.(jsonc?|toml|cfg|mod|work|yaml)$/.test(path) && !isWithin(path, KNOWLEDGE_BASE);

/**
 * For each behavior whose imports or configuration a change meets, the reason.
 *
 * Most commits meet none, and following every import to learn that would be most of a hook's time. So what the tests
 * reach is remembered. It stays the same for as long as the names of all files and the contents of the reached ones do.
 */
export async function reachedByChange(
  project: Project,
  { base, head, paths, deleted }: Change,
  behaviors: readonly Behavior[],
): Promise<Map<Behavior, string>> {
  const reasons = new Map<Behavior, string>();
  if (paths.size === 0 || behaviors.length === 0) return reasons;
  const names = [...head.files.keys()].sort();
  const tests = new Set(behaviors.map(({ adapter, test, entry }) => `${adapter}\0${test?.file}\0${entry}`));
  const key = digest([...names, ...tests].join('\0'));
  const idsOf = (files: readonly string[]): string => digest(files.map((path) => head.files.get(path)).join());
  const shelf = project.cache.shelf<Reach>('test-reach');
  const known = shelf.get(key);
  if (known && deleted.length === 0) {
    const reached = names.filter((_, index) => known.marks[index] === '1');
    if (!reached.some((path) => paths.has(path)) && idsOf(reached) === known.ids) return reasons;
  }

  const { readInputs } = await import('./inputs.ts');
  const config = [...paths].find(isResolutionConfig);
  const loadedBefore = new Map<string, string>();
  // Only a deletion or a changed config can take an import away while every file that the head loads stays the same.
  for (const snapshot of deleted.length > 0 || config ? [base, head] : [head]) {
    const { testFiles } = await readInputs(project, snapshot, behaviors);
    for (const { key: name, code, configuration, behaviors: members } of testFiles) {
      const [loaded, setting] = [code, configuration].map((files) => files.find((path) => paths.has(path)));
      const isRedirected = config && (loadedBefore.get(name) ?? code.join()) !== code.join();
      const reason =
        (loaded && `${loaded} changed, which its test loads`) ||
        (setting && `${setting} changed, which configures its runner`) ||
        (isRedirected && "its test's imports now lead to other files");
      if (reason) for (const behavior of members) reasons.set(behavior, reason);
      if (config) loadedBefore.set(name, code.join());
    }
    if (snapshot !== head) continue;
    const all = new Set(testFiles.flatMap(({ code, configuration }) => [...code, ...configuration]));
    const isMarked = (path: string): boolean => all.has(path) || isResolutionConfig(path);
    const ids = idsOf(names.filter(isMarked));
    if (ids !== known?.ids) shelf.set(key, { marks: names.map((path) => Number(isMarked(path))).join(''), ids });
  }
  return reasons;
}
