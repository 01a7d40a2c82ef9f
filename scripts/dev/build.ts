import { basename, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { fs } from 'zx';
import { COMMANDS } from '../support/cli/commands.ts';
import { sourceId } from '../support/source-id.ts';
import { bundleCode } from './bundle-code.ts';
import { writeJsonSchemas } from './json-schemas.ts';

const OUT = 'dist';
const PROBES = 'scripts/probes';
const REPORT_PAGE = 'scripts/report-page';

function licences(inputs: readonly string[]): string {
  const folders = new Set(
    [...inputs, 'node_modules/@vscode/tree-sitter-wasm'].flatMap(
      (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
    ),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = fs.readJsonSync(join(folder, 'package.json'));
    const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim() : ''}\n`;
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
  TROTH_VERSION: JSON.stringify(fs.readJsonSync('package.json').version),
  TROTH_BUILD_ID: JSON.stringify(sourceId('.')),
};

/** Probes run inside a project's test runner, each in the form that its runner can load. */
async function buildProbes(): Promise<void> {
  const outdir = join(OUT, 'probes');
  const names = fs.readdirSync(PROBES, { recursive: true, encoding: 'utf8' });
  const entries = names
    .filter((name) => /-(setup|reporter|preload|series)\.ts$/.test(name))
    .map((name) => join(PROBES, name));
  const isCommonJs = (path: string): boolean => /(-preload|(mocha|jest|jasmine)-(reporter|series))\.ts$/.test(path);
  const [commonJs, modules] = [entries.filter(isCommonJs), entries.filter((path) => !isCommonJs(path))];
  const asCommonJs = {
    ...common,
    entryNames: '[name]',
    outdir,
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    logOverride: { 'commonjs-variable-in-esm': 'silent' },
  } satisfies BuildOptions;
  // Before version 27, the `require` of jest's sandbox takes `node:fs` for a file.
  const isInSandbox = (path: string): boolean => /jest-\w+-preload\.ts$/.test(path);
  await Promise.all([
    build({ ...asCommonJs, entryPoints: commonJs.filter((path) => !isInSandbox(path)) }),
    build({
      ...asCommonJs,
      entryPoints: commonJs.filter(isInSandbox),
      supported: { 'node-colon-prefix-require': false },
    }),
    build({
      ...common,
      entryPoints: modules,
      entryNames: '[name]',
      outdir,
      format: 'esm',
      outExtension: { '.js': '.mjs' },
    }),
  ]);
  for (const name of names.filter((each) => /\.(py|go|gradle|java|rs)$/.test(each)))
    fs.copyFileSync(join(PROBES, name), join(outdir, basename(name)));
}

function copyGrammars(): void {
  const grammars = ['python', 'go', 'rust', 'java'].map(
    (name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
  );
  fs.mkdirSync(join(OUT, 'grammars'));
  for (const file of ['web-tree-sitter/web-tree-sitter.wasm', ...grammars])
    fs.copyFileSync(join('node_modules', file), join(OUT, 'grammars', basename(file)));
}

function writeEntries(): void {
  for (const name of ['troth', ...Object.keys(COMMANDS)]) {
    const script = `#!/usr/bin/env node\nimport loader from './start.cjs';\nawait loader.start('${name}');\n`;
    fs.writeFileSync(join(OUT, `${name}.mjs`), script, { mode: 0o755 });
  }
  // A hook and the installed command never run under zx, and as CommonJS they save Node the start of its ES module loader.
  const entries = {
    hook: "require('./start.cjs').start('hook');",
    troth: `const load = (input) => require('./start.cjs').start('troth', input);
if (process.argv[2] === 'agent-hook') require('./agent.cjs').answerOr(load);
else load();`,
  };
  for (const [name, code] of Object.entries(entries))
    fs.writeFileSync(join(OUT, `${name}.cjs`), `#!/usr/bin/env node\n${code}\n`, { mode: 0o755 });
}

fs.emptyDirSync(OUT);
const [inputs, page] = await Promise.all([
  bundleCode(OUT, { ...common, define }),
  // The script and the styles of the HTML report.
  build({
    entryPoints: ['main.ts', 'style.css'].map((name) => ({ in: join(REPORT_PAGE, name), out: 'report' })),
    outdir: OUT,
    bundle: true,
    minify: true,
    legalComments: 'none',
    metafile: true,
  }),
  build({
    ...common,
    entryPoints: ['scripts/support/start.ts'],
    outfile: join(OUT, 'start.cjs'),
    format: 'cjs',
    sourcemap: 'linked',
    sourcesContent: false,
    define,
  }),
  build({ ...common, entryPoints: ['hooks/agent.ts'], outfile: join(OUT, 'agent.cjs'), format: 'cjs', minify: true }),
  buildProbes(),
]);
writeEntries();
copyGrammars();
writeJsonSchemas(join(OUT, 'schemas'));
fs.copyFileSync('hooks/shim.sh', join(OUT, 'troth.sh'));
fs.writeFileSync(
  join(OUT, 'LICENSES.txt'),
  [fs.readFileSync('LICENSE', 'utf8'), licences([...inputs, ...Object.keys(page.metafile.inputs)])].join(
    `\n${'-'.repeat(80)}\n\n`,
  ),
);
