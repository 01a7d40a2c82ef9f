import { tokenize } from '../../languages/go/imports/lexer.ts';
import { FUNCTION, TEST_NAME } from '../../languages/go/outline/nodes.ts';
import { textOf } from '../../syntax/tokens.ts';
import { child, findAll, type Parser, partsOf, type SyntaxNode } from '../../syntax/tree.ts';

/** Where calls to the probe go in a file, by offset. */
export interface Sites {
  readonly afterPackage: number;
  /** The inside of each outermost function's body. A test has the statement that tells of its start. */
  readonly bodies: readonly { readonly start: number; readonly end: number; readonly opening?: string | undefined }[];
}

const READS =
  /\b(os|ioutil)\.(Open|OpenFile|ReadFile|ReadDir|DirFS|Stat)\(|\.Parse(Files|Glob)\(|\bfilepath\.(Glob|Walk)/;
const SPAWNS = /\bexec\.Command|\bos\.StartProcess\(|\bsyscall\.(Fork)?Exec\(/;

const isTest = (name: string): boolean => TEST_NAME.test(name) && name !== 'TestMain';

/** From tokens, so that the tests of a file run even if the compiler is newer than the grammar. */
export function testNames(source: string): string[] {
  const tokens = tokenize(source);
  const words = Array.from({ length: tokens.length }, (_, index) => textOf(tokens, index));
  return words.filter((word, index) => words[index - 1] === 'func' && isTest(word));
}

function openingOf(node: SyntaxNode): string | undefined {
  const name = child(node, 'name')?.value ?? '';
  if (node.type !== 'function_declaration' || !isTest(name)) return undefined;
  const handle = child(partsOf(child(node, 'parameters'))[0], 'name')?.value;
  if (name.startsWith('Example')) return `defer trothprobe.Begin("${name}")();`;
  return handle && handle !== '_' ? `trothprobe.Test(${handle});` : undefined;
}

/** A test that opens with this waits for all the serial ones, and what they run is not its own. */
const WAITS = /^\s*\w+\.Parallel\(\)(?=[ \t]*(\r?\n|;|\/\/))/;

/** Null for a file that does not parse. */
export function sitesOf(parse: Parser, source: string): Sites | null {
  const tree = parse(source, '.go');
  if ('problem' in tree || tree.root.children[0]?.type !== 'package_clause') return null;
  const isFunction = ({ type }: SyntaxNode): boolean => FUNCTION.test(type);
  const bodies = findAll(tree.root, isFunction, (node) => !isFunction(node)).flatMap((node) => {
    const body = child(node, 'body');
    return body ? [{ start: body.start + 1, end: body.end - 1, opening: openingOf(node) }] : [];
  });
  return { afterPackage: tree.root.children[0].end, bodies };
}

/**
 * The source with a call to the probe package at the start of each function. Every line keeps its number.
 * `id` tells this file from the others of its package, and `path` is what the probe reports for it.
 */
export function instrument(source: string, sites: Sites, path: string, id: string, probePackage: string): string {
  const file = `trothFile${id}`;
  let position = sites.afterPackage;
  const parts = [source.slice(0, position), `; import trothprobe ${JSON.stringify(probePackage)}`];
  let outside = '';
  for (const [index, { start, end, opening }] of sites.bodies.entries()) {
    const isTestBody = path.endsWith('_test.go') && opening;
    const [wait = ''] = (isTestBody && WAITS.exec(source.slice(start, end))) || [];
    const body = source.slice(start + wait.length, end);
    outside += source.slice(position, start);
    parts.push(source.slice(position, start));
    if (isTestBody) parts.push(wait && `${wait};`, opening);
    parts.push(`${file}[${index}].Ran(${JSON.stringify(path)}, ${index + 1});`);
    if (READS.test(body)) parts.push('trothprobe.Reads();');
    if (SPAWNS.test(body)) parts.push('trothprobe.Spawns();');
    parts.push(body);
    position = end;
  }
  parts.push(source.slice(position), `\nvar ${file} [${sites.bodies.length}]trothprobe.Function\n`);
  const variables = (outside + source.slice(position)).replace(/\/\/.*/g, '');
  if (READS.test(variables)) parts.push('func init() { trothprobe.Reads() }\n');
  return parts.join('');
}
