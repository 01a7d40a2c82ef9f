import * as z from 'zod/mini';
import { cleaned, describeIssue, listOf, oneOf, path, text, word } from './fields.ts';
import { readVersioned } from './json.ts';
import { nestKeys } from './nested-keys.ts';
import { failed, type KeyPath, type Parsed } from './parsed.ts';

const FORMAT_VERSION = 1;

const section = <T extends z.core.$ZodShape>(shape: T) => z.optional(z.partial(z.object(shape)));
const strictness = oneOf(['block', 'warn', 'off']);

// Missing arguments come from the test script, and a missing `guard` takes every test, so neither may turn into an empty list.
const words = cleaned((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()));
const runner = z.partial(
  z.object({
    args: words,
    env: z.record(z.string(), z.string()),
    program: words,
    cwd: path,
    command: text,
    report: path,
  }),
);

const gates = {
  secrets: strictness,
  links: strictness,
  adrs: strictness,
  intent: strictness,
  rules: strictness,
  findings: strictness,
  doctrine: strictness,
  knowledge: strictness,
  behaviors: strictness,
  unverified: oneOf(['block', 'warn']),
};

export const GATE_SETTINGS = Object.keys(gates);

export const settingsSchema = z.object({
  version: z.optional(z.int()),
  // `symbols` is freya's, and has no effect here.
  substrate: section({ backend: word, symbols: z.boolean(), grammars: z.record(word, path) }),
  directories: z.optional(z.record(z.string(), oneOf(['source', 'exclude']))),
  outside: z.optional(z.record(z.string(), text)),
  gates: section(gates),
  intent: section({ signers: words }),
  artifacts: section({ commit: oneOf(['auto', 'manual']) }),
  security: section({ exclude: listOf(text) }),
  doctrine: section({ base: listOf(text), mission: text, threshold: z.number().check(z.gte(0), z.lte(1)) }),
  tests: section({
    timeout: z.number().check(z.positive()),
    budget: z.number().check(z.gte(0)),
    guard: words,
    mutants: z.boolean(),
    support: listOf(text),
    ignore: listOf(text),
  }),
  runners: z.optional(z.record(z.string(), runner)),
});

export type Settings = z.output<typeof settingsSchema> & { readonly warnings: readonly string[] };

function remove(data: unknown, path: KeyPath): void {
  const index = path.findIndex((key) => typeof key === 'number');
  const keys = index === -1 ? path : path.slice(0, index);
  const parent = keys
    .slice(0, -1)
    .reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data);
  if (parent && typeof parent === 'object') Reflect.deleteProperty(parent, keys.at(-1) as PropertyKey);
}

/** A bad value is a warning, and its default applies. The defaults of the gates are their strictest settings. */
export function parse(source: string): Parsed<Settings> {
  const json = readVersioned(source, FORMAT_VERSION);
  if (!json.ok) return json;
  const { data, problems, asWritten } = nestKeys(settingsSchema, json.value.data);
  const issues = settingsSchema.safeParse(data, { reportInput: true }).error?.issues ?? [];
  const warnings = [
    ...problems,
    ...issues.map((issue) => ({
      path: asWritten(issue.path),
      message: `${describeIssue(issue)}; its default applies`,
    })),
  ].map(({ path, message }) => `knowledge-base/settings.json:${json.value.lineOf(path)}  ${message}`);
  for (const issue of issues) remove(data, issue.path);
  const settings = settingsSchema.safeParse(data).data;
  if (!settings) return failed(1, 'settings must be a JSON object');
  return { ok: true, value: { ...settings, warnings } };
}
