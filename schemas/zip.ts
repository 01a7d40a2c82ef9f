import { statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { openPromise } from 'yauzl';

const MAX_ENTRIES = 5_000_000;
/** JSON shrinks about tenfold. Far more than that is an archive made to exhaust its reader. */
const MAX_RATIO = 200;
const MIN_ALLOWANCE = 64 * 2 ** 20;

/**
 * Yields the wanted entries of a zip, one at a time and never to disk. Throws if it is damaged or beyond a limit.
 * yauzl refuses a name that leads out of the archive, and an entry that is larger than it claims.
 */
export async function* readZip(
  file: string,
  isWanted: (name: string) => boolean,
  maxEntryBytes: number,
): AsyncGenerator<[name: string, bytes: Buffer]> {
  let allowance = MIN_ALLOWANCE + statSync(file).size * MAX_RATIO;
  const zip = await openPromise(file, { autoClose: false });
  try {
    if (zip.entryCount > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} entries`);
    for await (const entry of zip.eachEntry()) {
      if (!isWanted(entry.fileName)) continue;
      if (entry.uncompressedSize > maxEntryBytes)
        throw new Error(`${entry.fileName} is larger than ${maxEntryBytes / 2 ** 20} MB`);
      allowance -= entry.uncompressedSize;
      if (allowance < 0) throw new Error(`it unpacks to more than ${MAX_RATIO} times its size`);
      yield [entry.fileName, await buffer(await zip.openReadStreamPromise(entry))];
    }
  } finally {
    zip.close();
  }
}
