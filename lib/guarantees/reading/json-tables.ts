import { memoize, perObject } from '../../base/collections.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { EXPORTED, literal, type Meaning, meaning } from '../../syntax/meaning.ts';
import { MAX_TEXT_BYTES } from '../part.ts';
import { UNCHANGED } from './edit.ts';
import type { Explained, Inquiry } from './inquiry.ts';
import { compareTables } from './tables.ts';

function meaningOf(value: unknown, feeds?: string): Meaning {
  if (value === null || typeof value !== 'object') return literal(typeof value === 'string' ? `"${value}` : `${value}`);
  const parts = Object.entries(value).map(([key, each]) =>
    Array.isArray(value) ? meaningOf(each) : meaning('named', key, [meaningOf(each, key)]),
  );
  return { ...meaning(Array.isArray(value) ? 'list' : 'record', '', parts), feeds };
}

function readData(snapshot: Snapshot, file: string): Meaning | undefined {
  const text = readText(snapshot, file) ?? '';
  if (text.length > MAX_TEXT_BYTES) return undefined;
  // Strings are passed over. A number stands as it is written, since 1 and 1.0 are two values in Python.
  const marked = text.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (all, number) =>
    number ? `"\\u0000${number}"` : all,
  );
  try {
    return meaningOf(JSON.parse(marked), EXPORTED);
  } catch {
    // What is no JSON stays in doubt, like any other file.
    return undefined;
  }
}

const dataIn = perObject((snapshot: Snapshot) => memoize((file: string) => readData(snapshot, file)));

/** A JSON file may gain rows in the lists that its test uses only as tables. */
export function judgeJsonTables(inquiry: Inquiry): Explained[] {
  const { sides, removed, added, latest } = inquiry;
  return removed.flatMap((was): Explained[] => {
    const { file } = was;
    const current = file.endsWith('.json')
      ? [...added, ...latest.parts].find((part) => part.file === file && part.what === was.what)
      : undefined;
    const [before, after] = current ? [dataIn(sides.before.snapshot)(file), dataIn(sides.after.snapshot)(file)] : [];
    const found = before && after && compareTables(inquiry, [file, before], [file, after]);
    // A member that something else gained is for runs to judge, as an edit to the file.
    if (!found || found.edits.some(({ verdict }) => verdict === 'extended')) return [];
    return [UNCHANGED, ...found.edits].map((edit) => ({ ...edit, old: was, current }));
  });
}
