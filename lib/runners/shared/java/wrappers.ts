import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { statsOf } from '../installed.ts';

/** Where a wrapper fetches its tool from. Nothing, if the script is not there to be started. */
export function distributionOf(script: string, properties: string): string | undefined {
  if (!((statsOf(script)?.mode ?? 0) & 0o100) || !existsSync(properties)) return undefined;
  return /^\s*distributionUrl\s*[=:]\s*(\S+)/m.exec(readFileSync(properties, 'utf8'))?.[1]?.replaceAll('\\', '');
}

export const archiveName = (url: string): string => url.replace(/.*\/|\.(zip|tar\.gz)$/g, '');

/** The name of the folder in which a wrapper written in Java keeps what it has fetched from an address. */
export const folderFor = (url: string): string =>
  BigInt(`0x${createHash('md5').update(url).digest('hex')}`).toString(36);

/** An address that needs no network. */
export const isLocal = (url: string): boolean => !/^https?:/.test(url);
