import { lineFinder } from '../../../base/line-ends.ts';
import { columnOf, LINE_END, NAME, STRING, TEMPLATE_HEAD, type Tokens, textOf } from '../../../syntax/tokens.ts';
import { problemOf, type Scan } from '../../imports.ts';
import { tokenize } from './lexer.ts';

/**
 * `import` is a statement, with the names after `from … import` if it has any. `call` is a module that a literal hands
 * to importlib or pytest, `computed` one known only by its start, and `mention` a string that may name something.
 */
type ImportForm = 'import' | 'call' | 'computed' | 'mention';

export type RawImport = readonly [
  module: string,
  form: ImportForm,
  line: number,
  names: readonly string[],
  typeOnly: 0 | 1,
];

export interface PythonScan extends Scan {
  readonly imports: readonly RawImport[];
}

const IMPORTERS = new Set(['import_module', '__import__', 'importorskip']);
const DOTTED_NAME = /^[a-z_]\w*[.:][a-z_][\w.:]{0,200}$/i;
const MAX_NAME_LENGTH = 200;

function contentOf(literal: string): string {
  return literal.replace(/^\w*["']+/, '').replace(/(["']{1,3}|\{)$/, '');
}

class Scanner {
  readonly tokens: Tokens;
  readonly lineAt: (offset: number) => number;
  readonly imports: RawImport[] = [];
  readonly exports = new Set<string>();
  readonly mentioned = new Set<string>();
  /** The indentation of the `if TYPE_CHECKING:` whose block is open. */
  typeBlock: number | undefined;

  constructor(tokens: Tokens) {
    this.tokens = tokens;
    this.lineAt = lineFinder(tokens.text);
  }

  at(index: number): string {
    return textOf(this.tokens, index);
  }

  add(index: number, module: string, form: ImportForm, names: readonly string[] = []): void {
    const line = this.lineAt(this.tokens.starts[index] as number);
    this.imports.push([module, form, line, names, this.typeBlock === undefined ? 0 : 1]);
  }

  run(): void {
    const { kinds, length } = this.tokens;
    for (let index = 0; index < length; index++) {
      if (index === 0 || kinds[index - 1] === LINE_END) this.startLine(index);
      if (kinds[index] === STRING) this.mention(index);
      else if (kinds[index] === NAME) index = this.word(index);
    }
  }

  /** Returns the last token that it has dealt with. */
  word(index: number): number {
    const word = this.at(index);
    if (word === 'import') return this.plainImport(index);
    if (word === 'from') return this.fromImport(index);
    if (word === 'pytest_plugins' && this.at(index + 1) === '=') return this.plugins(index + 2);
    if (IMPORTERS.has(word) && this.at(index + 1) === '(' && this.at(index - 1) !== 'def') return this.call(index + 2);
    return index;
  }

  startLine(index: number): void {
    const column = columnOf(this.tokens, index);
    const first = this.at(index);
    if (this.typeBlock !== undefined && column <= this.typeBlock) this.typeBlock = undefined;
    if (first === 'if') {
      const flag = this.at(index + 2) === '.' ? index + 3 : index + 1;
      if (this.at(flag) === 'TYPE_CHECKING' && this.at(flag + 1) === ':') this.typeBlock ??= column;
    } else if (column === 0) this.definition(first === 'async' ? index + 1 : index);
  }

  definition(index: number): void {
    const first = this.at(index);
    const next = this.at(index + 1);
    const isAssignment = next === '=' || (next === ':' && !/^(else|try|except|finally|lambda)$/.test(first));
    if (first !== 'def' && first !== 'class' && !(isAssignment && this.tokens.kinds[index] === NAME)) return;
    const name = isAssignment ? first : next;
    if (!name.startsWith('_')) this.exports.add(name);
  }

  /** Reads dots and names. Returns them, and the token after. */
  dottedName(start: number): [name: string, end: number] {
    let name = '';
    let index = start;
    for (let mayBeName = true; index < this.tokens.length; index++) {
      const word = this.at(index);
      const isDot = word === '.' || word === '...';
      if (!isDot && !(mayBeName && this.tokens.kinds[index] === NAME && word !== 'import' && word !== 'from')) break;
      name += word;
      mayBeName = isDot;
    }
    return [name, index];
  }

  /** Reads `a.b as c, d`. */
  nameList(start: number): [names: string[], end: number] {
    const names: string[] = [];
    for (let index = start; ; index++) {
      const [name, end] = this.dottedName(index);
      if (name) names.push(name);
      index = this.at(end) === 'as' ? end + 2 : end;
      if (!name || this.at(index) !== ',') return [names, index];
    }
  }

  plainImport(index: number): number {
    const [modules, end] = this.nameList(index + 1);
    for (const module of modules) this.add(index, module, 'import');
    return end - 1;
  }

  fromImport(index: number): number {
    const [module, keyword] = this.dottedName(index + 1);
    // `raise … from` and `yield from` are no imports.
    if (this.at(keyword) !== 'import') return index;
    const [names, end] = this.nameList(keyword + (this.at(keyword + 1) === '(' ? 2 : 1));
    this.add(index, module, 'import', names.length > 0 ? names : ['*']);
    return end - 1;
  }

  plugins(start: number): number {
    let index = start;
    for (; this.tokens.kinds[index] === STRING || /^[[(,]$/.test(this.at(index)); index++)
      if (this.tokens.kinds[index] === STRING) this.add(index, contentOf(this.at(index)), 'call');
    return index - 1;
  }

  call(argument: number): number {
    const kind = this.tokens.kinds[argument];
    const isWhole = kind === STRING && /^[,)]$/.test(this.at(argument + 1));
    const known = kind === STRING || kind === TEMPLATE_HEAD ? contentOf(this.at(argument)) : '';
    if (argument < this.tokens.length) this.add(argument, known.replace(/[%{].*/s, ''), isWhole ? 'call' : 'computed');
    return isWhole ? argument : argument - 1;
  }

  mention(index: number): void {
    if ((this.tokens.ends[index] as number) - (this.tokens.starts[index] as number) > MAX_NAME_LENGTH) return;
    const content = this.at(index).slice(1, -1);
    if (!DOTTED_NAME.test(content) || this.mentioned.has(content)) return;
    this.mentioned.add(content);
    this.add(index, content, 'mention');
  }
}

export function scanPython(text: string): PythonScan {
  const scanner = new Scanner(tokenize(text));
  scanner.run();
  return { imports: scanner.imports, exports: [...scanner.exports].sort(), problem: problemOf(scanner.tokens) };
}
