// In a plain bundle every function of every module is created at start-up, which costs more than most commands take
// to run. So the code is first split at each `import()`, and each chunk becomes a function that runs when it is needed.
import { join } from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { fs } from 'zx';
import { chunkToCommonJs } from './code-edits.ts';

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
      // A chunk's name, and each name that it exports, is spelled out wherever it is used.
      chunkNames: '[hash]',
      minifyIdentifiers: true,
      metafile: true,
    });
    for (const chunk of Object.keys(metafile.outputs).filter((path) => path.endsWith('.cjs')))
      fs.writeFileSync(chunk, chunkToCommonJs(fs.readFileSync(chunk, 'utf8')));
    await use(join(outdir, 'entry.cjs'));
    return metafile;
  } finally {
    fs.removeSync(outdir);
  }
}
