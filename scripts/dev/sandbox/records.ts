import { stringify } from 'yaml';

type Fields = Readonly<Record<string, unknown>>;
type Ids = Readonly<Record<string, string>>;

/** The text of a spec. Each behavior is a locator, or the keys in which it differs from an accepted node:test one. */
export function specText(behaviors: readonly (string | Fields)[], { id = 'SPEC-001', first = 1 } = {}): string {
  const entries = behaviors.flatMap((given, index) => {
    const own = typeof given === 'string' ? { locator: given } : given;
    const behavior = {
      behavior_id: `BEH-${String(first + index).padStart(3, '0')}`,
      title: `Behavior ${first + index}`,
      state: 'accepted',
      adapter: 'node-test',
      ...own,
    };
    return Object.entries(behavior)
      .filter(([, value]) => value !== undefined)
      .map(([key, value], at) => `  ${at === 0 ? '-' : ' '} ${key}: ${JSON.stringify(value)}`);
  });
  return [
    '---',
    `id: ${id}`,
    'title: A spec',
    'category: features',
    'status: implemented',
    'behaviors:',
    ...entries,
    '---',
    '',
  ].join('\n');
}

export const K = 'knowledge-base/knowledge';

export const yamlFile = (data: Fields): string => stringify({ akms_schema: 'v2', ...data });

/** A node's file. `body` is its text, and every other key is a field; `undefined` leaves a field out. */
export function node(
  id: string,
  { body = `## Summary\n\nAbout ${id}.\n\n## Detail\n\nMore on ${id}.`, ...fields }: Fields = {},
): string {
  const defaults = {
    id,
    title: `Title of ${id}`,
    domain: 'shop',
    tags: [id],
    status: 'established',
    source: 'human',
    confidence: 0.9,
  };
  return `---\n${yamlFile({ ...defaults, ...fields })}---\n\n${body}\n`;
}

export const edge = (to: string, type = 'requires', weight = 0.8) => ({ to, type, weight });

/** A route index from the ids that each path or symbol requires. */
export function routes(byPath: Ids, bySymbol: Ids = {}): Record<string, string> {
  const table = (ids: Ids) =>
    Object.fromEntries(
      Object.entries(ids).map(([key, id]) => [key, [{ node_id: id, reason: `Know ${id}`, provenance: 'test' }]]),
    );
  return {
    [`${K}/task-routes.yaml`]: stringify({
      schema_version: 'v1',
      source_hash: 'x',
      by_path: table(byPath),
      by_symbol: table(bySymbol),
    }),
  };
}
