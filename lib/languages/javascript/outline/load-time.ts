import {
  dottedName,
  findOutside,
  inside,
  isLocal,
  isProperty,
  type Source,
  type Span,
} from '../../../syntax/source.ts';
import { NAME } from '../../../syntax/tokens.ts';
import { closesHeader, endOfArrow } from './grammar.ts';
import { localsOf } from './locals.ts';
import { isFunction, testCallAt, type Vocabulary } from './test-calls.ts';

// What a statement does as its file loads decides which tests it can affect.

const HOOK =
  /^(\w+\.)?((before|after|around)(Each|All)|before|after)$|^(test|it)\.(use|skip|fixme|fail|slow|setTimeout|describe\.configure)$/;
/** Mocha's other names for hooks. Helpers go by them too, but are given no function. */
const TDD_HOOK = /^(suite)?([sS]etup|[tT]eardown)$/;
const MOCK =
  /^(\w+\.)*(spyOn|stub|stubGlobal|stubEnv|useFakeTimers|setSystemTime|replaceProperty)$|^((vi|jest)\.(mock|doMock|hoisted|setConfig|retryTimes)|(t\.)?mock\.(method|module|getter|timers\.enable)|expect\.(extend|add\w+)|chai\.use|process\.exit)$/;
const MUTATES = /^\w+(\.\w+)*\.(push|pop|shift|unshift|splice|fill|sort|reverse|clear|delete|set|add|use)$/;
const WRITES_TO_ARGUMENT = /^(Object\.(assign|definePropert(y|ies)|setPrototypeOf)|Reflect\.(set|defineProperty))$/;
const SHARED_BY_ALL = /^(globalThis|global|window|process|assert|expect|Date|Math|JSON|Object|Array|Promise)$/;
const ASSIGNS = /^([-+*/%]|&&|\|\||\?\?)?=$/;

export interface Deeds {
  /** The dotted names that it calls. */
  readonly calls: readonly string[];
  readonly addsHook: boolean;
  readonly mocks: boolean;
  /** The first outer name of which it sets a member, and the first whose mutating method it calls. */
  readonly writes: string | undefined;
  readonly mutates: string | undefined;
}

/** Whether the `)` at `close` ends the parameters of a method or of a function expression. */
function isMethodHead(source: Source, close: number): boolean {
  if (source.at(close).text !== ')') return false;
  const name = source.at(close).partner - 1;
  const before = source.at(name - 1).text;
  const isMember = source.at(source.at(name).parent).text === '{' && /^([{,]|async|get)$/.test(before);
  return isMember || source.at(name).text === 'function' || before === 'function';
}

/** Where a function that starts or has its arrow at `index` ends, unless it is called on the spot. */
function endOfUncalled(source: Source, index: number, limit: number): number | undefined {
  const { text, parent } = source.at(index);
  const isBody = text === '{' && source.at(index - 1).text === ')' && !closesHeader(source, index - 1);
  if (text === ':' && isMethodHead(source, index - 1))
    return source.after(findOutside(source, { start: index, end: limit }, '{'));
  if (text !== '=>' && !isBody) return undefined;
  const isCalled =
    source.at(parent).text === '(' &&
    source.at(parent - 1).kind !== NAME &&
    source.at(source.after(parent)).text === '(';
  if (isCalled) return undefined;
  return isBody ? source.after(index) : endOfArrow(source, index, limit);
}

function setsMember(source: Source, name: number): boolean {
  let index = name + 1;
  while (source.at(index).text === '.' || source.at(index).text === '[')
    index = source.at(index).text === '.' ? index + 2 : source.after(index);
  // `Row[] = …` is a type before a value.
  if (source.at(index - 2).text === '[') return false;
  return index > name + 1 && (ASSIGNS.test(source.at(index).text) || source.at(name - 1).text === 'delete');
}

function deedsOf(source: Source, span: Span, skip: (index: number) => number | undefined): Deeds {
  const locals = localsOf(source, span);
  const calls = new Set<string>();
  let writes: string | undefined;
  let addsHook = false;
  for (let index = span.start; index < span.end; index = Math.max(index + 1, skip(index) ?? 0)) {
    const { kind, text } = source.at(index);
    if (kind !== NAME || isProperty(source, index) || isLocal(locals, text, index) || text === 'this') continue;
    if (/^(const|let|var)$/.test(text) || source.at(index - 1).text === 'function') continue;
    const name = dottedName(source, index);
    const next = index + name.split('.').length * 2 - 1;
    if (source.at(next).text === '(' && source.at(source.after(next)).text !== '{') {
      calls.add(name);
      addsHook ||= HOOK.test(name) || (TDD_HOOK.test(name) && isFunction(source, inside(source, next)));
    }
    if (WRITES_TO_ARGUMENT.test(name) && source.at(next + 1).kind === NAME) writes ??= source.at(next + 1).text;
    else if (!/^[:|&]$/.test(source.at(index - 1).text) && setsMember(source, index)) writes ??= text;
  }
  const names = [...calls];
  return {
    calls: names,
    addsHook,
    mocks: names.some((name) => MOCK.test(name)),
    writes,
    mutates: names.find((name) => MUTATES.test(name))?.split('.')[0],
  };
}

/** What a statement does at once, leaving out the functions that it only defines or passes on. */
export function deedsAtLoad(source: Source, span: Span): Deeds {
  const isDefinition = (index: number): boolean =>
    index < span.start + 4 && /^(function|class)$/.test(source.at(index).text) && source.at(index).parent < span.start;
  return deedsOf(source, span, (index) => (isDefinition(index) ? span.end : endOfUncalled(source, index, span.end)));
}

/** What calling a declared function adds to the file that calls it. */
export function registeredBy(source: Source, span: Span, vocabulary: Vocabulary): 'tests' | 'set-up' | undefined {
  let addsTests = false;
  const { addsHook, mocks, writes } = deedsOf(source, span, (index) => {
    const end = testCallAt(source, index, vocabulary)?.end;
    addsTests ||= end !== undefined;
    return end;
  });
  if (addsHook || mocks || SHARED_BY_ALL.test(writes ?? '')) return 'set-up';
  return addsTests ? 'tests' : undefined;
}
