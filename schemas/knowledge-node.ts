import { isScalar, isSeq, parseDocument, type Scalar } from 'yaml';
import * as z from 'zod/mini';
import { summaryOf } from '../lib/base/markdown-sections.ts';
import { didYouMean } from '../lib/base/output/closest.ts';
import { EXPERIENTIAL_FIELDS, VOCABULARY } from '../lib/base/vocabulary/knowledge.ts';
import { cleaned, listOf, namesOf, oneOf, optional, path, unquoted } from './fields.ts';
import { type Frontmatter, requireFrontmatter } from './frontmatter.ts';
import { type Checked, checkVersioned, type Fault, name, respell, share, versionFault } from './knowledge-fields.ts';
import { readLines } from './markdown-outline.ts';
import type { Parsed } from './parsed.ts';

const tag = name.check(z.overwrite(unquoted));

export const edgeShape = { to: name, type: oneOf(VOCABULARY.EdgeType), weight: share, note: optional(name) };

export const knowledgeNodeSchema = z.object({
  akms_schema: z.string(),
  id: name,
  title: name,
  domain: name,
  subdomain: optional(name),
  tags: cleaned((value) => value ?? [], namesOf(tag).check(z.minLength(1, 'must have at least one entry'))),
  status: oneOf(VOCABULARY.NodeStatus),
  source: oneOf(VOCABULARY.NodeSource),
  confidence: optional(share),
  confidence_floor: optional(share),
  context_size: optional(oneOf(VOCABULARY.ContextSize)),
  reading_priority: optional(oneOf(VOCABULARY.ReadingPriority)),
  content_ref: optional(path),
  edges: listOf(z.object(edgeShape)),
  load_with: namesOf(tag),
});

export type NodeRecord = Omit<z.output<typeof knowledgeNodeSchema>, 'akms_schema'> & { readonly hasSummary: boolean };

/** Fails only for a file that is no node at all: one without frontmatter, or whose YAML is broken. */
export function readNodeFile(source: string): Parsed<Frontmatter> {
  return requireFrontmatter(source, 'a node', 'yaml');
}

export function unknownFields(known: readonly string[], document: Frontmatter): Fault[] {
  if (versionFault(document)) return [];
  return Object.keys(document.data as object).flatMap((key) => {
    if (known.includes(key)) return [];
    const line = document.lineOf([key]);
    return EXPERIENTIAL_FIELDS.includes(key)
      ? { line, invariant: 'INV-CONST', message: `"${key}" belongs in the overlay, never in a node` }
      : { line, invariant: 'INV-NODE-03', message: `unknown key "${key}"${didYouMean(key, known)}` };
  });
}

export function parse(source: string): Parsed<Checked<NodeRecord>> {
  const file = readNodeFile(source);
  if (!file.ok) return file;
  const unknown = unknownFields(Object.keys(knowledgeNodeSchema.shape), file.value);
  const checked = checkVersioned(knowledgeNodeSchema, file.value);
  const faults = [...unknown, ...checked.faults.filter(({ line }) => !unknown.some((fault) => fault.line === line))];
  if (!checked.record || faults.length > 0) return { ok: true, value: { faults } };
  const { akms_schema: _, ...record } = checked.record;
  return {
    ok: true,
    value: { record: { ...record, hasSummary: summaryOf(readLines(file.value.body)) !== undefined }, faults },
  };
}

/** A field of the frontmatter, and the place that its ranges count from. */
function fieldOf(source: string, key: string): { start: number; value: unknown } {
  const start = source.indexOf('---') + '---'.length;
  const length = source.slice(start).search(/[\r\n]---[ \t]*(\r|\n|$)/);
  return { start, value: parseDocument(source.slice(start, start + length).replace(/\r(?!\n)/g, '\n')).get(key, true) };
}

/** Gives the tags that are paths of moved files their new paths. */
export function renameTags(source: string, renames: ReadonlyMap<string, string>): string {
  const { start, value } = fieldOf(source, 'tags');
  const edits = (isSeq(value) ? value.items : [value]).flatMap((item): [Scalar, string][] => {
    const to = isScalar(item) && renames.get(String(item.value));
    return to ? [[item, to]] : [];
  });
  return respell(source, start, edits);
}

/** Gives a field of the frontmatter another word, and leaves every other byte of the file as it is. */
export function setWord(source: string, key: string, word: string): string {
  const { start, value } = fieldOf(source, key);
  if (!isScalar(value) || !value.range) return source;
  const [from, to] = [start + value.range[0], start + value.range[1]];
  return source.slice(0, from) + source.slice(from, to).replace(/[a-z]+/i, word) + source.slice(to);
}
