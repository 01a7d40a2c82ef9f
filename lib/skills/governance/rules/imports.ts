import { groupBy } from '../../../base/collections.ts';
import { compileGlob } from '../../../base/glob.ts';
import { extensionOf, folderOf, isWithin } from '../../../base/paths.ts';
import { builtin } from '../../../graph/builtin.ts';
import { unreadConfigs } from '../../../graph/unread-configs.ts';
import { type Edge, type FileNode, isInternal } from '../../../languages/contract.ts';
import { languageOf } from '../../../languages/languages.ts';
import type { Project } from '../../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../../repo/snapshot.ts';
import { type Breach, type Inspection, type Inspector, type PathTest, pathTest, type Rule } from './rules.ts';

const EXTERNAL = 'external:';
const nodesOf = perSnapshot(() => new Map<string, FileNode>());

export function hasImports(path: string): boolean {
  return builtin.languages.has(extensionOf(path));
}

/** Reads with the built-in backend and no scope, so that no setting can hide an import from a rule. */
export async function readNodes(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
): Promise<Map<string, FileNode>> {
  const known = nodesOf(project, snapshot);
  const unseen = paths.filter((path) => !known.has(path) && snapshot.files.has(path));
  for (const [path, node] of unseen.length > 0 ? await builtin.extract(project, snapshot, unseen) : [])
    known.set(path, node);
  return new Map(paths.flatMap((path) => (known.has(path) ? [[path, known.get(path) as FileNode]] : [])));
}

/** The imports that a file's author wrote. What convention adds to a statement, such as a parent package, is left out. */
export function writtenImports(node: FileNode, rule: Rule): Edge[] {
  const edges = node.imports.filter(
    ({ kind, typeOnly }) => kind !== 'references' && !(typeOnly && rule.type_imports === 'ignore'),
  );
  return [...groupBy(edges, ({ line, specifier }) => `${line} ${specifier}`).values()].flatMap((statement) => {
    const named = statement.filter((edge) => edge.provenance === 'extracted');
    return named.length > 0 ? named : statement;
  });
}

/** Why some of a file's imports are unknown. Without the config above it, an alias looks like a package. */
export function whyUnread(project: Project, snapshot: Snapshot, file: string, node: FileNode): string | undefined {
  if (node.problem) return `its imports could not all be read (${node.problem})`;
  const config = [...unreadConfigs(project, snapshot)].find(([path]) => isWithin(file, folderOf(path)));
  const mayHaveAlias =
    config && node.imports.some(({ to, specifier }) => !isInternal(to) && languageOf(file)?.mayBeAlias?.(specifier));
  return mayHaveAlias ? `${config[0]} could not be read: ${config[1]}` : undefined;
}

export function unreadFiles(
  project: Project,
  snapshot: Snapshot,
  nodes: ReadonlyMap<string, FileNode>,
): Inspection['unchecked'] {
  return [...nodes].flatMap(([file, node]) => {
    const reason = whyUnread(project, snapshot, file, node);
    return reason ? [{ file, reason }] : [];
  });
}

/** Go imports a folder, and so does a wildcard: a file that is added to it is no new dependency. */
function importedUnit({ to, specifier }: Edge, file: string): string {
  return isInternal(to) && (languageOf(file)?.importsFolders || specifier.endsWith('*')) ? `${folderOf(to)}/` : to;
}

/** A package answers to its name and to the path that is imported; `fs` and `node:fs` are one. */
function packageNames({ to, specifier }: Edge, file: string): string[] {
  const names = [to.slice(EXTERNAL.length), specifier];
  const spell = languageOf(file)?.packageNames;
  return spell ? names.flatMap(spell) : [...names, specifier.replaceAll('.', '/')];
}

const isPackage = (pattern: string): boolean => pattern.replace(/^!/, '').startsWith(EXTERNAL);

/** Under `allow_imports`, the files that a rule covers may import each other. */
export async function forbiddenFileTest(project: Project, rule: Rule, isCovered: PathTest): Promise<PathTest> {
  const isListed = await pathTest(
    project,
    rule.patterns.filter((pattern) => !isPackage(pattern)),
  );
  return rule.kind === 'forbid_imports' ? isListed : (path) => !isListed(path) && !isCovered(path);
}

function forbiddenPackageTest({ kind, patterns }: Rule): (names: readonly string[]) => boolean {
  const packages = patterns.filter(isPackage).map((pattern) => ({
    includes: !pattern.startsWith('!'),
    matches: compileGlob(`${pattern.slice(pattern.indexOf(':') + 1)}/**`),
  }));
  return (names) => {
    const isListed = packages.findLast(({ matches }) => names.some(matches))?.includes ?? false;
    return isListed === (kind === 'forbid_imports');
  };
}

/** `forbid_imports` and `allow_imports`. */
export const inspectImports: Inspector = async (project, snapshot, rule, paths, isCovered) => {
  const nodes = await readNodes(project, snapshot, paths.filter(hasImports).filter(isCovered));
  const isForbiddenFile = await forbiddenFileTest(project, rule, isCovered);
  const isForbiddenPackage = forbiddenPackageTest(rule);
  const breaches: Breach[] = [];
  const unresolved: { file: string; line: number }[] = [];
  for (const [file, node] of nodes) {
    const reported = new Set<string>();
    for (const edge of writtenImports(node, rule)) {
      if (edge.to.startsWith('unresolved:')) {
        unresolved.push({ file, line: edge.line });
        continue;
      }
      const isForbidden = edge.to.startsWith(EXTERNAL)
        ? isForbiddenPackage(packageNames(edge, file))
        : isForbiddenFile(edge.to.replace(/^outside:/, ''));
      const subject = importedUnit(edge, file);
      // A second import of one target adds no dependency.
      if (!isForbidden || reported.has(subject)) continue;
      reported.add(subject);
      breaches.push({ file, line: edge.line, subject, message: `imports ${subject}` });
    }
  }
  return { breaches, unchecked: unreadFiles(project, snapshot, nodes), unresolved };
};
