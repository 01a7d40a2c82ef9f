import {
  createScanner,
  findNodeAtLocation,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { damage, failed, type KeyPath, type Located, lineAt, MAX_NESTING, type Parsed } from './parsed.ts';

const MAX_MEGABYTES = 256;

function tooDeep(text: string): Parsed<never> | undefined {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const character = text[scanner.getTokenOffset()];
    if (character === '}' || character === ']') depth = Math.max(0, depth - 1);
    else if ((character === '{' || character === '[') && ++depth > MAX_NESTING)
      return failed(lineAt(text, scanner.getTokenOffset()), `this is nested more than ${MAX_NESTING} deep`);
  }
  return undefined;
}

/** Reads JSON as people type it: comments and trailing commas are allowed. An empty file is an empty object. */
export function readJson(text: string): Parsed<Located> {
  const damaged = damage(text, MAX_MEGABYTES) ?? tooDeep(text);
  if (damaged) return damaged;
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const data: unknown = parse(text, errors, options) ?? {};
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return failed(lineAt(text, error.offset), `this is not valid JSON: ${cause}`);
  }
  const lineOf = (path: KeyPath): number => {
    const tree = parseTree(text, [], options);
    for (let depth = path.length; tree && depth > 0; depth--) {
      const node = findNodeAtLocation(tree, path.slice(0, depth) as (string | number)[]);
      if (node) return lineAt(text, node.offset);
    }
    return 1;
  };
  return { ok: true, value: { data, lineOf } };
}
