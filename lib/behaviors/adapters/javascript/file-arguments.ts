import { sep } from 'node:path';

/** Windows takes a command line of 32,767 characters. The rest is left for flags, quotes and escapes. */
const roomFor = (platform: string): number => (platform === 'win32' ? 24_000 : 400_000);

/** Files in as few lists as will each fit on a command line, once they are spelled as arguments. */
export function fitCommandLines(
  files: readonly string[],
  spell: (file: string) => string = String,
  platform: string = process.platform,
): string[][] {
  const parts: string[][] = [];
  let room = 0;
  for (const file of files) {
    const size = spell(file).length + ' ""'.length;
    if (size > room) {
      parts.push([]);
      room = roomFor(platform);
    }
    parts.at(-1)?.push(file);
    room -= size;
  }
  return parts;
}

/**
 * A glob for one file. Some runners read a backslash as a separator, so a special character goes in a class. Braces
 * are expanded before classes are read, and so can only be matched by `?`.
 */
export const globFor = (path: string, separator: string = sep): string =>
  path
    .replaceAll(separator, '/')
    .replace(/[[*?(]/g, '[$&]')
    .replace(/[{}\\]/g, '?');
