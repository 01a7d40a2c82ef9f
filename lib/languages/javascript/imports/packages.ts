import { memoize } from '../../../base/collections.ts';
import { compileGlob } from '../../../base/glob.ts';
import { cleanPath, folderOf, foldersAbove, joinPath } from '../../../base/paths.ts';
import { readRecords } from '../../../repo/derive.ts';
import type { Sources } from '../../resolving/sources.ts';
import { asObject, asStrings, type JsonObject, type ReadConfig } from './config-json.ts';

export interface Package {
  readonly folder: string;
  readonly manifest: JsonObject;
}

export interface Packages {
  at(folder: string): Package | undefined;
  /** The package that a folder belongs to. */
  around(folder: string): Package | undefined;
  /** The package that a package manager would link to this name for the files of a folder. */
  linked(folder: string, name: string): Package | undefined;
}

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const FOLDER_RANGE = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.+)/;
const ALIAS_RANGE = /^(workspace|npm):(@?[^@*^~]+)@/;

export function packageName(specifier: string): string {
  const slash = specifier.indexOf('/', specifier.startsWith('@') ? specifier.indexOf('/') + 1 : 0);
  return slash === -1 ? specifier : specifier.slice(0, slash);
}

/** Tests a folder against the member patterns of the workspace at `root`, of which those with a `!` exclude. */
export function memberMatcher(root: string, patterns: readonly string[]): (folder: string) => boolean {
  const compile = (pattern: string) => compileGlob(joinPath(root, cleanPath(pattern.replace(/^!/, ''))));
  const included = patterns.filter((pattern) => !pattern.startsWith('!')).map(compile);
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map(compile);
  return (folder) =>
    folder === root || (included.some((matches) => matches(folder)) && !excluded.some((matches) => matches(folder)));
}

/** The member patterns of each pnpm workspace, by its folder. */
async function pnpmWorkspaces(sources: Sources): Promise<Map<string, string[]>> {
  const patterns = new Map<string, string[]>();
  const files = sources.named('pnpm-workspace.yaml');
  for (const [file, parsed] of await readRecords(sources.project, sources.snapshot, 'pnpm-workspace', files)) {
    sources.consulted(file, parsed.ok ? undefined : parsed.problems[0]?.message);
    if (parsed.ok) patterns.set(folderOf(file), parsed.value.packages);
  }
  return patterns;
}

export async function findPackages(sources: Sources, read: ReadConfig): Promise<Packages> {
  const pnpm = await pnpmWorkspaces(sources);
  const at = memoize((folder: string): Package | undefined => {
    const manifest = read(joinPath(folder, 'package.json'));
    return manifest && { folder, manifest };
  });
  const around: Packages['around'] = memoize((folder) => at(folder) ?? (folder ? around(folderOf(folder)) : undefined));

  function byName(isMember: (folder: string) => boolean): Map<unknown, Package> {
    // Longest path first, so that a fixture deep in the tree does not take the name of a real package.
    const folders = sources
      .named('package.json')
      .map(folderOf)
      .filter(isMember)
      .sort((a, b) => b.length - a.length);
    return new Map(folders.flatMap((folder) => at(folder) ?? []).map((found) => [found.manifest.name, found]));
  }

  const membersAt = memoize((root: string): Map<unknown, Package> | undefined => {
    const { workspaces } = at(root)?.manifest ?? {};
    const patterns = [...(pnpm.get(root) ?? []), ...asStrings(workspaces), ...asStrings(asObject(workspaces).packages)];
    return patterns.length > 0 ? byName(memberMatcher(root, patterns)) : undefined;
  });

  let everyPackage: Map<unknown, Package> | undefined;

  function link(owner: string, name: string): Package | undefined {
    const ancestors = foldersAbove(joinPath(owner, '_'));
    const [dependency] = ancestors.flatMap((folder) =>
      DEPENDENCY_FIELDS.flatMap((field) => asStrings(asObject(at(folder)?.manifest[field])[name])).map((range) => ({
        folder,
        range,
      })),
    );
    const [, path] = FOLDER_RANGE.exec(dependency?.range ?? '') ?? [];
    if (dependency && path) {
      const folder = joinPath(dependency.folder, cleanPath(path));
      return at(folder) ?? { folder, manifest: {} };
    }
    const [, protocol, realName = name] = ALIAS_RANGE.exec(dependency?.range ?? '') ?? [];
    if (protocol === 'npm') return undefined;
    const workspaces = ancestors.flatMap((folder) => membersAt(folder) ?? []);
    if (workspaces.length > 0) return workspaces.find((members) => members.has(realName))?.get(realName);
    // Lerna, Rush, Nx and `npm link` join packages that no workspace lists.
    everyPackage ??= byName(() => true);
    return everyPackage.get(realName);
  }

  const linksOf = memoize((owner: string) => memoize((name: string) => link(owner, name)));
  return { at, around, linked: (folder, name) => linksOf(around(folder)?.folder ?? '')(name) };
}
