import { lstatSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TrothError } from '../base/errors.ts';

const OTHERS_MAY_WRITE = 0o022;

/** A folder under the temporary one that outlasts a run. troth runs code from it, so nobody else may write there. */
export function privateFolder(name: string): string {
  const user = process.getuid?.();
  const home = join(tmpdir(), `troth-${user ?? 'user'}`);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(home);
  if (user !== undefined && (uid !== user || mode & OTHERS_MAY_WRITE))
    throw new TrothError(`other users can write to ${home}`, 'Set TMPDIR to a folder of your own.');
  mkdirSync(join(home, name), { recursive: true });
  return join(home, name);
}
