import { readSync, writeSync } from 'node:fs';
import { errorCode } from '../../../lib/base/errors.ts';
import { decode } from '../../../lib/base/text.ts';

const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);

/** Writes without `process.stdout`, whose stream classes take longer to load than a warm command takes to run. */
export function write(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // The reader has gone, as after `| head`.
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause();
    }
  }
}

/** All of stdin. A pipe that does not block may have nothing yet, at which `readFileSync` would lose what it had read. */
export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (let size = -1; size !== 0; ) {
    const chunk = Buffer.allocUnsafe(65_536);
    try {
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    } catch (error) {
      if (errorCode(error) === 'EOF') break;
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause();
    }
  }
  return decode(Buffer.concat(chunks));
}
