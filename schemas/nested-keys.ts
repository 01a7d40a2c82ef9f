import type * as z from 'zod/mini';
import { didYouMean } from '../lib/base/output/closest.ts';
import { isObject, type KeyPath } from './parsed.ts';

type Keys = Record<string, unknown>;

interface Nested {
  readonly data: unknown;
  /** The keys that have no effect, each at its path as written. */
  readonly problems: readonly { readonly path: KeyPath; readonly message: string }[];
  asWritten(path: KeyPath): KeyPath;
}

/** The keys in which people keep comments and an editor's hints. */
const REMARK = /^([$_#]|\/\/)/;

function containerOf(schema: z.core.$ZodType): z.core.$ZodObjectDef | z.core.$ZodRecordDef | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return containerOf(def.innerType);
  return def.type === 'object' || def.type === 'record' ? def : undefined;
}

/** Where the first name of a key ends. The keys of a record are the user's own, and may hold dots themselves. */
function firstName(container: z.core.$ZodObjectDef | z.core.$ZodRecordDef, key: string, value: unknown): string {
  const names = key.split('.');
  if (container.type === 'object') return names[0] as string;
  const inner = containerOf(container.valueType);
  if (inner?.type !== 'object') return key;
  const end = names.findIndex((name, at) => at > 0 && Object.hasOwn(inner.shape, name));
  return end === -1 && (isObject(value) || names.length === 1) ? key : names.slice(0, end).join('.');
}

/** Reads `{ "a.b": 1 }` as `{ "a": { "b": 1 } }`, at any depth, and names each key that the schema does not know. */
export function nestKeys(schema: z.core.$ZodType, source: unknown): Nested {
  const problems: Nested['problems'][number][] = [];
  const spellings = new Map<string, KeyPath>();

  function place(type: z.core.$ZodType, target: Keys, at: string[], key: string, value: unknown, path: KeyPath): void {
    const container = containerOf(type) as z.core.$ZodObjectDef | z.core.$ZodRecordDef;
    const name = firstName(container, key, value);
    const known = container.type === 'object' ? Object.keys(container.shape) : [name];
    const inner = container.type === 'object' ? (container.shape[name] as z.core.$ZodType) : container.valueType;
    const here = [...at, name];
    if (!known.includes(name) || (name !== key && !containerOf(inner))) {
      const hint = known.includes(name) ? '' : didYouMean(name, known);
      if (!REMARK.test(key)) problems.push({ path, message: `unknown key "${[...at, key].join('.')}"${hint}` });
      return;
    }
    const entries = name !== key ? { [key.slice(name.length + 1)]: value } : containerOf(inner) && value;
    if (name in target && !(isObject(entries) && isObject(target[name])))
      problems.push({ path, message: `"${here.join('.')}" is set twice, and this one applies` });
    spellings.set(JSON.stringify(here), path);
    if (!isObject(entries)) {
      target[name] = value;
      return;
    }
    if (!isObject(target[name])) target[name] = Object.create(null);
    for (const [next, item] of Object.entries(entries))
      place(inner, target[name] as Keys, here, next, item, name === key ? [...path, next] : path);
  }

  const data: Keys = Object.create(null);
  if (isObject(source)) for (const [key, value] of Object.entries(source)) place(schema, data, [], key, value, [key]);
  return {
    data: isObject(source) ? data : source,
    problems,
    asWritten: (path) => spellings.get(JSON.stringify(path.filter((key) => typeof key === 'string'))) ?? path,
  };
}
