import { sep } from 'node:path';

/**
 * A glob for one file. Some runners read a backslash as a separator, so a special character goes in a class. Braces
 * are expanded before classes are read, and so can only be matched by `?`.
 */
export const globFor = (path: string, separator: string = sep): string =>
  path
    .replaceAll(separator, '/')
    .replace(/[[*?(]/g, '[$&]')
    .replace(/[{}\\]/g, '?');
