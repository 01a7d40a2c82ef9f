import { compareText } from '../base/collections.ts';

/** Orders `BEH-999` before `BEH-1000`. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || compareText(a, b);
}

/** The highest number of an id that any of `taken` holds. Those may be ids, file names or whole texts. */
export function highestId(prefix: string, taken: Iterable<string>): number {
  const pattern = new RegExp(`\\b${prefix}-(\\d{1,9})(?!\\d)`, 'gi');
  let highest = 0;
  for (const text of taken) for (const match of text.matchAll(pattern)) highest = Math.max(highest, Number(match[1]));
  return highest;
}

/** Hands out ids past those of `taken`. For ids that must stay unique after a merge, use `idsPastBranches`. */
export function idAllocator(prefix: string, taken: Iterable<string>): () => string {
  let highest = highestId(prefix, taken);
  return () => `${prefix}-${String(++highest).padStart(3, '0')}`;
}

/** A few words of a text, fit for a file name. */
export function slugify(text: string, maxLength = 48): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const slug = words.join('-');
  return slug.length <= maxLength ? slug : slug.slice(0, maxLength + 1).replace(/-[^-]*$|.$/, '');
}
