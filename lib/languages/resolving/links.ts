import { readlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { blobId } from '../../base/digest.ts';
import { cleanPath, folderOf, joinPath, leavesProject } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { isSource } from '../product-code.ts';

export interface Links {
  /** Where each symbolic link that stays in the project leads. */
  readonly inside: ReadonlyMap<string, string>;
  readonly escaping: readonly string[];
}

const MAX_HOPS = 8;

/** A snapshot holds only the id of a link's text. The text on disk serves if it has that id. */
function linkText(root: string, path: string, id: string): string | undefined {
  try {
    const bytes = readlinkSync(join(root, path), 'buffer');
    return blobId(bytes, id) === id ? bytes.toString() : undefined;
  } catch {
    // A submodule, or a link that this checkout lacks.
    return undefined;
  }
}

export const readLinks = perSnapshot((project: Project, snapshot): Links => {
  const inside = new Map<string, string>();
  const escaping: string[] = [];
  for (const [path, id] of snapshot.links) {
    const text = linkText(project.root, path, id);
    if (text === undefined) continue;
    const target = joinPath(folderOf(path), cleanPath(text));
    if (isAbsolute(text) || leavesProject(target)) escaping.push(path);
    else inside.set(path, target);
  }
  return { inside, escaping: escaping.sort() };
});

/** The path with each link on it replaced by its target. */
export function followLinks({ inside }: Links, path: string): string {
  let real = path;
  for (let hop = 0; hop < MAX_HOPS && inside.size > 0; hop++) {
    let link = real;
    while (link !== '' && !inside.has(link)) link = folderOf(link);
    if (link === '') break;
    real = joinPath(inside.get(link) as string, `.${real.slice(link.length)}`);
  }
  return real;
}

/** A snapshot in which a link to a source file of the project is a file too, as it is to a compiler. */
export function withLinkedSources(
  project: Project,
  snapshot: Snapshot,
): { snapshot: Snapshot; linked: Map<string, string> } {
  const links = readLinks(project, snapshot);
  const targets = [...links.inside.keys()].filter(isSource).map((link) => [link, followLinks(links, link)] as const);
  const linked = new Map(targets.filter(([, real]) => snapshot.files.has(real)));
  if (linked.size === 0) return { snapshot, linked };
  const files = new Map(snapshot.files);
  for (const [link, real] of linked) files.set(link, snapshot.files.get(real) as string);
  const read: Snapshot['read'] = (paths, budget) =>
    snapshot.read(
      paths.map((path) => linked.get(path) ?? path),
      budget,
    );
  return { snapshot: { ...snapshot, files, read }, linked };
}
