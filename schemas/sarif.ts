import * as z from 'zod/mini';
import { describeIssue, oneOf } from './fields.ts';
import { readJson } from './json.ts';
import { failed, type Parsed } from './parsed.ts';

// The parts of SARIF 2.1.0 that troth reads. Tools write null where the standard wants a key left out.

type Nullish<T extends z.core.$ZodShape> = { [K in keyof T]: z.ZodMiniOptional<z.ZodMiniNullable<T[K]>> };

function part<T extends z.core.$ZodShape>(shape: T) {
  const entries = Object.entries(shape).map(([key, value]) => [key, z.nullish(value)]);
  return z.object(Object.fromEntries(entries) as Nullish<T>);
}

const text = z.string();
const number = z.coerce.number();
const level = oneOf(['error', 'warning', 'note', 'none']);
/** A word of the standard's, however a tool has cased or spaced it. */
const keyword = z.pipe(
  text,
  z.transform((word) => word.replace(/[^a-z]/gi, '').toLowerCase()),
);
const message = part({ text, id: text, arguments: z.array(z.coerce.string()) });
const messageStrings = z.record(text, message);
const properties = part({ tags: z.unknown(), 'security-severity': z.unknown() });
const artifactLocation = part({ uri: text, uriBaseId: text, index: number });

const rule = part({
  id: text,
  shortDescription: message,
  help: message,
  messageStrings,
  defaultConfiguration: part({ level }),
  properties,
});

const component = part({ name: text, rules: z.array(rule), globalMessageStrings: messageStrings });

const result = part({
  ruleId: text,
  ruleIndex: number,
  rule: part({ id: text, index: number, toolComponent: part({ index: number, name: text }) }),
  kind: keyword,
  level,
  baselineState: keyword,
  message,
  analysisTarget: artifactLocation,
  locations: z.array(
    part({ physicalLocation: part({ artifactLocation, region: part({ startLine: number, snippet: message }) }) }),
  ),
  suppressions: z.array(part({ status: keyword, state: keyword, justification: text })),
  properties,
});

const run = z.extend(
  part({
    automationDetails: part({ id: text }),
    invocations: z.array(part({ executionSuccessful: z.boolean() })),
    originalUriBaseIds: z.record(text, artifactLocation),
    artifacts: z.array(part({ location: artifactLocation })),
    results: z.array(result),
  }),
  { tool: z.object({ driver: z.extend(component, { name: text }), extensions: z.nullish(z.array(component)) }) },
);

const log = z.object({ runs: z.nullable(z.array(run)) });

export type Run = z.output<typeof run>;
export type Result = z.output<typeof result>;
export type Rule = z.output<typeof rule>;
export type ArtifactLocation = z.output<typeof artifactLocation>;

export function parse(source: string): Parsed<readonly Run[]> {
  const json = readJson(source);
  if (!json.ok) return json;
  const { data, lineOf } = json.value;
  const { version } = data as { version?: unknown };
  if (typeof data !== 'object' || !('runs' in (data as object)))
    return failed(1, 'this is not SARIF: it has no "runs"');
  if (version !== '2.1.0')
    return failed(lineOf(['version']), `troth reads SARIF 2.1.0, and this is version ${version}`);
  const parsed = log.safeParse(data, { reportInput: true });
  if (parsed.success) return { ok: true, value: parsed.data.runs ?? [] };
  const issue = parsed.error.issues[0] as z.core.$ZodIssue;
  return failed(lineOf(issue.path), describeIssue(issue));
}
