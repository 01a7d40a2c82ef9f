import { literal, type Meaning, type MeaningReader, meaning, steps, type Whereabouts } from '../../syntax/meaning.ts';
import type { FileCode } from '../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../syntax/tree.ts';
import { other } from '../python/meaning/context.ts';
import { contextFor } from '../python/meaning/opening.ts';
import { statement } from '../python/meaning/statements.ts';
import { tightens } from '../python/meaning/tightens.ts';
import { runIn } from './examples.ts';
import { showing, showsMore } from './outputs.ts';

/** The examples are read as the body of one function, so that their names are its variables. */
export function doctestMeaning(around: FileCode, text: string, whereabouts: Whereabouts): Meaning | undefined {
  const examples = runIn(text);
  let source = 'def test():\n';
  const ends = examples.map((example) => {
    source += `${example.source.replace(/^/gm, '    ')}\n`;
    return source.length;
  });
  const code = around.read(source);
  const definition = 'root' in code ? code.root.children[0] : undefined;
  if (!definition || 'problem' in code) return undefined;
  const context = { ...contextFor(code, definition, whereabouts), isStraight: true, owner: definition };
  const readsLast = findAll(definition, ({ type, value }) => type === 'identifier' && value === '_').length > 0;
  const read = examples.flatMap((example, index): Meaning[] => {
    const isOwn = ({ start }: SyntaxNode): boolean =>
      start >= (ends[index - 1] ?? 0) && start < (ends[index] as number);
    const own = partsOf(child(definition, 'body')).filter(isOwn);
    // It may bring in any name.
    if (own.some((each) => partsOf(each).some(({ type }) => type === 'wildcard_import')))
      return [meaning('call', '', [meaning('name', 'import *'), literal(example.source)])];
    const parts = own.flatMap((each) => statement(each, context));
    if (!example.want && example.options.length === 0) return parts;
    // A lone string is gone from the tree, as a docstring is.
    const shown = parts.length === 1 ? (parts[0] as Meaning) : other(parts.length > 0 ? '' : example.source, ...parts);
    const last = meaning('assign', '=', [meaning('name', '_'), other('shown')]);
    return [showing(shown, example), ...(readsLast ? [last] : [])];
  });
  return meaning('test', '', [meaning('function', '', [meaning('parameters'), steps(read)])]);
}

export const meanings: MeaningReader = {
  of: (code, _unit, whereabouts) => doctestMeaning(code, code.text, whereabouts),
  tightens: (old, current, isSame) => showsMore(old, current, isSame) || tightens(old, current, isSame),
  givesOrigins: true,
};
