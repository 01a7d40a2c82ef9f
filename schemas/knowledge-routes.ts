import { isMap, isScalar, parseDocument, type Scalar } from 'yaml';
import * as z from 'zod/mini';
import { compareText } from '../lib/base/collections.ts';
import { cleanPath, leavesProject } from '../lib/base/paths.ts';
import { cleaned, listOf, validate } from './fields.ts';
import { mapOf, name, readYamlOrJson, respell } from './knowledge-fields.ts';
import { failed, type Located, type Parsed, type Problem } from './parsed.ts';

const FORMAT_VERSION = 'v1';

const routeSchema = z.strictObject({
  node_id: name,
  reason: name,
  provenance: z.union([z.record(z.string(), z.unknown()), name]),
});

export const knowledgeRoutesSchema = z.strictObject({
  schema_version: z._default(name, FORMAT_VERSION),
  source_hash: name,
  by_path: cleaned((value) => (value === null ? {} : value), z.record(z.string(), listOf(routeSchema))),
  by_symbol: mapOf(listOf(routeSchema)),
});

export type Routes = z.output<typeof knowledgeRoutesSchema>;

function normalise(
  table: 'by_path' | 'by_symbol',
  routes: Routes,
  { lineOf }: Located,
  problems: Problem[],
): Routes['by_path'] {
  const clean = new Map<string, Routes['by_path'][string]>();
  for (const [typed, records] of Object.entries(routes[table])) {
    const key = table === 'by_path' ? cleanPath(typed) : typed.trim();
    const report = (message: string): number => problems.push({ line: lineOf([table, typed]), message });
    const isOutside = table === 'by_path' && (leavesProject(key) || typed.split(/[\\/]/).includes('..'));
    if (key === '' || isOutside) report(`"${typed}" is not a path in the project`);
    if (clean.has(key)) report(`${key} has two routes`);
    if (new Set(records.map((record) => record.node_id)).size < records.length)
      report(`the route for ${key} names a node twice`);
    clean.set(
      key,
      records.toSorted((a, b) => compareText(a.node_id, b.node_id)),
    );
  }
  return Object.fromEntries(clean);
}

export function parse(source: string): Parsed<Routes> {
  const document = readYamlOrJson(source);
  if (!document.ok) return document;
  const parsed = validate(knowledgeRoutesSchema, document.value);
  if (!parsed.ok) return parsed;
  const routes = parsed.value;
  if (routes.schema_version !== FORMAT_VERSION) {
    const message = `format version ${routes.schema_version} is not the one that this troth reads (${FORMAT_VERSION})`;
    return failed(document.value.lineOf(['schema_version']), message);
  }
  const problems: Problem[] = [];
  const by_path = normalise('by_path', routes, document.value, problems);
  const by_symbol = normalise('by_symbol', routes, document.value, problems);
  return problems.length > 0 ? { ok: false, problems } : { ok: true, value: { ...routes, by_path, by_symbol } };
}

/** Gives routes their files' new paths. One whose new path has a route already stays, since a path may have only one. */
export function renameRoutes(source: string, renames: ReadonlyMap<string, string>): string {
  // Blanks keep every offset, and make JSON with comments YAML.
  const plain = source.replace(/^\ufeff/, '\n').replace(/^[ \t]*\/\/.*/gm, (comment) => ' '.repeat(comment.length));
  const table = parseDocument(plain).get('by_path', true);
  const keys = isMap(table) ? table.items.flatMap(({ key }) => (isScalar(key) ? [key] : [])) : [];
  const taken = new Set(keys.map(({ value }) => cleanPath(String(value))));
  const edits = keys.flatMap((key): [Scalar, string][] => {
    const to = renames.get(cleanPath(String(key.value)));
    if (to === undefined || taken.has(to)) return [];
    taken.add(to);
    return [[key, to]];
  });
  return respell(source, 0, edits);
}
