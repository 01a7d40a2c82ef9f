import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { projectPath } from '../../base/paths.ts';
import type { Batch } from '../runner.ts';
import { instrument, type Sites, sitesOf } from './instrument.ts';

/** A package as `go list -json` gives it. File names count from `Dir`. */
export interface GoPackage {
  readonly ImportPath: string;
  readonly Dir?: string;
  readonly Name?: string;
  readonly Deps?: readonly string[];
  readonly Module?: { readonly Path: string; readonly Dir: string; readonly Main?: boolean };
  readonly GoFiles?: readonly string[];
  readonly CgoFiles?: readonly string[];
  readonly SFiles?: readonly string[];
  readonly IgnoredGoFiles?: readonly string[];
  readonly EmbedFiles?: readonly string[];
  readonly EmbedPatterns?: readonly string[];
}

export const LIST_FIELDS =
  'ImportPath,Dir,Name,Deps,Module,GoFiles,CgoFiles,SFiles,IgnoredGoFiles,EmbedFiles,EmbedPatterns';

/** A listing is one JSON object after another. */
export const readListing = (listing: string): GoPackage[] => JSON.parse(`[${listing.replace(/^\}\r?\n\{/gm, '},{')}]`);

export const ownPackages = ({ root }: Batch, packages: readonly GoPackage[]): GoPackage[] =>
  packages.filter(({ Dir }) => Dir && projectPath(root, Dir) !== undefined);

/** Go's log misses what C opens, and what C that was translated to Go does. The standard library's C opens no project file. */
export const callsC = ({ Module, CgoFiles, ImportPath }: GoPackage): boolean =>
  Module !== undefined && (CgoFiles !== undefined || ImportPath.startsWith('modernc.org/libc'));

const isTestMain = ({ ImportPath, Name }: GoPackage): boolean => Name === 'main' && ImportPath.endsWith('.test');

/** The packages that go into the test binary of a folder. */
export function linkedInto(packages: readonly GoPackage[], folder: string): GoPackage[] {
  const needed = new Set(packages.find((each) => each.Dir === folder && isTestMain(each))?.Deps);
  return packages.filter(({ ImportPath }) => needed.has(ImportPath));
}

/** What the compiler reads for a package beside its plain Go files, and where a new file would join it. */
export function sourcesOf({ Dir = '', ...lists }: GoPackage): string[] {
  const ignored = lists.IgnoredGoFiles?.filter((name) => !name.endsWith('_test.go'));
  const names = [lists.CgoFiles, lists.SFiles, lists.EmbedFiles, ignored].flatMap((list) => list ?? []);
  const embedded = (lists.EmbedPatterns ?? []).flatMap((pattern) => {
    const fixed = pattern.replace(/^all:/, '').replace(/[^/]*[*?[].*/, '');
    return lists.EmbedFiles?.includes(fixed) ? [] : [join(fixed, '**')];
  });
  return [...names, ...embedded, '*.go'].map((name) => join(Dir, name));
}

export interface Overlay {
  readonly flags: readonly string[];
  has(path: string): boolean;
}

const NO_OVERLAY: Overlay = { flags: [], has: () => false };

/**
 * Writes instrumented copies of the module's files into the scratch folder, and gives the flag that makes the compiler
 * read those instead. Go's own coverage could only tell tests apart with a process for each.
 */
export async function overlayFor(batch: Batch, packages: readonly GoPackage[]): Promise<Overlay> {
  const module = packages.find(({ Module }) => Module?.Main && Module.Dir === batch.cwd)?.Module;
  if (!module) return NO_OVERLAY;
  const shelf = batch.project.cache.shelf<Sites>('go-probe-sites');
  const replace: Record<string, string> = { [join(module.Dir, 'trothprobe', 'probe.go')]: batch.probe('probe.go') };
  for (const each of packages.filter((candidate) => candidate.Module?.Dir === module.Dir && !isTestMain(candidate))) {
    for (const path of (each.GoFiles ?? []).map((name) => join(each.Dir as string, name))) {
      if (replace[path]) continue;
      const source = readFileSync(path, 'utf8');
      const sites = shelf.get(digest(source)) ?? sitesOf(await batch.project.parser('go'), source);
      // A trace that lacked one file would say that no test runs it.
      if (!sites) return NO_OVERLAY;
      shelf.set(digest(source), sites);
      const copy = join(batch.scratch, `${digest(path)}.go`);
      const id = digest(basename(path)).slice(0, 8);
      writeFileSync(copy, instrument(source, sites, path, id, `${module.Path}/trothprobe`));
      replace[path] = copy;
    }
  }
  writeFileSync(join(batch.scratch, 'overlay.json'), JSON.stringify({ Replace: replace }));
  return { flags: [`-overlay=${join(batch.scratch, 'overlay.json')}`], has: (path) => path in replace };
}
