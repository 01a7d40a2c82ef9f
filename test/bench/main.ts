// `npm run bench [name…]` runs each `*.bench.ts` here, or those whose name holds one of the arguments.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const filters = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith('.bench.ts'))
  .filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names.sort()) {
  console.log(`\n## ${name.replace('.bench.ts', '')}\n`);
  await import(`./${name}`);
}
