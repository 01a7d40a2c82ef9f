// troth's code goes into one CommonJS file of lazy chunks, since Node spends longer on finding and linking many ES modules than on
// running them. Each package goes into a file of its own, which a warm command never reads.
import { readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { groupBy } from '../../lib/base/collections.ts';
import { withLazyChunks } from './lazy-chunks.ts';

/** Only a small part of it is used, which esbuild can see only from inside one file. */
const STAYS_IN_CORE = 'zod/mini';

const BANNER = `"use strict";
const trothUrl = require("node:url").pathToFileURL(__filename).href;
const __outer = module.importOutside ?? ((specifier) => import(specifier));
const __asIs_ = (promise) => promise;`;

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

async function buildScript(outfile: string, options: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({
    ...options,
    outfile,
    format: 'cjs',
    legalComments: 'none',
    metafile: true,
    mainFields: ['module', 'main'],
    supported: { 'dynamic-import': false },
    banner: { js: BANNER },
  });
  // What is left of `import()` names a module outside the bundle. esbuild has made it a `require`, in these words.
  const code = readFileSync(outfile, 'utf8').replace(/(\.then\(\(\) ?=> ?)__toESM\(require\(/g, '$1__asIs_(__outer(');
  // ASCII loads without decoding. esbuild has escaped the strings, which leaves regular expressions and comments.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, code.replace(/[\u0080-\uffff]/g, escaped));
  return metafile;
}

function buildPackage(outfile: string, specifiers: readonly string[], common: BuildOptions): Promise<Metafile> {
  const contents = [
    ...specifiers.map((specifier) => `export * from '${specifier}';`),
    `import * as first from '${specifiers[0]}'; export default first.default;`,
  ].join('\n');
  return buildScript(outfile, {
    ...common,
    stdin: { contents, resolveDir: '.' },
    // Their default entries crash under Deno or Node once bundled. These paths are private, so both versions are pinned.
    alias: {
      'zx/core': resolve('node_modules/zx/build/core.cjs'),
      yaml: resolve('node_modules/yaml/browser/index.js'),
    },
    // Not every package has a default export.
    logOverride: { 'import-is-undefined': 'silent' },
  });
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
        minifySyntax: true,
        minifyWhitespace: true,
        plugins: [PACKAGES_AS_WRITTEN],
      }),
  );
  const packages = [...groupBy([...used].sort(), fileFor)].map(([file, specifiers]) =>
    buildPackage(join(out, file), specifiers, common),
  );
  return [core, ...(await Promise.all(packages))].flatMap(({ inputs }) => Object.keys(inputs));
}
