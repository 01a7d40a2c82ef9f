import { readFileSync, statSync } from 'node:fs';
import { TrothError } from '../base/errors.ts';
import { decode } from '../base/text.ts';
import { MAX_FILE_BYTES } from './snapshot.ts';

/** How each kind of file that troth writes on request begins. AKMS's loadouts and manifests fit too. */
const MARKS = {
  report: /^<!doctype html>\s[\s\S]{0,2000}: troth report<\/title>/,
  'doctrine graph': /^(?=[\s\S]*\n(?:nodes|edges):)(?:(?:#.*|---)?\r?\n)*(?:schema_version|generated_\w+|nodes|edges):/,
  'mutation report': /^\s*\{[\s\S]*"schemaVersion"\s*:[\s\S]*"mutants"\s*:|^\{"schemaVersion":/,
  'file of test times': /^\s*\{\s*"version"\s*:\s*\d+,\s*"seconds"/,
  loadout: /^---\r?\n(?:(?!---).*\r?\n){0,1000}?loadout_mode:/,
  manifest: /^\s*\{[\s\S]*"resolved_seeds"\s*:/,
};

export type OutputKind = keyof typeof MARKS;

/** A path that a person gives for an output may hold nothing yet, or an earlier output of that kind, and nothing else. */
export function requireReplaceable(path: string, kind: OutputKind, shownAs = path): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  const isReadable = stats.isFile() && stats.size <= MAX_FILE_BYTES;
  if (isReadable && (stats.size === 0 || MARKS[kind].test(decode(readFileSync(path))))) return;
  throw new TrothError(`will not replace ${shownAs}: it is not a ${kind}`, 'Name another file, or delete that one.');
}
