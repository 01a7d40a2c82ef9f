import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The path of a `.yaml` file, or of its `.yml` spelling where only that exists. */
export function yamlFile(root: string, path: string): string {
  const short = path.replace(/\.yaml$/, '.yml');
  return !existsSync(resolve(root, path)) && existsSync(resolve(root, short)) ? short : path;
}
