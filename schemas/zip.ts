import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader } from 'yauzl';

const MAX_ENTRIES = 5_000_000;
/** JSON shrinks about tenfold. Far more than that is an archive made to exhaust its reader. */
const MAX_RATIO = 200;
const MIN_ALLOWANCE = 64 * 2 ** 20;
const [STORED, DEFLATED] = [0, 8];

/** yauzl's own reader goes through the thread pool for each small read, which takes ten times as long. */
class BlockingReader extends RandomAccessReader {
  readonly #descriptor: number;

  constructor(descriptor: number) {
    super();
    this.#descriptor = descriptor;
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytes?: number) => void,
  ): void {
    const bytes = readSync(this.#descriptor, buffer, offset, length, position);
    queueMicrotask(() => done(null, bytes));
  }
}

function unpack(descriptor: number, entry: Entry, start: number): Buffer {
  const { fileName, compressedSize, uncompressedSize, compressionMethod } = entry;
  if (entry.isEncrypted() || ![STORED, DEFLATED].includes(compressionMethod))
    throw new Error(`${fileName} is encrypted, or packed by a method other than deflate`);
  const packed = Buffer.alloc(compressedSize);
  readSync(descriptor, packed, 0, compressedSize, start);
  try {
    return compressionMethod === STORED ? packed : inflateRawSync(packed, { maxOutputLength: uncompressedSize + 1 });
  } catch {
    throw new Error(`${fileName} is damaged, or larger than it claims`);
  }
}

/**
 * Yields the wanted entries of a zip, one at a time and never to disk. Throws if it is damaged or beyond a limit,
 * or if a name leads out of it.
 */
export async function* readZip(
  file: string,
  isWanted: (name: string) => boolean,
  maxEntryBytes: number,
): AsyncGenerator<[name: string, bytes: Buffer]> {
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const zip = await fromRandomAccessReaderPromise(new BlockingReader(descriptor), size, { autoClose: false });
    if (zip.entryCount > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} entries`);
    let allowance = MIN_ALLOWANCE + size * MAX_RATIO;
    for await (const entry of zip.eachEntry()) {
      if (!isWanted(entry.fileName)) continue;
      const bytes = Math.max(entry.uncompressedSize, entry.compressedSize);
      if (bytes > maxEntryBytes) throw new Error(`${entry.fileName} is larger than ${maxEntryBytes / 2 ** 20} MB`);
      allowance -= bytes;
      if (allowance < 0) throw new Error(`it unpacks to more than ${MAX_RATIO} times its size`);
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      yield [entry.fileName, unpack(descriptor, entry, fileDataStart)];
    }
  } finally {
    closeSync(descriptor);
  }
}
