import { derive } from '../../../repo/derive.ts';
import { formatNow, withFormats } from '../../../repo/on-demand.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { ConfigFormat } from '../../resolving/sources.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

export function asObject(value: unknown): JsonObject {
  return value && typeof value === 'object' && !Array.isArray(value) ? (value as JsonObject) : {};
}

export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

function parse(text: string): JsonObject | null {
  const read = formatNow('json').readJson(text, 'last-wins');
  return read.ok ? asObject(read.value.data) : null;
}

export const CONFIG_JSON: ConfigFormat<JsonObject> = { shelf: 'config', expected: 'JSON of at most 100 levels', parse };

/** Reads package.json, tsconfig.json and their like. A file that is absent or not JSON gives nothing. */
export type ReadConfig = (path: string) => JsonObject | undefined;

/** For readers other than a resolver, which goes through `Sources`. */
export function readConfig(project: Project, snapshot: Snapshot, path: string): Promise<JsonObject | undefined> {
  return withFormats(
    project,
    () => derive(project.cache, snapshot, CONFIG_JSON.shelf, [path], parse).get(path) ?? undefined,
  );
}
