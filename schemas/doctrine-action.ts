import * as z from 'zod/mini';
import { ARTIFACT_KINDS } from '../lib/base/vocabulary/doctrine.ts';
import { listOf, optional, text, validate } from './fields.ts';
import type { Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

const ids = listOf(text);

export const doctrineActionSchema = z.object({
  action: optional(text),
  agent_profiles: ids,
  directives: ids,
  paradigms: ids,
  procedures: ids,
  tactics: ids,
  styleguides: ids,
  toolguides: ids,
});

export interface ActionRecord {
  readonly action: string | undefined;
  readonly scope: readonly { readonly type: string; readonly id: string; readonly line: number }[];
}

export function parse(source: string): Parsed<ActionRecord> {
  const yaml = readYaml(source, 'failsafe');
  if (!yaml.ok) return yaml;
  const { data, lineOf } = yaml.value;
  const index = validate(doctrineActionSchema, { data: data || {}, lineOf });
  if (!index.ok) return index;
  const scope = ARTIFACT_KINDS.flatMap((type) =>
    index.value[`${type}s`].map((id, position) => ({ type, id, line: lineOf([`${type}s`, position]) })),
  );
  return { ok: true, value: { action: index.value.action, scope } };
}
