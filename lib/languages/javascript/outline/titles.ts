import { oneLine } from '../../../base/output/words.ts';
import type { Unit } from '../../../syntax/outline.ts';
import { findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { oneOf } from './nodes.ts';

export type Title = Pick<Unit, 'title' | 'titleParts'>;

const PLACEHOLDER = /%[sdifjopO#$]|\$[\w.#]+/;
const isLiteral = oneOf('StringLiteral TemplateElement RegExpLiteral');

/**
 * A title as it is written, and the fixed texts around what is filled in at run time. Specs store it in locators, so
 * code is shown without its layout, and with `…` for what stands in brackets.
 */
export function readTitle(text: string, node: SyntaxNode, isTable = false): Title {
  const parts = [''];
  let [shown, code, depth, at] = ['', '', 0, node.start];
  const closeGap = (): void => {
    if (code === '') return;
    parts.push('');
    [shown, code] = [`${shown}\${${code}}`, ''];
  };
  const readCodeTo = (end: number): void => {
    for (const sign of text
      .slice(at, end)
      .replace(/\/\/.*|\/\*[\s\S]*?\*\/|\s/g, '')
      .match(/\+\+|./g) ?? []) {
      if ('([{'.includes(sign)) code += depth++ === 0 ? '…' : '';
      else if (')]}'.includes(sign)) depth--;
      else if (depth === 0 && sign === '+') closeGap();
      else if (depth === 0) code += sign;
    }
  };
  for (const { type, value, start, end } of findAll(node, isLiteral)) {
    // The range of a piece of a template leaves out the marks around it.
    const isPiece = type === 'TemplateElement';
    readCodeTo(isPiece ? start - 1 : start);
    at = isPiece ? end + (text[end] === '`' ? 1 : 2) : end;
    if (depth > 0) continue;
    if (isPiece) closeGap();
    if (type === 'RegExpLiteral') code += text.slice(start, end);
    else if (code !== '') code += value;
    else [shown, parts[parts.length - 1]] = [shown + value, parts.at(-1) + value];
  }
  readCodeTo(node.end);
  closeGap();
  const titleParts = isTable
    ? parts.flatMap((part) => part.split(PLACEHOLDER)).map((part) => part.replaceAll('%%', '%'))
    : parts;
  return { title: oneLine(shown), titleParts: titleParts.length > 1 ? titleParts : undefined };
}
