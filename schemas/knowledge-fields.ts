import { type Scalar, stringify } from 'yaml';
import * as z from 'zod/mini';
import { SCHEMA_VERSION } from '../lib/base/vocabulary/knowledge.ts';
import { cleaned, text, validate } from './fields.ts';
import { readJson } from './json.ts';
import type { KeyPath, Located, Parsed, Problem } from './parsed.ts';
import { readYaml } from './yaml.ts';

// AKMS's files are typed YAML 1.1, so `2024` in a list of tags arrives as a number and `yes` means true.

export const name = cleaned(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  text,
);

const asNumber = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*\d*\.?\d+\s*$/.test(value) ? Number(value) : value;

export const share = cleaned(asNumber, z.number().check(z.gte(0), z.lte(1)));
export const amount = cleaned(asNumber, z.int().check(z.gte(0)));

const TRUTHS = new Map([
  ['true', true],
  ['yes', true],
  ['on', true],
  ['false', false],
  ['no', false],
  ['off', false],
]);

export const flag = cleaned((value) => TRUTHS.get(String(value).toLowerCase()) ?? value, z.boolean());

/** A set of keys that may be absent or left blank. */
export function mapOf<T extends z.ZodMiniType>(item: T) {
  return z._default(
    cleaned((value) => value ?? {}, z.record(z.string(), item)),
    {},
  );
}

/** A problem, with the invariant of AKMS that it breaks. */
export interface Fault extends Problem {
  readonly invariant: string;
}

/** A record, or what is wrong with a file whose syntax is sound. */
export interface Checked<T> {
  readonly record?: T | undefined;
  readonly faults: readonly Fault[];
}

export function versionFault({ data, lineOf }: Located): Fault | undefined {
  const found = (data as { akms_schema?: unknown } | null)?.akms_schema;
  if (String(found).trim().toLowerCase() === SCHEMA_VERSION) return undefined;
  if (found === undefined || found === null)
    return { line: lineOf([]), invariant: 'INV-CONST', message: `"akms_schema: ${SCHEMA_VERSION}" is missing` };
  const message = `schema version ${JSON.stringify(found)} is not the one that this troth reads (${SCHEMA_VERSION})`;
  return { line: lineOf(['akms_schema']), invariant: 'INV-GRAPH-06', message };
}

function invariantOf(path: KeyPath, message: string): string {
  if (message.startsWith('unknown key')) return 'INV-NODE-03';
  if (/^(confidence|confidence_floor|weight)$/.test(String(path.at(-1)))) return 'INV-NODE-02';
  return /^"\w+" is ".*must be one of/.test(message) ? 'INV-VOCAB' : 'INV-NODE-01';
}

/** Checks a document that must carry the schema version. With another version, nothing else is judged. */
export function checkVersioned<T extends z.ZodMiniType>(schema: T, document: Located): Checked<z.output<T>> {
  const version = versionFault(document);
  if (version) return { faults: [version] };
  const paths: KeyPath[] = [];
  const lineOf = (path: KeyPath): number => {
    paths.push(path);
    return document.lineOf(path);
  };
  const parsed = validate(schema, { data: document.data, lineOf });
  if (parsed.ok) return { record: parsed.value, faults: [] };
  return {
    faults: parsed.problems.map((problem, index) => ({
      ...problem,
      invariant: invariantOf(paths[index] ?? [], problem.message),
    })),
  };
}

/** YAML is asked first, because unlike a JSON reader it refuses a repeated key. */
export function readYamlOrJson(source: string): Parsed<Located> {
  const yaml = readYaml(source);
  const isTypedJson =
    /^\s*(\/[/*]|\{)/.test(source) &&
    (/^\s*\/[/*]/m.test(source) || (!yaml.ok && !/unique/.test(yaml.problems[0]?.message ?? '')));
  return isTypedJson ? readJson(source) : yaml;
}

/** With sorted keys, and quoted so that a reader of YAML 1.1 gets the same values. */
export function formatYaml(data: unknown): string {
  return stringify(data, {
    compat: 'yaml-1.1',
    sortMapEntries: true,
    indentSeq: false,
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
}

/** Gives some scalars of a YAML or JSON text, whose ranges count from `offset`, new values. Every other byte stays. */
export function respell(source: string, offset: number, edits: readonly (readonly [Scalar, string])[]): string {
  return edits.reduceRight((text, [{ range, type }, value]) => {
    if (!range) return text;
    const isPlain = type === 'PLAIN' && /^[A-Za-z_][\w./-]*[/.][\w./-]*$/.test(value);
    return text.slice(0, offset + range[0]) + (isPlain ? value : JSON.stringify(value)) + text.slice(offset + range[1]);
  }, source);
}
