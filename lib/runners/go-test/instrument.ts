import { tokenize } from '../../languages/go/imports/lexer.ts';
import { FUNCTION, TEST_NAME } from '../../languages/go/outline/nodes.ts';
import { textOf } from '../../syntax/tokens.ts';
import { child, findAll, type Parser, partsOf, type SyntaxNode } from '../../syntax/tree.ts';

/** Where calls to the probe go in a file, by offset. */
export interface Sites {
  readonly afterPackage: number;
  /** The inside of each outermost function's body. A test has the name of its `t`. */
  readonly bodies: readonly { readonly start: number; readonly end: number; readonly handle?: string | undefined }[];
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

function handleOf(node: SyntaxNode): string | undefined {
  if (node.type !== 'function_declaration' || !isTest(child(node, 'name')?.value ?? '')) return undefined;
  const name = child(partsOf(child(node, 'parameters'))[0], 'name')?.value;
  return name === '_' ? undefined : name;
}

/** Null for a file that does not parse. */
export function sitesOf(parse: Parser, source: string): Sites | null {
  const tree = parse(source, '.go');
  if ('problem' in tree || tree.root.children[0]?.type !== 'package_clause') return null;
  const isFunction = ({ type }: SyntaxNode): boolean => FUNCTION.test(type);
  const bodies = findAll(tree.root, isFunction, (node) => !isFunction(node)).flatMap((node) => {
    const body = child(node, 'body');
    return body ? [{ start: body.start + 1, end: body.end - 1, handle: handleOf(node) }] : [];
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
  for (const [index, { start, end, handle }] of sites.bodies.entries()) {
    const body = source.slice(start, end);
    outside += source.slice(position, start);
    parts.push(source.slice(position, start));
    if (path.endsWith('_test.go') && handle) parts.push(`trothprobe.Test(${handle});`);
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
