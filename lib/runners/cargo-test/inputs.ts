import { groupBy, memoize, once, sortedUnique } from '../../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { cratesOf } from '../../languages/rust/crates/crates.ts';
import type { Package, Target } from '../../languages/rust/crates/packages.ts';
import type { Project } from '../../repo/project.ts';
import { filesUnder, perSnapshot, type Snapshot } from '../../repo/snapshot.ts';

// Nothing watches what a test of Rust reads. So it is taken to read every file of its package that is neither the code
// of another crate nor prose, and whatever a string in its code names.

/** Below the folder of a package. */
const UNREAD =
  /^(?:[^/]*|docs?\/.*)\.(?:mdx?|markdown|rst|adoc)$|^(?:readme|changelog|licen[cs]e|copying|notice|authors)[^/]*$|^\.(?!env|config\/)/i;

const finderOf = perSnapshot(async (project: Project, snapshot: Snapshot) => {
  const crates = await cratesOf(project, snapshot);
  const isCode = (path: string): boolean => crates.membershipsOf(path).length > 0;
  const others = once(() =>
    groupBy(
      [...snapshot.files.keys()].filter(
        (path) => !isCode(path) && !crates.isForeign(path) && !isWithin(path, KNOWLEDGE_BASE),
      ),
      crates.packageAround,
    ),
  );
  const dataOf = memoize((owner: Package): string[] =>
    (others().get(owner) ?? []).filter(
      (path) => !UNREAD.test(owner.folder ? path.slice(owner.folder.length + 1) : path),
    ),
  );
  const under = memoize((path: string): string[] => filesUnder(snapshot, path));

  /** A path may start at its file, as that of an `include_str!` does, or at its package, where tests run. */
  const namedBy = (file: string, { folder }: Package): string[] =>
    (crates.scans.get(file)?.paths ?? []).flatMap((text) => {
      const fixed = text.replace(/^\//, '').replace(/[^/]*[*{].*/, '');
      if (!/[^./]/.test(fixed)) return [];
      return [folderOf(file), folder]
        .map((start) => joinPath(start, fixed))
        .filter((path) => path !== '')
        .flatMap(under);
    });

  const codeOf = (target: Target, withTests: boolean): string[] =>
    [...crates.filesOf(target)].flatMap(([file, { isTestOnly }]) =>
      withTests || !isTestOnly ? [file, ...namedBy(file, target.owner)] : [],
    );

  const ofTarget = memoize((target: Target): string[] => {
    const { owner, kind } = target;
    // A test may start the programs of its package, and `cargo test` fails if an example does not compile.
    const built = (each: Package): RegExp =>
      each !== owner ? /^(lib|build)$/ : kind === 'test' ? /^(lib|build|bin)$/ : /^(lib|build|example)$/;
    const configs = foldersAbove(owner.manifest).flatMap((folder) =>
      ['config', 'config.toml'].map((name) => joinPath(folder, '.cargo', name)),
    );
    const needed = crates
      .neededBy(owner)
      .flatMap((each) => [
        each.manifest,
        ...dataOf(each).filter((path) => each === owner || !isWithin(path, joinPath(each.folder, 'tests'))),
        ...each.targets.filter((other) => built(each).test(other.kind)).flatMap((other) => codeOf(other, false)),
      ]);
    // Any member of the workspace may turn a feature on.
    const fellows = crates.packages
      .filter((each) => each.workspace === owner.workspace && each.isDefault)
      .map(({ manifest }) => manifest);
    return sortedUnique([...codeOf(target, true), ...needed, ...configs, ...fellows]).filter((path) =>
      snapshot.files.has(path),
    );
  });
  return (file: string): string[] => [...new Set(crates.membershipsOf(file).flatMap(({ target }) => ofTarget(target)))];
});

/** All that the verdicts of a file's tests rest on: its crate, the crates that that is built with, and their data. */
export const inputsOf = async (project: Project, snapshot: Snapshot, file: string): Promise<string[]> =>
  (await finderOf(project, snapshot))(file);
