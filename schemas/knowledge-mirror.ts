import * as z from 'zod/mini';
import { sourceDigest } from '../lib/base/digest.ts';
import { VOCABULARY } from '../lib/base/vocabulary/knowledge.ts';
import { oneOf, optional, path } from './fields.ts';
import { amount, type Checked, checkVersioned, flag, name, share } from './knowledge-fields.ts';
import { readNodeFile, unknownFields } from './knowledge-node.ts';
import type { Parsed } from './parsed.ts';

const knowledgeMirrorSchema = z.object({
  akms_schema: z.string(),
  id: name,
  title: name,
  content_ref: path,
  source_file: path,
  generated_at: name,
  generated_by_phase: amount,
  domain: optional(name),
  status: optional(oneOf(VOCABULARY.NodeStatus)),
  source: optional(oneOf(VOCABULARY.NodeSource)),
  confidence: optional(share),
  auto_update: optional(flag),
});

export type MirrorRecord = z.output<typeof knowledgeMirrorSchema> & {
  /** Of the source that the mirror holds, if it holds it. */
  readonly sourceDigest: string | undefined;
  /** The names in its Symbol Index. */
  readonly symbols: readonly string[];
};

export function parse(source: string): Parsed<Checked<MirrorRecord>> {
  const file = readNodeFile(source);
  if (!file.ok) return file;
  const unknown = unknownFields(Object.keys(knowledgeMirrorSchema.shape), file.value);
  const { record, faults } =
    unknown.length > 0 ? { record: undefined, faults: unknown } : checkVersioned(knowledgeMirrorSchema, file.value);
  const code = /^## Complete Source\s+(`{3,}).*\n([\s\S]*)\1\s*$/m.exec(file.value.body)?.[2];
  const index = /^## Symbol Index\s([\s\S]*?)^## /m.exec(file.value.body)?.[1] ?? '';
  const symbols = [...index.matchAll(/"name":\s*"([^"]+)"/g)].map(([, symbol]) => symbol as string);
  return {
    ok: true,
    value: {
      record: record && { ...record, symbols, sourceDigest: code === undefined ? code : sourceDigest(code) },
      faults,
    },
  };
}
