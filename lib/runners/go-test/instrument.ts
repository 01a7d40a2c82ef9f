import { tokenize } from '../../languages/go/imports/lexer.ts';
import { TEST_NAME } from '../../languages/go/outline/dialect.ts';
import { LINE_END, type Tokens, textOf } from '../../syntax/tokens.ts';

interface GoFunction {
  /** Empty for a method. */
  readonly name: string;
  /** Its first parameter, if that is named. */
  readonly parameter: string;
  /** Offsets: just past the opening brace of its body, and of the closing one. */
  readonly start: number;
  readonly end: number;
}

const READS =
  /\b(os|ioutil)\.(Open|OpenFile|ReadFile|ReadDir|DirFS|Stat)\(|\.Parse(Files|Glob)\(|\bfilepath\.(Glob|Walk)/;
const SPAWNS = /\bexec\.Command|\bos\.StartProcess\(|\bsyscall\.(Fork)?Exec\(/;

function closerOf(tokens: Tokens, open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    const word = textOf(tokens, index);
    if (word === '(' || word === '[' || word === '{') depth++;
    else if ((word === ')' || word === ']' || word === '}') && --depth === 0) return index;
  }
  return tokens.length - 1;
}

/** The file's declared functions, and the function literals in its variables. */
function functionsOf(tokens: Tokens): GoFunction[] {
  const at = (index: number): string => textOf(tokens, index);
  const functions: GoFunction[] = [];
  for (let index = 0; index < tokens.length; index++) {
    if (at(index) !== 'func') continue;
    const isDeclared = tokens.kinds[index - 1] === LINE_END;
    // Elsewhere `func` may start a type, as in `[]func(){…}`, whose braces are no body.
    if (!isDeclared && at(index - 1) !== '=' && at(index - 1) !== ':') continue;
    let open = index + 1;
    while (open < tokens.length && tokens.kinds[open] !== LINE_END && !/^[)\]},;=]$/.test(at(open))) {
      if (at(open) === '{' && !/^(struct|interface)$/.test(at(open - 1))) break;
      open = /^[([{]$/.test(at(open)) ? closerOf(tokens, open) + 1 : open + 1;
    }
    if (at(open) !== '{') continue;
    const close = closerOf(tokens, open);
    functions.push({
      name: at(index + 1) === '(' ? '' : at(index + 1),
      parameter: at(index + 4) === '*' && at(index + 3) !== '_' ? at(index + 3) : '',
      start: tokens.ends[open] as number,
      end: tokens.starts[close] as number,
    });
    index = close;
  }
  return functions;
}

const isTest = ({ name }: GoFunction): boolean => TEST_NAME.test(name) && name !== 'TestMain';

export function testNames(source: string): string[] {
  return functionsOf(tokenize(source))
    .filter(isTest)
    .map(({ name }) => name);
}

/**
 * The source with a call to the probe package at the start of each function. Every line keeps its number.
 * `id` tells this file from the others of its package, and `path` is what the probe reports for it.
 */
export function instrument(source: string, path: string, id: string, probePackage: string): string {
  const tokens = tokenize(source);
  const functions = functionsOf(tokens);
  if (tokens.problem || textOf(tokens, 0) !== 'package') return source;
  const file = `trothFile${id}`;
  let position = tokens.ends[1] as number;
  const parts = [source.slice(0, position), `; import trothprobe ${JSON.stringify(probePackage)}`];
  let outside = '';
  for (const each of functions) {
    const body = source.slice(each.start, each.end);
    outside += source.slice(position, each.start);
    parts.push(source.slice(position, each.start));
    if (path.endsWith('_test.go') && isTest(each) && each.parameter) parts.push(`trothprobe.Test(${each.parameter});`);
    parts.push(`${file}.Ran(${JSON.stringify(path)});`);
    if (READS.test(body)) parts.push('trothprobe.Reads();');
    if (SPAWNS.test(body)) parts.push('trothprobe.Spawns();');
    parts.push(body);
    position = each.end;
  }
  parts.push(source.slice(position), `\nvar ${file} trothprobe.File\n`);
  const variables = (outside + source.slice(position)).replace(/\/\/.*/g, '');
  if (READS.test(variables)) parts.push('func init() { trothprobe.Reads() }\n');
  return parts.join('');
}
