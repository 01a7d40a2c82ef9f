// The settings of coding agents: troth's hooks and MCP server go in and come out, and every other byte stays.
import { getNodeValue } from 'jsonc-parser';
import { lineEndOf } from '../lib/base/output/words.ts';
import { readJson } from './json.ts';
import { type JsonPath, nodeAt, withLast, without } from './json-splice.ts';
import { failed, isObject, type Parsed } from './parsed.ts';
import { readToml } from './toml.ts';

const SERVER = 'troth';

export interface Server {
  readonly command: string;
  readonly args: readonly string[];
}

export interface Additions {
  readonly version?: number | undefined;
  /** One entry for each event. */
  readonly hooks?: Readonly<Record<string, unknown>> | undefined;
  readonly server?: Server | undefined;
}

const done = (value: string): Parsed<string> => ({ ok: true, value });

function valueAt(text: string, path: JsonPath): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

const callsTroth = (entry: unknown): boolean => /troth\b.* agent-hook \w/.test(JSON.stringify(entry));

/** Edits a file without its byte order mark, which no parser here takes. */
function behindMark(source: string, edit: (text: string) => Parsed<string>): Parsed<string> {
  const text = source.replace(/^\uFEFF/, '');
  const edited = edit(text);
  return edited.ok ? done(source.slice(0, source.length - text.length) + edited.value) : edited;
}

function jsonWith(source: string, { version, hooks = {}, server }: Additions): Parsed<string> {
  const json = readJson(source);
  if (!json.ok) return json;
  const { data, lineOf } = json.value;
  const eol = lineEndOf(source);
  let text = nodeAt(source, []) ? source : `${source}${/[^\n]$/.test(source) ? eol : ''}{}${eol}`;
  if (!isObject(data) || nodeAt(text, [])?.type !== 'object') return failed(1, 'this must be one JSON object');
  const wanted: [JsonPath, 'object' | 'array'][] = [
    ...(server ? [[['mcpServers'], 'object'] as [JsonPath, 'object']] : []),
    ...Object.keys(hooks).flatMap((event): typeof wanted => [
      [['hooks'], 'object'],
      [['hooks', event], 'array'],
    ]),
  ];
  for (const [path, type] of wanted)
    if ((nodeAt(text, path)?.type ?? type) !== type)
      return failed(lineOf(path), `"${path.join('.')}" must be an ${type}`);
  const add = (section: string, key: string, value: unknown): void => {
    text = nodeAt(text, [section])
      ? withLast(text, [section], value, key)
      : withLast(text, [], { [key]: value }, section);
  };
  if (version && !('version' in data)) text = withLast(text, [], version, 'version');
  for (const [event, entry] of Object.entries(hooks)) {
    const entries = valueAt(text, ['hooks', event]) as unknown[] | undefined;
    if (!entries) add('hooks', event, [entry]);
    else if (!entries.some(callsTroth)) text = withLast(text, ['hooks', event], entry);
  }
  if (server && !nodeAt(text, ['mcpServers', SERVER])) add('mcpServers', SERVER, server);
  return done(text);
}

/** The path of one thing of troth's. An entry in which the user has put a handler of their own loses only troth's. */
function nextOwn(text: string): JsonPath | undefined {
  const { hooks, mcpServers } = Object(valueAt(text, []));
  if (isObject(mcpServers) && /troth.*"mcp"/.test(JSON.stringify(mcpServers[SERVER]) ?? ''))
    return ['mcpServers', SERVER];
  for (const [event, entries] of Object.entries(isObject(hooks) ? hooks : {})) {
    const at = Array.isArray(entries) ? entries.findIndex(callsTroth) : -1;
    if (at === -1) continue;
    const handlers = valueAt(text, ['hooks', event, at, 'hooks']);
    const isShared = Array.isArray(handlers) && handlers.some(callsTroth) && !handlers.every(callsTroth);
    return isShared ? ['hooks', event, at, 'hooks', handlers.findIndex(callsTroth)] : ['hooks', event, at];
  }
  return undefined;
}

function jsonWithout(source: string): Parsed<string> {
  const json = readJson(source);
  if (!json.ok) return json;
  let text = source;
  for (let path = nextOwn(text); path; path = nextOwn(text)) {
    // What held only this goes with it, unless it also holds a comment.
    const isLeftEmpty = (own: JsonPath): boolean => {
      const rest = without(text, own);
      const { offset = 0, length = 0 } = nodeAt(rest, own.slice(0, -1)) ?? {};
      return /^.\s*.$/.test(rest.slice(offset, offset + length));
    };
    while (path.length > 1 && isLeftEmpty(path)) path = path.slice(0, -1);
    text = without(text, path);
  }
  return done(text !== source && /^\s*\{\s*("version": 1\s*)?\}\s*$/.test(text) ? '' : text);
}

const TOML_TABLE =
  /(?:^|(?<=\n)\r?\n|(?<=\n))\[mcp_servers\.troth\]\r?\ncommand = .*\r?\nargs = .*"mcp"\](?:\r?\n|$)(?=\s*(?:$|[[#]))/;

function tomlWith(text: string, { server }: Additions): Parsed<string> {
  const toml = readToml(text);
  if (!toml.ok) return toml;
  const servers = (toml.value.data as Record<string, unknown>).mcp_servers;
  if (!server || (isObject(servers) && SERVER in servers)) return done(text);
  const eol = lineEndOf(text);
  const args = server.args.map((arg) => JSON.stringify(arg)).join(', ');
  const table = [`[mcp_servers.${SERVER}]`, `command = ${JSON.stringify(server.command)}`, `args = [${args}]`, ''];
  const edited = text + (text === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2)) + table.join(eol);
  const line = text.split('\n').findIndex((each) => /^\s*mcp_servers\s*=/.test(each)) + 1;
  return readToml(edited).ok
    ? done(edited)
    : failed(
        line || 1,
        'no server can be added to this "mcp_servers"; give each server a table, as [mcp_servers.NAME]',
      );
}

/** An entry that calls troth already, or a server of its name, is left as it is. */
export function withTroth(path: string, source: string, additions: Additions): Parsed<string> {
  return behindMark(source, (text) => (path.endsWith('.toml') ? tomlWith : jsonWith)(text, additions));
}

/** Gives no text where nothing else is left. */
export function withoutTroth(path: string, source: string): Parsed<string> {
  return behindMark(source, (text) =>
    path.endsWith('.toml') ? done(text.replace(TOML_TABLE, '')) : jsonWithout(text),
  );
}
