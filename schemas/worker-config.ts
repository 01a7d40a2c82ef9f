import * as z from 'zod/mini';
import { oneOf, optional, text, validate, wholeNumber } from './fields.ts';
import { readVersioned } from './json.ts';
import type { Parsed } from './parsed.ts';

const FORMAT_VERSION = 1;

export const workerConfigSchema = z.object({
  version: z.optional(z.int()),
  agent: optional(oneOf(['claude', 'codex', 'copilot', 'none'])),
  endpoint: optional(text),
  worker_command: optional(text),
  model: optional(text),
  max_calls: optional(wholeNumber),
  concurrency: optional(wholeNumber),
  timeout: optional(wholeNumber),
});

export type WorkerConfig = z.output<typeof workerConfigSchema>;

export function parse(source: string): Parsed<WorkerConfig> {
  const json = readVersioned(source, FORMAT_VERSION);
  return json.ok ? validate(workerConfigSchema, json.value) : json;
}
