import type { Locked } from '../../../../schemas/lockfiles/lockfile.ts';
import { groupBy } from '../../../base/collections.ts';
import { TrothError } from '../../../base/errors.ts';
import type { FileProblem } from '../../../base/finding.ts';
import { listed } from '../../../base/output/words.ts';
import { folderOf, isWithin, joinPath, nameOf } from '../../../base/paths.ts';
import type { Ecosystem } from '../../../base/vocabulary/ecosystems.ts';
import { readScope } from '../../../graph/scope.ts';
import { readRecords } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { filesUnder, type Snapshot } from '../../../repo/snapshot.ts';

const FORMATS = [
  { format: 'npm-lock', ecosystem: 'npm', path: /(^|\/)(package-lock|npm-shrinkwrap)\.json$/ },
  { format: 'pnpm-lock', ecosystem: 'npm', path: /(^|\/)pnpm-lock\.yaml$/ },
  { format: 'yarn-lock', ecosystem: 'npm', path: /(^|\/)yarn\.lock$/ },
  { format: 'bun-lock', ecosystem: 'npm', path: /(^|\/)bun\.lock$/ },
  { format: 'poetry-lock', ecosystem: 'PyPI', path: /(^|\/)poetry\.lock$/ },
  { format: 'uv-lock', ecosystem: 'PyPI', path: /(^|\/)uv\.lock$/ },
  { format: 'requirements', ecosystem: 'PyPI', path: /(^|[/_.-])requirements([/_.-][^/]*)?\.txt$/i },
  { format: 'go-mod', ecosystem: 'Go', path: /(^|\/)go\.mod$/ },
] as const;

type Format = (typeof FORMATS)[number];

const MANIFESTS = new Map<string, Ecosystem>([
  ['package.json', 'npm'],
  ['pyproject.toml', 'PyPI'],
]);
const OTHER_LOCKFILES =
  /(^|\/)((Cargo|Gemfile|Pipfile|composer|deno|mix|pdm|pubspec)\.lock|packages\.lock\.json|pylock\.toml|gradle\.lockfile)$/;
const KINDS =
  'package-lock.json, npm-shrinkwrap.json, pnpm-lock.yaml, yarn.lock, bun.lock, requirements.txt, poetry.lock, uv.lock and go.mod';

export interface Inventory {
  readonly file: string;
  readonly ecosystem: Ecosystem;
  readonly packages: readonly Locked[];
  /** The project paths of the requirements files that it takes in. */
  readonly includes: readonly string[];
}

interface Lockfiles {
  readonly inventories: readonly Inventory[];
  readonly problems: readonly (FileProblem & { readonly fix?: string })[];
  readonly notes: readonly string[];
}

const formatOf = (path: string): Format | undefined => FORMATS.find((format) => format.path.test(path));

/** The files at or under the named paths. A file that is named is read even if the project's scope leaves it out. */
async function candidates(project: Project, snapshot: Snapshot, paths: readonly string[]) {
  const covers = await readScope(project, snapshot);
  const found = (paths.length > 0 ? paths : ['']).flatMap((path) => {
    if (!snapshot.files.has(path)) {
      const files = filesUnder(snapshot, path);
      if (files.length === 0 && path !== '')
        throw new TrothError(`${path} does not exist, is a link, or is ignored by git`);
      return files.filter(covers);
    }
    if (formatOf(path) || /(\.txt|bun\.lockb)$/.test(path)) return [path];
    throw new TrothError(`${path} is not a lockfile that troth reads`, `It reads ${KINDS}.`);
  });
  const files = new Set(found);
  const asked = (paths.length > 0 ? paths : ['']).flatMap((path) => filesUnder(snapshot, path));
  return { files: [...files], outOfScope: asked.filter((path) => formatOf(path) && !files.has(path)) };
}

function gaps(files: readonly string[], inventories: readonly Inventory[]): string[] {
  const isLocked = (manifest: string, wanted: Ecosystem): boolean =>
    inventories.some(({ file, ecosystem }) => ecosystem === wanted && isWithin(manifest, folderServed(file)));
  const unlocked = files.filter((path) => {
    const ecosystem = MANIFESTS.get(nameOf(path));
    return ecosystem && !isLocked(path, ecosystem);
  });
  const others = files.filter((path) => OTHER_LOCKFILES.test(path));
  return [
    ...listed('not checked, for want of a lockfile', unlocked),
    ...listed('not checked, since troth does not read their kind', others),
  ];
}

/** The folder whose code a lockfile pins the packages of. */
export function folderServed(file: string): string {
  const folder = folderOf(file);
  return nameOf(folder) === 'requirements' ? folderOf(folder) : folder;
}

export async function readLockfiles(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
): Promise<Lockfiles> {
  const { files, outOfScope } = await candidates(project, snapshot, paths);
  const inventories: Inventory[] = [];
  const notes = listed("not checked unless named, since the project's scope leaves them out", outOfScope);
  const problems: Lockfiles['problems'][number][] = files
    .filter((file) => nameOf(file) === 'bun.lockb' && !snapshot.files.has(file.slice(0, -1)))
    .map((file) => ({
      file,
      line: 1,
      message: "Bun's binary lockfile cannot be read",
      fix: 'bun install --save-text-lockfile --frozen-lockfile --lockfile-only',
    }));
  const named = (path: string): Format | undefined =>
    formatOf(paths.includes(path) && path.endsWith('.txt') ? 'requirements.txt' : path);

  for (const [kind, members] of groupBy(files, named)) {
    if (!kind) continue;
    // A Set's iterator sees what is added on the way.
    const queue = new Set(members);
    for (const file of queue) {
      const parsed = (await readRecords(project, snapshot, kind.format, [file])).get(file);
      if (!parsed?.ok) {
        problems.push(...(parsed?.problems ?? []).map((problem) => ({ file, ...problem })));
        continue;
      }
      const includes = (parsed.value.includes ?? []).map((include) => joinPath(folderOf(file), include));
      for (const include of includes) {
        if (snapshot.files.has(include)) queue.add(include);
        else
          problems.push({
            file,
            line: 1,
            message: `it takes in ${nameOf(include)}, which is not a file of this project`,
          });
      }
      inventories.push({ file, ecosystem: kind.ecosystem, packages: parsed.value.packages, includes });
      notes.push(...(parsed.value.notes ?? []));
      if (includes.length === 0 && parsed.value.packages.every(({ origin }) => origin === 'own'))
        notes.push(`${file} lists no package`);
    }
  }
  if (inventories.length + problems.length === 0)
    throw new TrothError('there is no lockfile to check', `troth reads ${KINDS}, unless git ignores them.`);
  return { inventories, problems, notes: [...notes, ...gaps(files, inventories)] };
}
