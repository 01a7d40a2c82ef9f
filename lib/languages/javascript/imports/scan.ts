import { lineFinder } from '../../../base/line-ends.ts';
import { NAME, STRING, TEMPLATE, TEMPLATE_HEAD, type Tokens, textOf } from '../../../syntax/tokens.ts';
import { clipped, problemOf, type Scan } from '../../imports.ts';
import { documentedTypes, referencedFiles } from './comments.ts';
import { tokenize } from './lexer.ts';
import { stringValue } from './string-value.ts';

/**
 * `import`, `require` and `export` name a module. `mention` does too, without loading it. `file` is a path from the
 * importing file, `glob` a pattern of such paths, and `computed` an import whose target is only known at run time.
 */
export type ImportForm = 'import' | 'require' | 'export' | 'mention' | 'file' | 'glob' | 'computed';

export type RawImport = readonly [specifier: string, form: ImportForm, line: number, typeOnly?: 1];

export interface ModuleScan extends Scan {
  readonly imports: readonly RawImport[];
}

const MOCKS = new Set([
  'mock',
  'doMock',
  'unmock',
  'doUnmock',
  'importActual',
  'importMock',
  'requireActual',
  'requireMock',
  'unstable_mockModule',
]);
const MODIFIERS = new Set([
  'declare',
  'abstract',
  'async',
  'const',
  'let',
  'var',
  'function',
  '*',
  'class',
  'enum',
  'interface',
  'namespace',
  'type',
]);

/** The length of the word that matters, by its first letter. It spares most names any comparison. */
const KEYWORD_SIZES = new Uint8Array(128);
for (const word of ['import', 'export', 'require', 'URL', 'vi', 'jest'])
  KEYWORD_SIZES[word.charCodeAt(0)] = word.length;

/** The hot loop, apart from the rare work, so that V8 compiles it early and once. */
function likelyKeywords({ text, kinds, starts, ends, length }: Tokens): number[] {
  const found: number[] = [];
  for (let index = 0; index < length; index++) {
    const start = starts[index] as number;
    if (kinds[index] === NAME && KEYWORD_SIZES[text.charCodeAt(start) & 127] === (ends[index] as number) - start)
      found.push(index);
  }
  return found;
}

class Scanner {
  readonly tokens: Tokens;
  readonly lineAt: (offset: number) => number;
  readonly imports: RawImport[] = [];
  readonly exports = new Set<string>();

  constructor(tokens: Tokens, linesBefore: number) {
    this.tokens = tokens;
    const lineInText = lineFinder(tokens.text);
    this.lineAt = (offset) => linesBefore + lineInText(offset);
  }

  at(index: number): string {
    return textOf(this.tokens, index);
  }

  isLiteral(index: number): boolean {
    return index < this.tokens.length && (this.tokens.kinds[index] === STRING || this.tokens.kinds[index] === TEMPLATE);
  }

  follows(index: number, words: string): boolean {
    return words.split(' ').every((word, offset) => this.at(index + offset) === word);
  }

  add(index: number, form: ImportForm, typeOnly = false, specifier = stringValue(this.at(index))): void {
    const line = this.lineAt(this.tokens.starts[index] as number);
    this.imports.push(typeOnly ? [clipped(specifier), form, line, 1] : [clipped(specifier), form, line]);
  }

  run(): void {
    for (const index of likelyKeywords(this.tokens)) {
      const word = this.at(index);
      if (word === 'import') this.importAt(index);
      else if (word === 'export') this.exportAt(index);
      else if (word === 'require') this.requireAt(index);
      else if (word === 'URL') this.urlAt(index);
      else if (word === 'vi' || word === 'jest') this.mockAt(index);
    }
  }

  isProperty(index: number): boolean {
    const before = this.at(index - 1);
    return before === '.' || before === '?.';
  }

