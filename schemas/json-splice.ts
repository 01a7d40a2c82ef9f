// Adds to JSON and takes from it by splicing text. jsonc-parser's own edits lay out the neighbouring lines anew, and drop comments.
import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { lineEndOf } from '../lib/base/output/words.ts';

export type JsonPath = readonly (string | number)[];

export function nodeAt(text: string, path: JsonPath): Node | undefined {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, [...path]);
}

const endOf = ({ offset, length }: Node): number => offset + length;

/** The place of the comma that follows a node, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

/** Adds a last item to the array at a path or, given a key, a last property to the object there. */
export function withLast(text: string, path: JsonPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, path) as Node;
  const last = parent.children?.at(-1);
  const [, unit = '  '] = /^([ \t]+)"/m.exec(text) ?? [];
  const [eol, outer] = [lineEndOf(text), indentAt(text, parent.offset)];
  const isOnOneLine = !text.slice(parent.offset, endOf(parent)).includes('\n');
  const isInline = isOnOneLine && (last !== undefined || (path.length > 0 && !text.trim().includes('\n')));
  const gap = isInline ? (last ? ' ' : '') : eol + outer + unit;
  const member =
    (key ? `${JSON.stringify(key)}: ` : '') + JSON.stringify(value, null, isInline ? '' : unit).replaceAll('\n', gap);
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const closing = isOnOneLine && !isInline ? eol + outer : '';
  if (!last) return text.slice(0, at) + gap + member + closing + text.slice(at);
  // Spaces at the end of a line stay on it, as they may be part of a comment.
  const end = isInline ? at : at + (/^[ \t]*(?=\r?\n)/.exec(text.slice(at))?.[0].length ?? 0);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, end)}${gap}${member},${text.slice(end)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), end)}${gap}${member}${text.slice(end)}`;
}

/** Takes out the item or the property at a path, with its comma and the white space before it. */
export function without(text: string, path: JsonPath): string {
  const value = nodeAt(text, path) as Node;
  const node = value.parent?.type === 'property' ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const [own, before] = [commaAfter(text, node), previous && commaAfter(text, previous)];
  const cut = (from: string, at: number | undefined): string =>
    at === undefined ? from : from.slice(0, at) + from.slice(at + 1);
  const head = text.slice(0, node.offset);
  const tail = cut(text, own).slice(endOf(node));
  // The line end before it may close a comment, and must then stay for what follows on its line.
  const mayJoin = !/\n[ \t]*$/.test(head) || /^[ \t]*\r?\n/.test(tail) || !/\/\/.*\r?\n[ \t]*$/.test(head);
  const start = mayJoin ? head.replace(/(\r?\n)?[ \t]*$/, '') : head;
  return (own === undefined ? cut(start, before) : start) + tail;
}
