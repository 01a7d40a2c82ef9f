// In a plain bundle every function of every module is created at start-up, which costs more than most commands take
// to run. So the code is first split at each `import()`, and each chunk becomes a function that runs when it is needed.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';

const IMPORT = /^import (?:(\{[^}]*\})|\* as (\w+)|(\w+))?(?: from )?("[^"]+");$/gm;
const LAZY_IMPORT = /\bimport\(("\.\/[\w./-]+\.cjs")\)/g;
const EXPORT = /^export \{([^}]*)\};$/m;

/**
 * Rewrites the imports and the export of a chunk, as esbuild prints them, keeping its lines for the source map.
 * esbuild's own CommonJS would reach each import through a getter, which slows the lexers. No module exports a `let`.
 */
function toCommonJs(chunk: string): string {
  return chunk
    .replace(
      IMPORT,
      (_, names: string | undefined, all: string | undefined, main: string | undefined, from: string) => {
        const pattern =
          names?.replaceAll(' as ', ': ') ??
          all ??
          (main && (isBuiltin(JSON.parse(from)) ? main : `{ default: ${main} }`));
        return `${pattern ? `const ${pattern} = ` : ''}require(${from});`;
      },
    )
    .replace(LAZY_IMPORT, 'Promise.resolve().then(() => require($1))')
    .replace(EXPORT, (_, names: string) => `module.exports = {${names.replace(/(\S+) as (\w+)/g, '$2: $1')}};`);
}

/** Calls `use` with the entry of the chunks, which stand in `outdir` meanwhile, and gives what went into them. */
export async function withLazyChunks(
  entry: string,
  outdir: string,
  options: BuildOptions,
  use: (entry: string) => Promise<unknown>,
): Promise<Metafile> {
  try {
    const { metafile } = await build({
      ...options,
      entryPoints: [{ in: entry, out: 'entry' }],
      outdir,
      outExtension: { '.js': '.cjs' },
      format: 'esm',
      splitting: true,
      metafile: true,
    });
    for (const name of readdirSync(outdir).filter((each) => each.endsWith('.cjs')))
      writeFileSync(join(outdir, name), toCommonJs(readFileSync(join(outdir, name), 'utf8')));
    await use(join(outdir, 'entry.cjs'));
    return metafile;
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}
