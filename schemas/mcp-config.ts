import { readJson } from './json.ts';
import { failed, isObject, type Parsed } from './parsed.ts';
import { withValue } from './settings-writer.ts';

/** A `.mcp.json` with one more server, and the rest as it was. A server of that name is left alone. */
export function withServer(source: string, name: string, server: object): Parsed<string> {
  const text = source.replace(/^\uFEFF/, '');
  const json = readJson(text);
  if (!json.ok) return json;
  const { data, lineOf } = json.value;
  const servers = isObject(data) ? (data.mcpServers ?? {}) : undefined;
  if (!isObject(servers)) return failed(lineOf(['mcpServers']), '"mcpServers" must be an object in an object');
  if (name in servers) return { ok: true, value: source };
  return { ok: true, value: withValue(text.trim() === '' ? '{}\n' : text, ['mcpServers', name], server) };
}
