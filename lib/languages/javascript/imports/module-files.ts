import { memoize } from '../../../base/collections.ts';
import { extensionOf, joinPath } from '../../../base/paths.ts';
import type { Sources } from '../../resolving/sources.ts';
import { asStrings } from './config-json.ts';
import type { Packages } from './packages.ts';

const SCRIPT = ['.ts', '.tsx', '.d.ts', '.js', '.jsx'];
/** What a written extension may stand for, in the compiler's order. */
const STANDS_FOR: Readonly<Record<string, readonly string[]>> = {
  '.js': SCRIPT,
  '.jsx': ['.tsx', '.ts', '.d.ts', '.jsx', '.js'],
  '.mjs': ['.mts', '.d.mts', '.mjs'],
  '.cjs': ['.cts', '.d.cts', '.cjs'],
};
/** A published declaration file may import the source that it was made from. */
const SOURCE_EXTENSION = /^\.[cm]?tsx?$/;
const APPENDED = [...SCRIPT, '.mjs', '.cjs', '.mts', '.cts', '.json', '.vue', '.svelte'];

export function isDeclaration(path: string): boolean {
  return /\.d\.([cm]?|\w+\.)ts$/.test(path);
}

/** Finds the file that a module path names. With `types` off it passes over declaration files, as a runtime does. */
export function moduleFinder(
  sources: Sources,
  packages: Packages,
  types: boolean,
): (path: string, onlyFolder?: boolean) => string | undefined {
  const first = (stem: string, endings: readonly string[]): string | undefined => {
    for (const ending of endings) {
      const found = types || !ending.startsWith('.d.') ? sources.find(stem + ending) : undefined;
      if (found) return found;
    }
    return undefined;
  };
  const asFile = (path: string): string | undefined => {
    const extension = extensionOf(path);
    const standsFor = STANDS_FOR[extension];
    const stem = path.slice(0, path.length - extension.length);
    if (standsFor) return (types ? undefined : sources.find(path)) ?? first(stem, standsFor) ?? first(path, APPENDED);
    if (extension === '') return first(path, APPENDED);
    const exact = types || !isDeclaration(path) ? sources.find(path) : undefined;
    if (SOURCE_EXTENSION.test(extension))
      return exact ?? first(stem, [`.d${extension.replace('x', '')}`]) ?? first(path, APPENDED);
    // The types of a component, a stylesheet or a data file stand beside it.
    return first(stem, [`.d${extension}.ts`]) ?? (exact && (first(path, ['.d.ts']) ?? exact)) ?? first(path, APPENDED);
  };
  const asIndex = (folder: string): string | undefined => first(joinPath(folder, 'index'), APPENDED);
  const asFolder = (folder: string): string | undefined => {
    const manifest = packages.at(folder)?.manifest;
    for (const entry of manifest ? asStrings([manifest.typings, manifest.types, manifest.main]) : []) {
      const found = asFile(joinPath(folder, entry)) ?? asIndex(joinPath(folder, entry));
      if (found) return found;
    }
    return asIndex(folder);
  };
  const asEither = memoize((path: string) => asFile(path) ?? asFolder(path));
  return (path, onlyFolder = false) => (onlyFolder || path === '' ? asFolder(path) : asEither(path));
}
