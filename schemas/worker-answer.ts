import * as z from 'zod/mini';
import { parseJson } from '../lib/base/text.ts';
import { describeIssue } from './fields.ts';

/** The shape of an answer. The worker sees it as JSON Schema. */
export type AnswerSchema<T> = z.ZodMiniType<T>;

export type Answer<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly reason: string };

const MAX_ISSUES = 3;

/** Models wrap their JSON in reasoning, a fence or a sentence. */
function findJson(reply: string): unknown {
  const text = reply.replace(/^\s*<think>[\s\S]*?<\/think>/, '').trim();
  const fenced = [...text.matchAll(/^```(?:json)?[ \t]*\r?\n([\s\S]*?)^```/gim)].at(-1)?.[1];
  const braced = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  return parseJson(text) ?? parseJson(fenced ?? '') ?? parseJson(braced);
}

export function answerFormat<T>(schema: AnswerSchema<T>): { jsonSchema: string; read(reply: string): Answer<T> } {
  const { $schema, ...shape } = z.toJSONSchema(schema, { unrepresentable: 'any' });
  return {
    jsonSchema: JSON.stringify(shape),
    read(reply) {
      const data = findJson(reply);
      if (data === undefined) return { ok: false, reason: 'the reply holds no JSON' };
      const result = schema.safeParse(data, { reportInput: true });
      // A default must not turn `{"error": …}` into "nothing found".
      const absent = shape.required?.filter((key) => !Object.hasOwn(Object(data), key)) ?? [];
      const issues = result.error?.issues.map(describeIssue) ?? absent.map((key) => `"${key}" is missing`);
      if (result.success && issues.length === 0) return { ok: true, value: result.data };
      return { ok: false, reason: `the reply does not fit the schema: ${issues.slice(0, MAX_ISSUES).join('; ')}` };
    },
  };
}
