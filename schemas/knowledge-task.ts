import * as z from 'zod/mini';
import { sortedUnique } from '../lib/base/collections.ts';
import { cleaned, listOf, optional, validate } from './fields.ts';
import { readJson } from './json.ts';
import { amount, name } from './knowledge-fields.ts';
import type { Parsed } from './parsed.ts';

const isFilled = (value: unknown): boolean => String(value ?? '').trim() !== '';
const set = z._default(
  z.pipe(
    cleaned((value) => [value].flat().filter(isFilled), listOf(name)),
    z.transform((values) => sortedUnique(values)),
  ),
  [],
);

const knowledgeTaskSchema = z.object({
  task_id: optional(name),
  id: optional(name),
  phase: optional(amount),
  title: optional(name),
  objective: optional(name),
  scope: set,
  deliverables: set,
  changed_files: set,
  symbols: set,
  akms_tags: set,
  implementation_steps: set,
});

export type Task = z.output<typeof knowledgeTaskSchema>;

export function parse(source: string): Parsed<Task> {
  const json = readJson(source);
  return json.ok ? validate(knowledgeTaskSchema, json.value) : json;
}
