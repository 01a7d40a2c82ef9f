import { memoize } from '../../../base/collections.ts';
import { compileGlob } from '../../../base/glob.ts';
import { extensionOf, folderOf, joinPath } from '../../../base/paths.ts';
import { type Edge, isInternal, type Relation } from '../../contract.ts';
import { edgeTo, type ImportReader, type Target } from '../../imports.ts';
import { scanComponent } from './components.ts';
import { CONFIG_JSON } from './config-json.ts';
import { denoFinder } from './deno.ts';
import { isDeclaration } from './module-files.ts';
import { findPackages } from './packages.ts';
import { type Importer, specifierResolver } from './resolve.ts';
import { type ImportForm, type ModuleScan, scanModule } from './scan.ts';
import { findTsConfigs } from './tsconfig.ts';

const RELATIONS: Readonly<Record<ImportForm, Relation>> = {
  import: 'imports',
  require: 'imports',
  export: 're_exports',
  mention: 'references',
  file: 'references',
  glob: 'references',
  computed: 'imports',
};

const COMPONENTS = ['.vue', '.svelte', '.astro'];

export const imports: ImportReader<ModuleScan> = {
  scan: (text, extension) => (COMPONENTS.includes(extension) ? scanComponent : scanModule)(text, extension),
  async resolver(sources) {
    const read = memoize((path: string) => sources.config(path, CONFIG_JSON));
    const packages = await findPackages(sources, read);
    const configs = findTsConfigs(read, packages);
    const denoAt = denoFinder(sources, read);
    const forCompiler = specifierResolver(sources, packages, configs, true);
    const forRuntime = specifierResolver(sources, packages, configs, false);

    const matching = memoize((pattern: string): Target[] => {
      const wildcard = pattern.search(/[*?{]/);
      const candidates = sources.filesUnder(folderOf(wildcard === -1 ? pattern : pattern.slice(0, wildcard)));
      return candidates.filter(compileGlob(pattern)).map((to) => ({ to, inferred: true }));
    });

    /** A runtime passes over a declaration file, and takes `./a.js` at its word if that file is there beside `a.ts`. */
    function mayLoadAnother(found: string, specifier: string): boolean {
      const written = extensionOf(specifier);
      const literal = found.slice(0, found.lastIndexOf('.')) + written;
      return isDeclaration(found) || (!found.endsWith(written) && sources.snapshot.files.has(literal));
    }

    function targets(importer: Importer, specifier: string, form: ImportForm): Target[] {
      const { folder } = importer;
      if (form === 'glob') {
        const base = specifier.startsWith('/') ? (packages.around(folder)?.folder ?? '') : folder;
        if (specifier.startsWith('!')) return [];
        return /^[./]/.test(specifier)
          ? matching(joinPath(base, `./${specifier}`))
          : [{ to: `unresolved:${specifier}` }];
      }
      if (form === 'computed') {
        const candidates = /^\.\.?\//.test(specifier) ? matching(joinPath(folder, specifier, '**')) : [];
        return [{ to: `unresolved:${specifier}` }, ...candidates];
      }
      if (form === 'file') {
        const path = joinPath(folder, specifier);
        const exact = sources.find(path);
        if (exact) return [{ to: exact }];
        const isNoFile = /(^|\/)\.{0,2}$|^\w+:/.test(specifier) || sources.isFolder(path);
        return isNoFile ? [] : [forCompiler(importer, specifier.startsWith('.') ? specifier : `./${specifier}`)];
      }
      const target = forCompiler(importer, specifier);
      const loaded = mayLoadAnother(target.to, specifier) ? forRuntime(importer, specifier).to : target.to;
      return loaded !== target.to && isInternal(loaded) ? [target, { to: loaded, inferred: true }] : [target];
    }

    function edges(from: string, scan: ModuleScan): Edge[] {
      const folder = folderOf(from);
      const config = configs.governing(from);
      const isModule = /\.m[jt]s$/.test(from) || packages.around(folder)?.manifest.type === 'module';
      const importing: Importer = {
        folder,
        config,
        deno: denoAt(folder),
        condition: 'import',
        needsExtension: isModule && config?.followsNode === true,
      };
      const requiring: Importer = { ...importing, condition: 'require', needsExtension: false };
      const isCommonJs = from.endsWith('.cjs') || from.endsWith('.cts');
      const found: Edge[] = [];
      for (const [specifier, form, line, typeOnly] of scan.imports) {
        // With `?raw`, `?url` or `?worker`, a bundler hands over something other than the module.
        const kind = specifier.includes('?') ? 'references' : RELATIONS[form];
        for (const target of targets(form === 'require' || isCommonJs ? requiring : importing, specifier, form))
          found.push(edgeTo(target, kind, line, specifier, typeOnly === 1));
      }
      return found;
    }

    return { edges };
  },
};
