// troth's block in a file of instructions. This works in Latin-1, which maps bytes to characters one to one, so that no
// byte outside the block can change.
import { TrothError } from '../../base/errors.ts';
import { lineEndOf } from '../../base/output/words.ts';

const BEGIN = '<!-- troth:begin (written by "troth init --agents"; edit outside these markers) -->';
const END = '<!-- troth:end -->';
/** The three characters are a byte order mark, as Latin-1 shows it. */
const BLOCK = /(?<=^(?:ï»¿)?)<!-- troth:begin\b[\s\S]*?^<!-- troth:end -->/m;

export function withBlock(path: string, bytes: Buffer, content: string): Buffer {
  const existing = bytes.toString('latin1');
  if (existing.includes('\0'))
    throw new TrothError(`${path} is not UTF-8 text`, 'Save it as UTF-8, then run this again.');
  const hasBlock = BLOCK.test(existing);
  const openings = existing.split(/<!-- troth:begin\b/).length - 1;
  if (openings !== (hasBlock ? 1 : 0)) {
    throw new TrothError(
      `the troth markers in ${path} do not make one pair`,
      `Remove the troth block from ${path}, then run this again.`,
    );
  }
  const lineEnd = lineEndOf(existing);
  const block = Buffer.from([BEGIN, content, END].join('\n\n').replaceAll('\n', lineEnd)).toString('latin1');
  const gap = existing === '' ? '' : lineEnd.repeat(existing.endsWith('\n') ? 1 : 2);
  const text = hasBlock ? existing.replace(BLOCK, () => block) : `${existing}${gap}${block}${lineEnd}`;
  return Buffer.from(text, 'latin1');
}

export function withoutBlock(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1');
  const block = BLOCK.exec(text);
  if (!block) return bytes;
  const before = text.slice(0, block.index).replace(/(?<=\n)\r?\n$/, '');
  return Buffer.from(before + text.slice(block.index + block[0].length).replace(/^\r?\n/, ''), 'latin1');
}

/** What stands outside the block. */
export const ownText = (bytes: Buffer): string => withoutBlock(bytes).toString();
