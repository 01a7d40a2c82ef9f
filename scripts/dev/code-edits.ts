// The edits to esbuild's output for which it has no option. Each replaces one node of the syntax tree, and keeps the
// lines for the source map.
import { isBuiltin } from 'node:module';
import { parse as parsePath } from 'node:path';
import { parse } from '@babel/parser';

type Statement = ReturnType<typeof parse>['program']['body'][number];
type Expression = Extract<Statement, { type: 'ExpressionStatement' }>['expression'];
type Node = Statement | Expression;
type Span = Pick<Node, 'start' | 'end'>;
type Edit = readonly [span: Span, text: string];
type TextOf = (span: Span) => string;

/** Code that comes from V8's cache cannot use `import()`, so it calls this function, which the bundle's banner defines. */
export const IMPORT_OUTSIDE = '__outer';
/** The banner's function for an `import()` of one of troth's own chunks. */
export const IMPORT_CHUNK = '__chunk';

const NOT_ASCII = /[\u0080-\uffff]/;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function walk(value: unknown, visit: (node: Node) => void): void {
  if (Array.isArray(value)) for (const item of value) walk(item, visit);
  else if (typeof value === 'object' && value !== null && 'type' in value) {
    visit(value as Node);
    for (const child of Object.values(value)) walk(child, visit);
  }
}

function edit(code: string, editsOf: (node: Node, textOf: TextOf) => readonly Edit[]): string {
  const textOf: TextOf = ({ start, end }) => code.slice(start ?? 0, end ?? 0);
  const { program } = parse(code, { sourceType: 'unambiguous', createImportExpressions: true, attachComment: false });
  const edits: Edit[] = [];
  walk(program, (node) => edits.push(...editsOf(node, textOf)));
  let [result, done] = ['', 0];
  for (const [span, text] of edits.sort(([a], [b]) => (a.start ?? 0) - (b.start ?? 0))) {
    result += code.slice(done, span.start ?? 0) + text;
    result += '\n'.repeat(Math.max(0, textOf(span).split('\n').length - text.split('\n').length));
    done = span.end ?? 0;
  }
  return result + code.slice(done);
}

/** What all code needs so that `start.cjs` can load it. esbuild escapes strings, but not patterns or raw text. */
function forLoader(node: Node, textOf: TextOf): Edit[] {
  if (node.type === 'ImportExpression')
    return [[{ start: node.start, end: (node.start ?? 0) + 'import'.length }, IMPORT_OUTSIDE]];
  if (node.type === 'RegExpLiteral')
    return [[node, textOf(node).replace(/\\?([\u0080-\uffff])|\\./g, (all, wide) => (wide ? escaped(wide) : all))]];
  if (node.type === 'TaggedTemplateExpression' && textOf(node.tag) === 'String.raw')
    return node.quasi.quasis.map((part) => [
      part,
      textOf(part).replace(/(\\?)([\u0080-\uffff])|\\./g, (all, slash, wide) =>
        wide ? `\${"${slash}${slash}${escaped(wide)}"}` : all,
      ),
    ]);
  return [];
}

function toRequire({ specifiers, source }: Extract<Node, { type: 'ImportDeclaration' }>, textOf: TextOf): string {
  const required = `require(${textOf(source)})`;
  const [wholes, names]: [string[], string[]] = [[], []];
  for (const specifier of specifiers) {
    const { name } = specifier.local;
    const key = specifier.type === 'ImportSpecifier' ? textOf(specifier.imported) : 'default';
    // The default export of one of Node's modules is that module.
    if (specifier.type === 'ImportNamespaceSpecifier' || (key === 'default' && isBuiltin(source.value)))
      wholes.push(name);
    else names.push(`${key}: ${name}`);
  }
  const targets = names.length > 0 ? [...wholes, `{ ${names.join(', ')} }`] : wholes;
  // esbuild also lists each chunk that the others lead to, in case it acts as it loads. None of troth's does.
  return targets.map((target) => `const ${target} = ${required};`).join(' ');
}

function toExports(node: Node, textOf: TextOf): string {
  if (node.type !== 'ExportNamedDeclaration' || node.declaration || node.source)
    throw new Error(`a chunk may only export a list of names, but has: ${textOf(node).slice(0, 80)}`);
  const entries = node.specifiers.flatMap((each) =>
    each.type === 'ExportSpecifier' ? `${textOf(each.exported)}: ${each.local.name}` : [],
  );
  return `module.exports = { ${entries.join(', ')} };`;
}

/**
 * Turns one of esbuild's ES module chunks into CommonJS. esbuild's own would reach each import through a getter, which
 * slows the lexers. Here an import is a copy, so no module may export a `let`.
 */
export function chunkToCommonJs(chunk: string): string {
  return edit(chunk, (node, textOf) => {
    if (node.type === 'ImportDeclaration') return [[node, toRequire(node, textOf)]];
    if (node.type.startsWith('Export') && node.type.endsWith('Declaration')) return [[node, toExports(node, textOf)]];
    if (node.type === 'ImportExpression' && node.source.type === 'StringLiteral' && node.source.value.startsWith('./'))
      return [[node, `${IMPORT_CHUNK}("${parsePath(node.source.value).name}", () => require(${textOf(node.source)}))`]];
    return forLoader(node, textOf);
  });
}

/** Most packages have nothing to edit, and are not parsed. */
export function finishPackage(code: string): string {
  return code.includes('import(') || NOT_ASCII.test(code) ? edit(code, forLoader) : code;
}

/** `start.cjs` loads code without decoding it. */
export function requireAscii(file: string, code: string): void {
  const at = code.search(NOT_ASCII);
  if (at >= 0) throw new Error(`${file} must be ASCII; put this text in a string: ${code.slice(at - 60, at + 20)}`);
}
