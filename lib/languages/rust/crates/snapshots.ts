import { groupBy, once } from '../../../base/collections.ts';
import { digest } from '../../../base/digest.ts';
import { withLineFeeds } from '../../../base/line-ends.ts';
import { folderOf, joinPath, nameOf } from '../../../base/paths.ts';
import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Linker } from '../../linker.ts';
import type { Crates } from './crates.ts';

// insta keeps each snapshot in `<crate>__<modules>__<name>.snap`, usually in `snapshots/` beside the test's file. The
// name is one that the test gives, or that of its function less `test_`, with `-2` for the second and `@row` for a row.

/** insta compares nothing of the header, nor the space at the end. */
const expected = (text: string): string =>
  digest(
    withLineFeeds(text)
      .replace(/^---\n[\s\S]*?\n---\n/, '')
      .trimEnd(),
  );

export function snapshotFinder(project: Project, snapshot: Snapshot, crates: Crates): Linker['snapshotsOf'] {
  const stored = once(() =>
    groupBy(
      [...snapshot.files.keys()].filter((path) => /\.snap(\.\w+)?$/.test(path) && !path.endsWith('.new')),
      (path) => crates.packageAround(path),
    ),
  );
  return (file, test, reached) => {
    const takers = reached.filter(({ uses }) => uses.some((name) => /snapshot\w*!$/.test(name)));
    if (takers.length === 0) return [];
    const all = stored().get(crates.packageAround(file)) ?? [];
    const names = [
      test.unit.title ?? '',
      ...reached.flatMap(({ declares = [], paths = [] }) => [...declares, ...paths]),
    ].map((name) => name.replaceAll('/', '__'));
    const homes = crates
      .membershipsOf(file)
      .map(({ target, path }) => [target.name.replaceAll('-', '_'), ...path, ...test.titles.slice(0, -1)].join('__'));
    const partsOf = (path: string): string[] =>
      /^(.*?)((?:-\d+)?(?:@.*)?\.snap(?:\.\w+)?)$/.exec(nameOf(path))?.slice(1) ?? [];
    const isNamed = (path: string): boolean =>
      names.some((name) =>
        [name, name.replace(/^test_/, '')].some((each) => `__${partsOf(path)[0]}`.endsWith(`__${each}`)),
      );
    const ofModule = all.filter((path) => homes.some((home) => nameOf(path).startsWith(`${home}__`)));
    const beside = all.filter((path) => folderOf(path) === joinPath(folderOf(file), 'snapshots'));
    // Where a name is worked out at run time, any snapshot of the module may be the one.
    const isInline = takers.every(({ uses }) => uses.includes('@'));
    const own =
      [ofModule.filter(isNamed), ...(isInline ? [] : [all.filter(isNamed), ofModule, beside])].find(
        ({ length }) => length > 0,
      ) ?? [];
    const digests = derive(project.cache, snapshot, 'insta-snapshots', own, expected, { maxBytes: 2e6, value: '' });
    return own.map((path) => ({
      file: path,
      digest: (digests.get(path) || snapshot.files.get(path)) + (partsOf(path)[1] ?? ''),
    }));
  };
}
