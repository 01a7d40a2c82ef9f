// troth's code goes into one CommonJS file of lazy chunks, since Node spends longer on finding and linking many ES modules than on
// running them. Each package goes into a file of its own, which a warm command never reads.
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { fs } from 'zx';
import { groupBy } from '../../lib/base/collections.ts';
import { finishPackage, IMPORT_CHUNK, IMPORT_OUTSIDE, requireAscii } from './code-edits.ts';
import { withLazyChunks } from './lazy-chunks.ts';

/** Only a small part of it is used, which esbuild can see only from inside one file. */
const STAYS_IN_CORE = 'zod/mini';

/** As a module, a file runs its code. As a script, it gives that code as a function, which spares `start.cjs` a copy of its text. */
const BANNER = `((run) => this === globalThis ? run : run(module, exports, require, __dirname, __filename))(
function (module, exports, require, __dirname, __filename) {"use strict";
const trothUrl = require("node:url").pathToFileURL(__filename).href;
const ${IMPORT_OUTSIDE} = module.importOutside ?? ((specifier) => import(specifier));
const ${IMPORT_CHUNK} = (name, load) => { module.imported?.add(name); return Promise.resolve().then(load); };`;

const fileFor = (specifier: string): string =>
  `packages/${/^(?:@([^/]+)\/)?([^/]+)/.exec(specifier)?.slice(1).filter(Boolean).join('-')}.cjs`;

/** Leaves packages out, and notes their specifiers in `used`. */
function packagesApart(used: Set<string>): Plugin {
  return {
    name: 'packages-apart',
    setup(bundler) {
      bundler.onResolve({ filter: /^[@a-z]/ }, ({ path, kind, importer }) => {
        if (kind === 'entry-point' || isBuiltin(path) || path === STAYS_IN_CORE || importer.includes('node_modules'))
          return undefined;
        used.add(path);
        return { path: `./${fileFor(path)}`, external: true };
      });
    },
  };
}

const PACKAGES_AS_WRITTEN: Plugin = {
  name: 'packages-as-written',
  setup: (bundler) => bundler.onResolve({ filter: /^\.\/packages\// }, ({ path }) => ({ path, external: true })),
};

/** `finish` edits the code that follows the banner. */
async function buildScript(outfile: string, options: BuildOptions, finish = (code: string) => code): Promise<Metafile> {
  const { metafile } = await build({
    ...options,
    outfile,
    format: 'cjs',
    legalComments: 'none',
    minifyWhitespace: true,
    metafile: true,
    mainFields: ['module', 'main'],
    banner: { js: BANNER },
  });
  const code = `${BANNER}${finish(fs.readFileSync(outfile, 'utf8').slice(BANNER.length))}\n});\n`;
  requireAscii(outfile, code);
  fs.writeFileSync(outfile, code);
  return metafile;
}

function buildPackage(outfile: string, specifiers: readonly string[], common: BuildOptions): Promise<Metafile> {
  const contents = [
    ...specifiers.map((specifier) => `export * from '${specifier}';`),
    `import * as first from '${specifiers[0]}'; export default first.default;`,
  ].join('\n');
  const options = {
    ...common,
    stdin: { contents, resolveDir: '.' },
    // Their default entries crash under Deno or Node once bundled. These paths are private, so both versions are pinned.
    alias: {
      'zx/core': resolve('node_modules/zx/build/core.cjs'),
      yaml: resolve('node_modules/yaml/browser/index.js'),
    },
    // Not every package has a default export.
    logOverride: { 'import-is-undefined': 'silent' },
  } satisfies BuildOptions;
  return buildScript(outfile, options, finishPackage);
}

/** Writes `core.cjs` and `packages/`, and gives every source file that went into them. */
export async function bundleCode(out: string, options: BuildOptions): Promise<string[]> {
  const common = { ...options, define: { ...options.define, 'import.meta.url': 'trothUrl' } };
  const used = new Set<string>();
  const mapped = { ...common, sourcemap: 'linked', sourcesContent: false, legalComments: 'none' } as const;
  const core = await withLazyChunks(
    'scripts/support/launch.ts',
    join(out, 'chunks'),
    { ...mapped, plugins: [packagesApart(used)] },
    (entry) =>
      buildScript(join(out, 'core.cjs'), {
        ...mapped,
        entryPoints: [entry],
        minify: true,
        // The banner makes all the code strict, and with the project's config esbuild would say so again in each chunk.
        tsconfigRaw: {},
        plugins: [PACKAGES_AS_WRITTEN],
      }),
  );
  const packages = [...groupBy([...used].sort(), fileFor)].map(([file, specifiers]) =>
    buildPackage(join(out, file), specifiers, common),
  );
  return [core, ...(await Promise.all(packages))].flatMap(({ inputs }) => Object.keys(inputs));
}
