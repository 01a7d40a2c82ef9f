import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { COMMANDS } from '../scripts/support/cli/commands.ts';

const OUT = 'dist';
const PROBES = 'scripts/support/probes';

function buildId(): string {
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const folder of ['lib', 'schemas', 'scripts', 'hooks']) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.\w+$/.test(name));
    for (const file of files.sort()) hash.update(readFileSync(join(folder, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

/** The dispatcher, the hook entry and one script for each command differ only in what they pass to `launch`. */
const entries: Plugin = {
  name: 'entries',
  setup(bundler) {
    bundler.onResolve({ filter: /^entry:/ }, ({ path }) => ({ path: path.slice('entry:'.length), namespace: 'entry' }));
    bundler.onLoad({ filter: /./, namespace: 'entry' }, ({ path: name }) => ({
      resolveDir: '.',
      contents: `#!/usr/bin/env node
        import { main } from '${name === 'hook' ? './hooks/main.ts' : './scripts/troth.ts'}';
        import { launch } from './scripts/support/launch.ts';
        await launch(main, '${name}.mjs', ${JSON.stringify(name in COMMANDS ? [name] : [])});`,
    }));
  },
};

function licences({ inputs }: Metafile): string {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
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
  format: 'esm',
  target: 'node20',
  outExtension: { '.js': '.mjs' },
  logLevel: 'warning',
} satisfies BuildOptions;
const names = ['troth', 'hook', ...Object.keys(COMMANDS)];

if (existsSync(OUT)) rmSync(OUT, { recursive: true });
const { metafile } = await build({
  ...common,
  entryPoints: names.map((name) => ({ in: `entry:${name}`, out: name })),
  outdir: OUT,
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  sourcemap: 'linked',
  sourcesContent: false,
  metafile: true,
  mainFields: ['module', 'main'],
  plugins: [entries],
  // The bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as trothRequire } from 'node:module'; const require = trothRequire(import.meta.url);",
  },
  // Their default entries crash under Deno or Node once bundled. These paths are private, so both versions are pinned.
  alias: { 'zx/core': resolve('node_modules/zx/build/core.cjs'), yaml: resolve('node_modules/yaml/browser/index.js') },
  define: {
    TROTH_BUILD: JSON.stringify({ version: JSON.parse(readFileSync('package.json', 'utf8')).version, id: buildId() }),
  },
});
await build({
  ...common,
  entryPoints: readdirSync(PROBES)
    .filter((name) => /-(setup|reporter)\.ts$/.test(name))
    .map((name) => join(PROBES, name)),
  outdir: join(OUT, 'probes'),
});
copyFileSync('hooks/shim.sh', join(OUT, 'troth.sh'));
writeFileSync(
  join(OUT, 'LICENSES.txt'),
  [readFileSync('LICENSE', 'utf8'), licences(metafile)].join(`\n${'-'.repeat(80)}\n\n`),
);
for (const name of names) chmodSync(join(OUT, `${name}.mjs`), 0o755);
