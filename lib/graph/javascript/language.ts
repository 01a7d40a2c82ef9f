import { folderOf, joinPath } from '../../paths.ts';
import { filesUnder } from '../../store/snapshot.ts';
import type { Edge, Relation } from '../contract.ts';
import { compileGlob } from '../glob.ts';
import type { Language } from '../language.ts';
import { configReader } from './config-json.ts';
import { isDeclaration } from './module-files.ts';
import { findPackages } from './packages.ts';
import { type Request, specifierResolver, type Target } from './resolve.ts';
import { type ImportForm, type ModuleScan, scanModule } from './scan.ts';
import { tsconfigFinder } from './tsconfig.ts';

const RELATIONS: Readonly<Record<ImportForm, Relation>> = {
  import: 'imports',
  require: 'imports',
  export: 're_exports',
  mock: 'references',
  file: 'references',
  glob: 'references',
  computed: 'imports',
};

export const javascript: Language<ModuleScan> = {
  name: 'javascript',
  extensions: {
    '.ts': 'typescript',
    '.tsx': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.js': 'javascript',
    '.jsx': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
  },
  scan: scanModule,
  async resolver(project, snapshot) {
    const read = configReader(project, snapshot);
    const packages = findPackages(snapshot, read);
    const configOf = tsconfigFinder(read, packages);
    const [forCompiler, forRuntime] = [
      specifierResolver(snapshot, packages, true),
      specifierResolver(snapshot, packages, false),
    ];

    function matching(from: string, glob: string): Target[] {
      const pattern = joinPath(folderOf(from), glob);
      const matches = compileGlob(pattern);
      return filesUnder(snapshot, folderOf(pattern.replace(/[*?{].*/, '')))
        .filter(matches)
        .map((to) => ({ to, inferred: true }));
    }

    function targets(request: Request, form: ImportForm): Target[] {
      const { from, specifier } = request;
      if (form === 'glob') return specifier.startsWith('.') ? matching(from, specifier) : [];
      if (form === 'computed') {
        return [
          { to: `unresolved:${specifier}` },
          ...(/^\.\.?\//.test(specifier) ? matching(from, `${specifier}/**`) : []),
        ];
      }
      if (form === 'file') {
        const exact = joinPath(folderOf(from), specifier);
        const target = snapshot.files.has(exact)
          ? { to: exact }
          : forCompiler({ ...request, specifier: `./${specifier}` });
        return /(^|\/)\.{0,2}$|^\w+:/.test(specifier) ? [] : [target];
      }
      const target = forCompiler(request);
      const loaded = isDeclaration(target.to) ? forRuntime(request).to : '';
      return snapshot.files.has(loaded) ? [target, { to: loaded, inferred: true }] : [target];
    }

    function edges(from: string, scan: ModuleScan): Edge[] {
      const config = configOf(from);
      const found: Edge[] = [];
      for (const [specifier, form, line, typeOnly] of scan.imports) {
        const condition = form === 'require' || /\.c[jt]s$/.test(from) ? 'require' : 'import';
        for (const { to, inferred } of targets({ from, specifier, config, condition }, form)) {
          if (to !== from)
            found.push({
              to,
              kind: RELATIONS[form],
              provenance: inferred ? 'inferred' : 'extracted',
              line,
              specifier,
              typeOnly: typeOnly === 1,
            });
        }
      }
      return found;
    }

    return { edges };
  },
};
