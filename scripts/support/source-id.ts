import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A digest of troth's code in a clone. */
export function sourceId(clone: string): string {
  const hash = createHash('sha256').update(readFileSync(join(clone, 'package.json')));
  for (const folder of ['lib', 'schemas', 'scripts', 'hooks'].map((name) => join(clone, name))) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.\w+$/.test(name));
    for (const file of files.sort()) hash.update(readFileSync(join(folder, file)));
  }
  return hash.digest('hex').slice(0, 16);
}
