import { isAbsolute, posix, relative, sep } from 'node:path';

// A project path is relative to the project root and `/`-separated on every platform. The root itself is ''.

export const KNOWLEDGE_BASE = 'knowledge-base';

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot) : '';
}

export function isMarkdown(path: string): boolean {
  return /\.(md|mdx|markdown|mdown|mkd)$/i.test(path);
}

/** A file's name without its folder and its extension. */
export function bareNameOf(path: string): string {
  return nameOf(path.slice(0, path.length - extensionOf(path).length));
}

export function joinPath(...parts: string[]): string {
  // Most paths have no empty, `.` or `..` part, and normalising them would be much of a warm command's time.
  const plain = parts.join('/');
  if (!/(^|\/)\.{0,2}(\/|$)/.test(plain)) return plain;
  const joined = posix.join(...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

/** A path as a person typed it into a record (`./a`, `a\b`, `a/`), as a project path. */
export function cleanPath(path: string): string {
  if (/^[\w-]+([./][\w-]+)*$/.test(path)) return path;
  return joinPath(path.trim().replaceAll('\\', '/'));
}

export function leavesProject(path: string): boolean {
  return path === '..' || path.startsWith('../') || path.startsWith('/') || /^[A-Za-z]:/.test(path);
}

export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** The folders that hold a path, from its own up to the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders.at(-1)) folders.push(folderOf(folders.at(-1) as string));
  return folders;
}

/** The project path of a file on disk, if it lies under `root`. */
export function projectPath(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  const slashed = path.split(sep).join('/');
  return isAbsolute(path) || leavesProject(slashed) ? undefined : slashed;
}

/** How to name a file that may lie anywhere: from the project root, going up with `..` if need be. */
export function pathFrom(root: string, absolute: string): string {
  return relative(root, absolute).split(sep).join('/');
}
