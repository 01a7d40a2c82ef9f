import { contentOfWords, unlessEmpty } from '../../../syntax/content.ts';
import type { Content, Reference } from '../../../syntax/outline.ts';
import { dottedName, isLocal, isProperty, type Source, type Span } from '../../../syntax/source.ts';
import { NAME, STRING, TEMPLATE } from '../../../syntax/tokens.ts';
import { stringValue } from '../imports/string-value.ts';
import { localsOf } from './locals.ts';
import { normalise } from './normalise.ts';

const LOADS = /^(import|require|importActual|requireActual|unmock|doUnmock)$/;
const MOCKS = /^(mock|doMock|unstable_mockModule|importMock|requireMock)$/;
const MAX_TYPE_TOKENS = 12;
const KEYWORDS = new Set(
  'as async await break case catch class const else export false for function if import let new null of return this throw true try typeof undefined var'.split(
    ' ',
  ),
);

/** The name that the `(` at `opener` calls, before any type argument such as `<typeof import('./cart')>`. */
function calleeOf(source: Source, opener: number): number {
  if (source.at(opener - 1).text !== '>') return opener - 1;
  let index = opener - 2;
  while (index > opener - MAX_TYPE_TOKENS && source.at(index).text !== '<') index--;
  return index - 1;
}

/** The module that the string at `index` names, if it is the subject of an import or a mock. */
function referenceAt(source: Source, index: number): Reference | undefined {
  const { kind, text } = source.at(index);
  if (kind !== STRING && kind !== TEMPLATE) return undefined;
  const specifier = stringValue(text);
  if (source.at(index - 1).text === 'import') return { specifier, name: '' };
  if (source.at(index - 1).text !== '(' || !/^[,)]$/.test(source.at(index + 1).text)) return undefined;
  const name = calleeOf(source, index - 1);
  const [callee, owner] = [source.at(name).text, source.at(name - 2).text];
  const isWrapped = callee === 'import' && source.at(name - 1).text === '(' && MOCKS.test(owner);
  if (isWrapped || (MOCKS.test(callee) && /^(vi|jest)$/.test(owner))) return { specifier, name: '', as: 'mock' };
  if (callee === 'toMatchFileSnapshot') return { specifier, name: '', as: 'snapshot' };
  return LOADS.test(callee) ? { specifier, name: '*' } : undefined;
}

/** What a span says, less the insides of the `bodies`, which become units of their own. */
export function contentOf(source: Source, span: Span, bodies: readonly number[] = []): Content {
  const locals = localsOf(source, span);
  const uses = new Set<string>();
  const modules: Reference[] = [];
  const words = normalise(source, span, (index) => {
    const { kind, text, partner } = source.at(index);
    if (bodies.includes(index)) return partner + 1;
    const reference = referenceAt(source, index);
    if (reference) {
      modules.push(reference);
      return index + 1;
    }
    const isKey = /^[{,]$/.test(source.at(index - 1).text) && source.at(index + 1).text === ':';
    if (kind === NAME && !isKey && !isProperty(source, index) && !KEYWORDS.has(text) && !isLocal(locals, text, index))
      uses.add(dottedName(source, index));
    return undefined;
  });
  return {
    ...contentOfWords(words),
    line: source.at(span.start).line,
    endLine: source.at(bodies[0] ?? span.end - 1).endLine,
    uses: [...uses],
    modules: unlessEmpty(modules),
  };
}
