import { escapedCode } from '../../../syntax/escapes.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';

const OPENING = /^([a-z]*)("""|'''|.)/i;
const TEXT_ESCAPE = /\\(x[\da-fA-F]{2}|[0-7]{1,3}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[^}]*\}|.)/gs;
const BYTES_ESCAPE = /\\(x[\da-fA-F]{2}|[0-7]{1,3}|.)/gs;
/** Stands before an escape that is kept as written: a character's name, or half of a surrogate pair. */
const UNDECODED = '\uffff';

function decodeEscape(whole: string, body: string): string {
  const code = escapedCode(body);
  if (body.length === 1 && Number.isNaN(code)) return `\\'"\n`.includes(body) ? body.trim() : whole;
  const isCharacter = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
  return isCharacter ? String.fromCodePoint(code) : UNDECODED + body.toUpperCase();
}

/**
 * A literal, or several side by side, as one `string` with its value, or as `bytes`, an `f_string` or a `t_string` of
 * strings and interpolations. The text is read from the source, since the grammar gives some of it to the quotes.
 */
export function joinStrings(node: SyntaxNode, text: string, canonical: (node: SyntaxNode) => SyntaxNode): SyntaxNode {
  const children: SyntaxNode[] = [];
  let type = 'string';
  for (const literal of node.type === 'string' ? [node] : node.children) {
    const [opening = '', prefix = '', quote = ''] = OPENING.exec(text.slice(literal.start, literal.end)) ?? [];
    const kind = /[bft]/.exec(prefix.toLowerCase())?.[0];
    if (kind) type = kind === 'b' ? 'bytes' : `${kind}_string`;
    let start = literal.start + opening.length;
    const addUpTo = (end: number): void => {
      let value = text.slice(start, end);
      if (kind && kind !== 'b') value = value.replace(/([{}])\1/g, '$1');
      if (!/r/i.test(prefix)) value = value.replace(kind === 'b' ? BYTES_ESCAPE : TEXT_ESCAPE, decodeEscape);
      const before = children.at(-1)?.type === 'string' ? children.pop() : undefined;
      value = (before?.value ?? '') + value;
      if (value) children.push({ type: 'string', field: '', value, start: before?.start ?? start, end, children: [] });
    };
    for (const gap of literal.children.filter((each) => each.type === 'interpolation')) {
      addUpTo(gap.start);
      children.push(canonical(gap));
      start = gap.end;
    }
    addUpTo(literal.end - quote.length);
  }
  if (type.endsWith('_string')) return { ...node, type, children };
  const plain = { ...node, type: 'string', field: '', value: children[0]?.value ?? '', children: [] };
  return type === 'bytes' ? { ...node, type, children: [plain] } : plain;
}
