import { literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';

export const NOTHING = literal('');
export const UNDEFINED = literal('undefined');

/** `NaN` for anything but a number, so that no comparison holds. */
export const numberIn = (part: Meaning | undefined): number =>
  part?.kind === 'literal' && part.label !== '' ? Number(part.label) : Number.NaN;

export const isPrimitive = (part: Meaning | undefined): part is Meaning =>
  part?.kind === 'literal' && part.label[0] !== '/';

/** A template and a sum with a string in it are both their pieces, with neighbouring strings joined. */
export function joined(pieces: readonly Meaning[]): Meaning {
  const parts: Meaning[] = [];
  for (const piece of pieces.flatMap((each) => (isText(each) && each.kind === 'other' ? each.parts : [each]))) {
    const [before, text] = [textIn(parts.at(-1)), textIn(piece)];
    if (before !== undefined && text !== undefined) parts[parts.length - 1] = literal(`"${before}${text}`);
    else if (text !== '') parts.push(piece);
  }
  if (parts.length === 0) return literal('"');
  return parts.length === 1 && textIn(parts[0]) !== undefined ? (parts[0] as Meaning) : meaning('other', 'text', parts);
}

export const isText = (part: Meaning): boolean =>
  textIn(part) !== undefined || (part.kind === 'other' && part.label === 'text');

const FORMATS = /^(String|stringify|inspect|format|toString|toFixed|join|to(Upper|Lower)Case|keys|entries|slice)$/;

/** Whether working out a title, a message or a line of a log changes nothing, so that it can be left out. */
export function isInert({ kind, label, parts }: Meaning): boolean {
  if (kind === 'call')
    return (label === 'new' ? /Error$/ : FORMATS).test(parts[0]?.label ?? '') && parts.every(isInert);
  const isValue = ['name', 'literal', 'member', 'named', 'record', 'list', 'other'].includes(kind);
  return isValue && !(kind === 'other' && label === 'await') && parts.every(isInert);
}
