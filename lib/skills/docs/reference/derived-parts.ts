import { digest } from '../../../base/digest.ts';
import { lineEndOf } from '../../../base/output/words.ts';
import { BLOCKS, type BlockName } from './blocks.ts';
import type { Facts } from './facts.ts';

const MARKED = /^<!-- troth:derived ([\w-]+) (\w*) ?-->\r?\n([\s\S]*?)^<!-- troth:end -->/gm;
const NOTHING = 'None found.';

/** A formatter may pad a table or rewrap a line. That is no edit. */
function sealOf(body: string): string {
  return digest(body.replace(/[\s:\\-]+/g, '')).slice(0, 8);
}

/** A derived part between its markers. The seal in the first tells troth's text from a person's. */
export function markPart(name: BlockName, body: string): string {
  return `<!-- troth:derived ${name} ${sealOf(body)} -->\n\n${body}\n\n<!-- troth:end -->`;
}

export function hasDerivedPart(text: string): boolean {
  return text.includes('<!-- troth:derived ');
}

/** Brings a document's derived parts up to date. One that a person has edited is kept, unless `overwrite` is set. */
export function refreshParts(source: string, facts: Facts, overwrite: boolean): string {
  return source.replace(MARKED, (whole, name: string, seal: string, body: string) => {
    if (!Object.hasOwn(BLOCKS, name)) return whole;
    const current = BLOCKS[name as BlockName](facts) ?? NOTHING;
    const isEdited = body.trim() !== '' && sealOf(body) !== seal;
    if (sealOf(body) === sealOf(current) || (isEdited && !overwrite)) return whole;
    return markPart(name as BlockName, current).replaceAll('\n', lineEndOf(whole));
  });
}
