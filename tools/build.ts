import { createHash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { COMMANDS } from '../scripts/support/cli/commands.ts';
import { writeJsonSchemas } from './json-schemas.ts';

const OUT = 'dist';
const PROBES = 'scripts/support/probes';
const REPORT_PAGE = 'scripts/support/report-page';

function buildId(): string {
  const hash = createHash('sha256').update(readFileSync('package.json')).update(readFileSync('tools/build.ts'));
  for (const folder of ['lib', 'schemas', 'scripts', 'hooks']) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.\w+$/.test(name));
    for (const file of files.sort()) hash.update(readFileSync(join(folder, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

function licences({ inputs }: Metafile): string {
  const folders = new Set(
    [...Object.keys(inputs), 'node_modules/cytoscape'].flatMap(
      (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
    ),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
} satisfies BuildOptions;

// Text and not an object, for which esbuild would add a call to the top of every module.
const define = {
  TROTH_VERSION: JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).version),
  TROTH_BUILD_ID: JSON.stringify(buildId()),
};

/** One CommonJS file, since Node spends longer on finding and linking many ES modules than on running them. */
async function buildCore(): Promise<Metafile> {
  const outfile = join(OUT, 'core.cjs');
  const { metafile } = await build({
    ...common,
    entryPoints: ['scripts/support/launch.ts'],
    outfile,
    format: 'cjs',
    sourcemap: 'linked',
    sourcesContent: false,
    legalComments: 'none',
    metafile: true,
    mainFields: ['module', 'main'],
    // Their default entries crash under Deno or Node once bundled. These paths are private, so both versions are pinned.
    alias: {
      'zx/core': resolve('node_modules/zx/build/core.cjs'),
      yaml: resolve('node_modules/yaml/browser/index.js'),
    },
    define: { ...define, 'import.meta.url': 'trothUrl' },
    supported: { 'dynamic-import': false },
    banner: {
      js: `"use strict";
const trothUrl = require("node:url").pathToFileURL(__filename).href;
const __outer = module.importOutside ?? ((specifier) => import(specifier));
const __asItIs = (promise) => promise;`,
    },
  });
  // What is left of `import()` names a module outside the bundle. esbuild has made it a `require`, in these words.
  const code = readFileSync(outfile, 'utf8').replaceAll('.then(() => __toESM(require(', '.then(()=> __asItIs(__outer(');
  // ASCII loads without decoding. esbuild has escaped the strings, which leaves regular expressions and comments.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, code.replace(/[\u0080-\uffff]/g, escaped));
  return metafile;
}

function writeEntries(): void {
  for (const name of ['troth', ...Object.keys(COMMANDS)]) {
    const script = `#!/usr/bin/env node\nimport loader from './start.cjs';\nawait loader.start('${name}');\n`;
    writeFileSync(join(OUT, `${name}.mjs`), script, { mode: 0o755 });
  }
  // A hook never runs under zx, and as CommonJS it saves Node the start of its ES module loader.
  writeFileSync(join(OUT, 'hook.cjs'), "require('./start.cjs').start('hook');\n");
}

rmSync(OUT, { recursive: true, force: true });
const [metafile] = await Promise.all([
  buildCore(),
  build({
    ...common,
    entryPoints: ['scripts/support/start.ts'],
    outfile: join(OUT, 'start.cjs'),
    format: 'cjs',
    sourcemap: 'linked',
    sourcesContent: false,
    define,
  }),
  build({
    ...common,
    entryPoints: readdirSync(PROBES)
      .filter((name) => /-(setup|reporter)\.ts$/.test(name))
      .map((name) => join(PROBES, name)),
    outdir: join(OUT, 'probes'),
    format: 'esm',
    outExtension: { '.js': '.mjs' },
  }),
  // The script and the styles of the HTML report.
  build({
    entryPoints: ['main.ts', 'style.css'].map((name) => ({ in: join(REPORT_PAGE, name), out: 'report' })),
    outdir: OUT,
    bundle: true,
    minify: true,
    legalComments: 'none',
  }),
]);
writeEntries();
writeJsonSchemas(join(OUT, 'schemas'));
copyFileSync('hooks/shim.sh', join(OUT, 'troth.sh'));
writeFileSync(
  join(OUT, 'LICENSES.txt'),
  [readFileSync('LICENSE', 'utf8'), licences(metafile)].join(`\n${'-'.repeat(80)}\n\n`),
);
