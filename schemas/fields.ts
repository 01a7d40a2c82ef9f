import * as z from 'zod/mini';
import { closest, didYouMean } from '../lib/base/output/closest.ts';
import { cleanPath } from '../lib/base/paths.ts';
import { isObject, type KeyPath, type Located, type Parsed, type Problem } from './parsed.ts';

// The kinds of field that records share, each forgiving in the ways that people's typing varies.

/** Applies `clean` to a value before `schema` sees it. */
export function cleaned<T extends z.ZodMiniType>(clean: (value: unknown) => unknown, schema: T) {
  return z.pipe(z.transform(clean), schema);
}

/** `- note: like this` in a list of sentences is a sentence, although YAML reads a map. */
function asText(value: unknown): unknown {
  const entries = isObject(value) ? Object.entries(value) : [];
  const [key, rest] = entries.length === 1 ? (entries[0] as [string, unknown]) : [];
  const flat = typeof rest === 'string' ? `${key}: ${rest}` : value;
  return typeof flat === 'string' ? flat.trim() : flat;
}

const mapText = (change: (text: string) => unknown) => (value: unknown) =>
  typeof value === 'string' ? change(value.trim()) : value;

/** Word processors curl the quotes around a value, and Markdown's habit puts backticks there. YAML keeps both. */
export const unquoted = (value: string): string => /^[“”„‘’‚«`](.*)[“”‘’»`"']$/s.exec(value)?.[1]?.trim() ?? value;

export const text = cleaned(asText, z.string().check(z.minLength(1, 'must not be empty')));
export const word = cleaned(
  mapText((value) => unquoted(value).toLowerCase()),
  z.string(),
);
export const path = cleaned(
  mapText((value) => cleanPath(unquoted(value))),
  z.string(),
);
export const wholeNumber = cleaned(
  mapText((value) => (/^\d+%?$/.test(value) ? Number.parseInt(value, 10) : value)),
  z.int(),
);

export function oneOf<const T extends readonly [string, ...string[]]>(values: T) {
  return cleaned(
    mapText((value) => unquoted(value).toLowerCase()),
    z.enum(values),
  );
}

export function id(prefix: string) {
  const shape = z.string().check(z.regex(new RegExp(`^${prefix}-\\d{3,}$`), `must look like ${prefix}-001`));
  return cleaned(
    mapText((value) => unquoted(value).toUpperCase()),
    shape,
  );
}

const isBlank = (value: unknown): boolean => value === null || value === '' || value === 'null' || value === '~';

/** A key that may be absent or left blank. */
export function optional<T extends z.ZodMiniType>(schema: T) {
  return z.optional(cleaned((value) => (isBlank(value) ? undefined : value), z.optional(schema)));
}

/** A list that may be absent, blank, or a single value. */
export function listOf<T extends z.ZodMiniType>(item: T) {
  const list = cleaned((value) => (isBlank(value) ? [] : Array.isArray(value) ? value : [value]), z.array(item));
  return z._default(list, []);
}

/** A list of paths or tags. `a, b` without its brackets is one text to YAML, and would match nothing. */
export function namesOf<T extends z.ZodMiniType>(item: T) {
  const split = (value: string): string | string[] =>
    /,\s/.test(value) && !/\{[^{}]*,\s/.test(value) ? value.split(/,\s/) : value;
  return z._default(cleaned(mapText(split), listOf(item)), []);
}

function keyName(path: KeyPath): string {
  return String(path.findLast((key) => typeof key === 'string') ?? 'the file');
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a set of keys',
  record: 'a set of keys',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

export function describeIssue(issue: z.core.$ZodIssue): string {
  const name = `"${keyName(issue.path)}"`;
  const isMissing = issue.input === undefined;
  switch (issue.code) {
    case 'invalid_type':
      return isMissing ? `${name} is missing` : `${name} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value': {
      const allowed = issue.values.map(String);
      const found = isMissing
        ? 'is missing'
        : `is ${JSON.stringify(issue.input)}${didYouMean(String(issue.input), allowed)}`;
      return `${name} ${found}; it must be one of: ${allowed.join(', ')}`;
    }
    case 'unrecognized_keys':
      return `unknown key ${issue.keys.map((key) => `"${key}"`).join(', ')}`;
    case 'too_small':
      return `${name} ${issue.message === 'Invalid input' ? `must be at least ${issue.minimum}` : issue.message}`;
    case 'too_big':
      return `${name} must be at most ${issue.maximum}`;
    default:
      return `${name} ${issue.message === 'Invalid input' ? 'is not valid' : issue.message}`;
  }
}

interface Misspelling {
  readonly path: KeyPath;
  readonly message: string;
}

/** Unknown keys are allowed, but not one that is nearly a known key which is absent: its value would be lost. */
function misspeltKeys(schema: z.core.$ZodType, data: unknown, at: KeyPath = []): Misspelling[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (!data || typeof data !== 'object') return [];
  if (def.type === 'pipe') return misspeltKeys(def.out, data, at);
  if ('innerType' in def) return misspeltKeys(def.innerType, data, at);
  if (def.type === 'array')
    return [data].flat().flatMap((item, index) => misspeltKeys(def.element, item, [...at, index]));
  if (def.type !== 'object') return [];
  const absent = Object.keys(def.shape).filter((key) => !(key in data));
  return Object.entries(data).flatMap(([key, value]) => {
    if (Object.hasOwn(def.shape, key)) return misspeltKeys(def.shape[key] as z.core.$ZodType, value, [...at, key]);
    const meant = closest(key, absent);
    return meant ? [{ path: [...at, key], message: `unknown key "${key}" (did you mean "${meant}"?)` }] : [];
  });
}

/** Checks a document against a schema, giving each problem its line. */
export function validate<T extends z.ZodMiniType>(schema: T, { data, lineOf }: Located): Parsed<z.output<T>> {
  const misspelt = misspeltKeys(schema, data);
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success && misspelt.length === 0) return { ok: true, value: result.data };
  const issues =
    misspelt.length > 0
      ? misspelt
      : (result.error?.issues ?? []).map((issue) => ({ path: issue.path, message: describeIssue(issue) }));
  return { ok: false, problems: issues.map(({ path, message }): Problem => ({ line: lineOf(path), message })) };
}
