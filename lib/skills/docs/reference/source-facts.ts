/** What a source file shows of the program's surface. */
export interface SourceFacts {
  readonly variables: readonly string[];
  readonly routes: readonly (readonly [method: string, path: string])[];
}

const VARIABLE =
  /(?:process\.env|import\.meta\.env|Bun\.env)\.([A-Z_][A-Z\d_]+)\b|(?:process\.env\[|environ\[|(?:environ\.get|env\.get|[gG]etenv|LookupEnv|env::var)\()\s?["']([A-Z_][A-Z\d_]+)["']/g;
const ROUTE =
  /(?:^@?|\b)(?:app|api|router|routes?|server|bp|blueprint|mux|http|[re])\.(get|post|put|patch|delete|all|route|handle|handlefunc)\(\s?["'`](?:([A-Z]+) )?(\/[^"'`\s]{0,200})["'`]/gi;
const COMMENT_LINE = /^[ \t]*(\/\/|\/?\*|#|>>>).*/gm;

/** By pattern, not by parsing: these facts seed a document that a person reads, and no gate rests on them. */
export function scanSourceFacts(source: string): SourceFacts {
  const text = source.replace(COMMENT_LINE, '').replace(/"""[\s\S]*?"""/g, '');
  return {
    variables: [...new Set(Array.from(text.matchAll(VARIABLE), ([, dotted, quoted]) => (dotted ?? quoted) as string))],
    routes: Array.from(text.matchAll(ROUTE), ([, verb = '', method, path = '']) => [
      method ?? (/^(route|handle|all)/i.test(verb) ? 'any' : verb.toUpperCase()),
      path,
    ]),
  };
}