  /** The argument at `index` of `import(…)` or `require(…)`. */
  call(index: number, form: ImportForm, typeOnly: boolean): void {
    const after = this.at(index + 1);
    if (this.isLiteral(index) && (after === ')' || after === ',')) this.add(index, form, typeOnly);
    else if (
      this.at(index) !== ')' &&
      index < this.tokens.length &&
      !/^\??:$/.test(after) &&
      !this.follows(index + 1, ') {')
    ) {
      const isKnownStart = this.isLiteral(index) || this.tokens.kinds[index] === TEMPLATE_HEAD;
      this.add(
        index,
        'computed',
        false,
        isKnownStart
          ? `${this.at(index)
              .slice(1)
              .replace(/(\$\{|["'`])$/, '')}*`
          : '*',
      );
    }
  }

  importAt(index: number): void {
    if (this.isProperty(index)) return;
    const next = this.at(index + 1);
    if (next === '(') {
      const namesType = this.follows(index + 3, ') .') && !/^(then|catch|finally)$/.test(this.at(index + 5));
      this.call(index + 2, 'import', namesType || this.at(index - 1) === 'typeof');
    } else if (next === '.') this.metaAt(index + 2);
    else if (this.tokens.kinds[index + 1] === STRING) this.add(index + 1, 'import');
    else this.fromClause(index + 1, 'import');
  }

  metaAt(index: number): void {
    if (this.follows(index, 'meta . resolve (') && this.isLiteral(index + 4)) this.add(index + 4, 'mention');
    if (!this.follows(index, 'meta . glob')) return;
    let argument = index + 3;
    while (argument < index + 40 && this.at(argument) !== '(') argument++;
    const isList = this.at(++argument) === '[';
    for (argument += isList ? 1 : 0; this.isLiteral(argument); argument += 2) {
      this.add(argument, 'glob');
      if (!isList) break;
    }
  }

  /** Reads `type a, { b as c } from '…'`. Returns the names that it binds. */
  fromClause(start: number, form: ImportForm): string[] {
    const { kinds, length } = this.tokens;
    const typeOnly =
      this.at(start) === 'type' &&
      this.at(start + 1) !== ',' &&
      !(this.at(start + 1) === 'from' && kinds[start + 2] === STRING);
    const names: string[] = [];
    let inBraces = false;
    for (let index = start; index < length; index++) {
      const word = this.at(index);
      const next = this.at(index + 1);
      if (word === 'from' && !inBraces && kinds[index + 1] === STRING) {
        this.add(index + 1, form, typeOnly);
        break;
      }
      if (word === '{' && !inBraces) inBraces = true;
      else if (word === '}' && next === 'from') inBraces = false;
      else if (kinds[index] === NAME || (inBraces && kinds[index] === STRING)) {
        if ((word === 'import' || word === 'export') && (!inBraces || (next !== 'as' && next !== ',' && next !== '}')))
          break;
        if (next === ',' || next === '}' || (next === 'from' && word !== 'as' && word !== 'type')) names.push(word);
      } else if (word !== ',' && word !== '*') break;
    }
    return names;
  }

  exportAt(index: number): void {
    if (this.isProperty(index)) return;
    let next = index + 1;
    if (/^[{*]$/.test(this.at(this.at(next) === 'type' ? next + 1 : next))) {
      for (const name of this.fromClause(next, 'export')) this.exports.add(name);
      return;
    }
    while (MODIFIERS.has(this.at(next))) next++;
    if (this.at(index + 1) === 'default') this.exports.add('default');
    else if (next > index + 1 && this.tokens.kinds[next] === NAME) this.exports.add(this.at(next));
  }

  requireAt(index: number): void {
    if (this.isProperty(index) || this.at(index - 1) === 'function') return;
    if (this.at(index + 1) === '(') this.call(index + 2, 'require', this.follows(index - 4, 'import type'));
    else if (this.follows(index + 1, '. resolve (') && this.isLiteral(index + 4)) this.add(index + 4, 'mention');
  }

  urlAt(index: number): void {
    if (this.at(index + 1) === '(' && this.isLiteral(index + 2) && this.follows(index + 3, ', import . meta . url'))
      this.add(index + 2, 'file');
  }

  mockAt(index: number): void {
    if (this.at(index + 1) !== '.' || !MOCKS.has(this.at(index + 2))) return;
    let open = index + 3;
    if (this.at(open) === '<') while (open < index + 40 && !this.follows(open - 1, '> (')) open++;
    if (this.at(open) === '(' && this.isLiteral(open + 1)) this.add(open + 1, 'mention');
  }
}

export function scanModule(text: string, extension: string, linesBefore = 0): ModuleScan {
  const tokens = tokenize(text, extension);
  const scanner = new Scanner(tokens, linesBefore);
  for (const { specifier, offset } of referencedFiles(tokens))
    scanner.imports.push([specifier, 'file', scanner.lineAt(offset), 1]);
  scanner.run();
  // The compiler reads types from JSDoc in JavaScript files only.
  for (const { specifier, offset } of extension.includes('js') ? documentedTypes(tokens) : [])
    scanner.imports.push([specifier, 'mention', scanner.lineAt(offset), 1]);
  return { imports: scanner.imports, exports: [...scanner.exports].sort(), problem: problemOf(tokens, linesBefore) };
}
