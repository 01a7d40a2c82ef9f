/** A name that an import clause brings into a file. `*` opens a whole namespace. */
export interface Bound {
  readonly name: string;
  /** Dotted, whatever the language's separator. */
  readonly target: string;
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?(\*\/|$)|#.*/g;
const TOKEN = /[\p{L}\p{N}_$]+|=>|::|[.\\{},*]/gu;
const MAX_SEGMENTS = 64;

/**
 * Expands the import clauses of most languages: `a.b.C`, `a.*`, `a::{self, b::*, C as D}`, `a.{C => D, _}`.
 * A word that follows another starts the path again, which drops keywords such as `import` and `static`.
 */
export function expandClause(clause: string): Bound[] {
  const bound: Bound[] = [];
  const groups: string[][] = [];
  let path: string[] = [];
  let alias: string | undefined;
  let expected: 'start' | 'segment' | 'alias' = 'start';

  function finish(): void {
    const whole = [...(groups.at(-1) ?? []), ...path];
    const last = path.at(-1);
    if (last === '*' || last === '_') bound.push({ name: alias ?? '*', target: whole.slice(0, -1).join('.') });
    else if (last !== undefined) {
      if (last === 'self' && whole.length > 1) whole.pop();
      bound.push({ name: alias ?? (whole.at(-1) as string), target: whole.join('.') });
    }
    [path, alias, expected] = [[], undefined, 'start'];
  }

  const plain = clause
    .replace(/\br#/g, '')
    .replace(COMMENT, ' ')
    .replace(/,\s*as:/, ' as ');
  for (const [token] of plain.replace(/\s(::|\\)(?=\S)/g, ' ').matchAll(TOKEN)) {
    if (token === '.' || token === '::' || token === '\\') expected = 'segment';
    else if (token === 'as' || token === '=>') expected = 'alias';
    else if (token === '{') {
      groups.push([...(groups.at(-1) ?? []), ...(expected === 'segment' ? path : [])].slice(0, MAX_SEGMENTS));
      [path, expected] = [[], 'start'];
    } else if (token === ',' || token === '}') {
      finish();
      if (token === '}') groups.pop();
    } else {
      if (expected === 'alias') alias = token;
      else if (expected === 'start') path = [token];
      else if (path.length < MAX_SEGMENTS) path.push(token);
      expected = 'start';
    }
  }
  finish();
  return bound;
}
