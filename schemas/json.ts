import {
  createScanner,
  findNodeAtLocation,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { once } from '../lib/base/collections.ts';
import { lineFinder } from '../lib/base/line-ends.ts';
import { damage, failed, type KeyPath, type Located, lineAt, MAX_NESTING, type Parsed, tooNew } from './parsed.ts';

const MAX_MEGABYTES = 256;

/** What becomes of a repeated key. Another tool's file is read as that tool reads it. */
type Repeats = 'refused' | 'last-wins';

/**
 * What the parser would not report: it overflows on deep nesting, and lets the last of a repeated key win.
 * A key such as "//" is a comment.
 */
function misshapen(text: string, repeats: Repeats): Parsed<never> | undefined {
  const scanner = createScanner(text, true);
  const open: (Set<string> | undefined)[] = [];
  for (let lastString = ''; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const character = text[offset];
    if (character === '"') lastString = scanner.getTokenValue();
    else if (character === '}' || character === ']') open.pop();
    else if (character === '{' || character === '[') {
      if (open.push(character === '{' ? new Set() : undefined) > MAX_NESTING)
        return failed(lineAt(text, offset), `this is nested more than ${MAX_NESTING} deep`);
    } else if (character === ':' && repeats === 'refused' && !lastString.startsWith('//')) {
      if (open.at(-1)?.has(lastString)) return failed(lineAt(text, offset), `the key "${lastString}" is repeated`);
      open.at(-1)?.add(lastString);
      lastString = `\0${offset}`;
    }
  }
  return undefined;
}

/** Reads JSON as people type it: comments and trailing commas are allowed. An empty file is an empty object. */
export function readJson(text: string, repeats: Repeats = 'refused'): Parsed<Located> {
  const damaged = damage(text, MAX_MEGABYTES) ?? misshapen(text, repeats);
  if (damaged) return damaged;
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const data: unknown = parse(text, errors, options) ?? {};
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const symbol = cause === 'invalid symbol' ? ` starting with ${text[error.offset]}` : '';
    return failed(lineAt(text, error.offset), `this is not valid JSON: ${cause}${symbol}`);
  }
  const located = once(() => ({ tree: parseTree(text, [], options), lineOfOffset: lineFinder(text) }));
  const lineOf = (path: KeyPath): number => {
    const { tree, lineOfOffset } = located();
    for (let depth = path.length; tree && depth > 0; depth--) {
      const node = findNodeAtLocation(tree, path.slice(0, depth) as (string | number)[]);
      if (node) return lineOfOffset(node.offset);
    }
    return 1;
  };
  return { ok: true, value: { data, lineOf } };
}

/** A document that troth stores. One that a later troth wrote is refused, before any of its keys can be misread. */
export function readVersioned(text: string, newest: number): Parsed<Located> {
  const json = readJson(text);
  if (!json.ok) return json;
  const { version } = json.value.data as { version?: unknown };
  return Number(version) > newest ? tooNew(json.value.lineOf(['version']), version, newest) : json;
}
