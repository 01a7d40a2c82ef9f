import { literal, type Meaning, textIn } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { type Context, other } from './context.ts';

// An f-string, `str.format` and `%` are brought to one form. Nothing is given where that is not certain.

function joined(pieces: readonly (string | Meaning)[]): Meaning {
  const parts: Meaning[] = [];
  for (const piece of pieces)
    if (typeof piece !== 'string') parts.push(piece);
    else if (piece) parts.push(literal(`"${textIn(parts.at(-1)) === undefined ? '' : textIn(parts.pop())}${piece}`));
  return parts.some(({ kind }) => kind !== 'literal') ? other('format', ...parts) : (parts[0] ?? literal('"'));
}

const gap = (marks: string, ...parts: Meaning[]): Meaning => other(`{${marks.replace(/^!s$/, '')}}`, ...parts);

export function interpolated(node: SyntaxNode, context: Context): Meaning {
  return joined(
    node.children.map((each) => {
      if (each.type === 'string') return each.value;
      const specifier = child(each, 'format_specifier');
      const marks = `${each.value}${child(each, 'type_conversion')?.value ?? ''}${specifier?.value ?? ''}`;
      const values = [partsOf(each)[0], ...partsOf(specifier)];
      return gap(marks, ...values.map((value) => context.value(value, context)));
    }),
  );
}

/** Each argument has to be used once and in its order, since it is worked out once whatever the text does with it. */
export function formatted(template: string, values: readonly Meaning[]): Meaning | undefined {
  let used = 0;
  const pieces = template.split(/(\{\{|\}\}|\{[^{}]*\})/).map((piece, index) => {
    if (index % 2 === 0) return /[{}]/.test(piece) ? undefined : piece;
    if (piece === '{{' || piece === '}}') return piece[0];
    const [, key, marks = ''] = /^\{(\w*)([!:].*)?\}$/s.exec(piece) ?? [];
    const value = values[used++];
    if (value?.kind === 'named') return key === value.label ? gap(marks, ...value.parts) : undefined;
    return value && (key === '' || key === `${used - 1}`) && !/splat/.test(value.label) ? gap(marks, value) : undefined;
  });
  return used === values.length && pieces.every((piece) => piece !== undefined) ? joined(pieces) : undefined;
}

/** A lone value on the right may be a tuple, which `%` would spread. */
export function percentFormatted(template: string, right: Meaning): Meaning | undefined {
  const isTuple = right.kind === 'list' && right.label === 'tuple';
  if ((!isTuple && right.kind !== 'literal') || /%[^sr]/.test(`${template.replaceAll('%%', '')} `)) return undefined;
  const braced = template.replace(/[{}]/g, '$&$&').replace(/%(.)/g, (_, sign) => (sign === '%' ? '%' : `{!${sign}}`));
  return formatted(braced, isTuple ? right.parts : [right]);
}

/** The regular expression that finds a text. */
export const patternFor = (text: string): Meaning => literal(`"${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}`);
