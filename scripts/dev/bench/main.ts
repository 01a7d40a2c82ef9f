// `npm run bench [name…]` runs each `*.bench.ts` here, or those whose name holds one of the arguments.
import { fileURLToPath } from 'node:url';
import { echo, glob, os } from 'zx';

const filters = process.argv.slice(2);
const names = (await glob('*.bench.ts', { cwd: fileURLToPath(new URL('.', import.meta.url)) })).filter(
  (name) => filters.length === 0 || filters.some((filter) => name.includes(filter)),
);

echo(`Node ${process.version}, ${os.cpus().length} × ${os.cpus()[0]?.model}`);
for (const name of names.sort()) {
  echo(`\n## ${name.replace('.bench.ts', '')}\n`);
  await import(`./${name}`);
}
