import * as z from 'zod/mini';
import { listOf, text, validate } from './fields.ts';
import type { Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

const workspaceSchema = z.object({ packages: listOf(text) });

/** The one key of `pnpm-workspace.yaml` that says which folders are packages. */
export function parse(source: string): Parsed<z.output<typeof workspaceSchema>> {
  const yaml = readYaml(source);
  return yaml.ok ? validate(workspaceSchema, { ...yaml.value, data: yaml.value.data ?? {} }) : yaml;
}
