import { stringValue } from '../../../graph/javascript/string-value.ts';
import { NAME, STRING, TEMPLATE, TEMPLATE_HEAD, TEMPLATE_MIDDLE, TEMPLATE_TAIL } from '../../../graph/tokens.ts';
import { oneLine } from '../../../output/words.ts';
import { inside, isProperty, type Source, type Span, splitAtCommas } from './source.ts';

export interface TestCall {
  readonly role: 'test' | 'suite';
  readonly title: string;
  readonly titleParts: readonly string[] | undefined;
  readonly focused: boolean;
  /** For a suite, the `{` of its callback. */
  readonly body: number | undefined;
  readonly end: number;
}

export type Vocabulary = ReadonlyMap<string, 'test' | 'suite'>;

const TESTS = ['test', 'it', 'specify', 'xit', 'xtest', 'fit'];
const SUITES = ['describe', 'suite', 'context', 'xdescribe', 'fdescribe'];
const MODIFIERS =
  /^(only|skip|todo|each|for|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme|skipIf|runIf|todoIf|if|ignore|describe|test|it|suite)$/;
const PLACEHOLDER = /%[sdifjopO#$]|\$[\w.#]+/;

/** The names that register tests in a file: the usual ones, their import aliases, and what `test.extend` made. */
export function vocabularyOf(source: Source): Vocabulary {
  const names = new Map([
    ...TESTS.map((name) => [name, 'test'] as const),
    ...SUITES.map((name) => [name, 'suite'] as const),
  ]);
  for (let index = 0; index < source.length; index++) {
    const role = names.get(source.at(index).text);
    if (!role) continue;
    if (source.at(index + 1).text === 'as' && /^[{,]$/.test(source.at(index - 1).text))
      names.set(source.at(index + 2).text, role);
    if (source.at(index - 1).text === '=' && source.at(index + 2).text === 'extend')
      names.set(source.at(index - 2).text, role);
  }
  return names;
}

/** A title's fixed texts, and the code in the gaps between them. */
function readTitle(source: Source, { start, end }: Span): { parts: string[]; shown: string } {
  const parts = [''];
  let shown = '';
  const fixed = (text: string): void => {
    parts.push(`${parts.pop()}${text}`);
    shown += text;
  };
  let code: string[] = [];
  const closeGap = (): void => {
    if (code.length === 0) return;
    parts.push('');
    shown += `\${${code.join('')}}`;
    code = [];
  };
  for (let index = start; index < end; index++) {
    const { kind, text, partner } = source.at(index);
    const isLiteral = (kind === STRING || kind === TEMPLATE) && code.length === 0;
    if (isLiteral) fixed(stringValue(text));
    else if (kind === TEMPLATE_HEAD || kind === TEMPLATE_MIDDLE || kind === TEMPLATE_TAIL) {
      closeGap();
      fixed(stringValue(kind === TEMPLATE_TAIL ? text : text.slice(0, -1)));
    } else if (text === '+') closeGap();
    else {
      // Brackets are left out, so that a formatter cannot change a locator.
      code.push(partner > index ? '…' : kind === STRING ? stringValue(text) : text);
      index = Math.max(index, partner);
    }
  }
  closeGap();
  return { parts, shown: oneLine(shown) };
}

/** The test or suite that a call starting at `start` registers: `it('…', …)`, `describe.each(rows)('…', …)`. */
export function testCallAt(source: Source, start: number, vocabulary: Vocabulary): TestCall | undefined {
  const head = source.at(start).text;
  let role = head === 'Deno' && source.at(start + 2).text === 'test' ? 'test' : vocabulary.get(head);
  if (!role || source.at(start).kind !== NAME || isProperty(source, start)) return undefined;
  const members: string[] = [];
  let call: number | undefined;
  let index = start + 1;
  for (; ; index = source.after(index)) {
    const { kind, text } = source.at(index);
    if (text === '.' && MODIFIERS.test(source.at(index + 1).text)) members.push(source.at(++index).text);
    else if (text === '(') call = index;
    else if (text === '<')
      while (index < source.length && !(source.at(index).text === '>' && source.at(index + 1).text === '('))
        index = source.after(index);
    else if (kind !== TEMPLATE && kind !== TEMPLATE_HEAD) break;
  }
  if (call === undefined || source.at(call).partner !== index - 1) return undefined;
  if (members.includes('describe') || members.includes('suite')) role = 'suite';
  const args = splitAtCommas(source, inside(source, call));
  const [first] = args;
  // `test.skip(condition, 'why')` registers nothing.
  const endsInText = args.length > 1 && source.at((args.at(-1) as Span).end - 1).kind === STRING;
  if (!first || endsInText || (args.length === 1 && source.at(first.start).kind !== STRING)) return undefined;

  const { parts, shown } = readTitle(source, first);
  const isTable = members.includes('each') || members.includes('for');
  const titleParts = isTable
    ? parts.flatMap((part) => part.split(PLACEHOLDER)).map((part) => part.replaceAll('%%', '%'))
    : parts;
  const isOptions = (arg: Span): boolean => source.at(arg.start).text === '{';
  const setsOnly = args
    .filter(isOptions)
    .some((arg) =>
      splitAtCommas(source, inside(source, arg.start)).some((key) => source.at(key.start).text === 'only'),
    );
  const callback = args.slice(1).findLast((arg) => !isOptions(arg) && source.at(arg.end - 1).text === '}');
  return {
    role,
    title: shown,
    titleParts: titleParts.length > 1 ? titleParts : undefined,
    focused: members.includes('only') || /^f(it|describe)$/.test(head) || setsOnly,
    body: callback && source.at(callback.end - 1).partner,
    end: index,
  };
}
