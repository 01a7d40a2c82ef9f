import { isWithin, joinPath, nameOf } from '../../../base/paths.ts';
import type { Sources } from '../../resolving/sources.ts';
import { asStrings } from './config-json.ts';
import type { Package } from './packages.ts';
import type { TsConfigs } from './tsconfig.ts';

// A package's build output is seldom in git, so an import of it stands for the source that it is built from.

export const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out|esm|cjs|es|types)(\/(esm|cjs|es|types|dts|src))*\//;
const OUTPUT_EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
const BUNDLE_FLAVOUR = /\.(module|esm|es|cjs|umd|min)$/;

/** Where the source of an output may be, best first: by the package's tsconfig, then by the usual names. */
export function sourcesOfOutput(sources: Sources, configs: TsConfigs, { folder }: Package, output: string): string[] {
  const built = joinPath(folder, output).replace(OUTPUT_EXTENSION, '');
  const src = joinPath(folder, 'src');
  const configured = configs
    .building(folder)
    .flatMap(({ outDir, rootDir = src }) =>
      outDir && isWithin(built, outDir) ? [joinPath(rootDir, `.${built.slice(outDir.length)}`)] : [],
    );
  const stem = output.replace(BUILD_FOLDER, '').replace(OUTPUT_EXTENSION, '');
  const bundle = stem.replace(BUNDLE_FLAVOUR, '').toLowerCase();
  const bundled = sources
    .filesIn(src)
    .filter((path) => nameOf(path).replace(OUTPUT_EXTENSION, '').toLowerCase() === bundle);
  return [...configured, joinPath(src, stem), joinPath(src, 'lib', stem), joinPath(folder, stem), ...bundled];
}

/** The same for a subpath whose output is named after no source. */
export function sourcesOfSubpath({ folder, manifest }: Package, subpath: string): string[] {
  const entries = subpath === '.' ? asStrings([manifest.source, 'src/index', 'src/main']) : [`src/${subpath}`];
  return entries.map((entry) => joinPath(folder, entry));
}
