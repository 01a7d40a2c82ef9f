import * as z from 'zod/mini';
import { cleaned, listOf, optional, text, validate, word } from './fields.ts';
import { failed, type KeyPath, type Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

/** A styleguide names what it refers to by a path or an address, the other kinds by type and id. */
const references = listOf(
  cleaned(
    (value) => (typeof value === 'string' ? { path: value } : value),
    z.object({
      type: optional(word),
      id: optional(text),
      path: optional(text),
      when: optional(z.string()),
      reason: optional(z.string()),
    }),
  ),
);

export const doctrineArtifactSchema = z.object({
  id: optional(text),
  'profile-id': optional(text),
  title: optional(text),
  name: optional(text),
  intent: optional(text),
  purpose: optional(text),
  summary: optional(text),
  principles: listOf(text),
  integrity_rules: listOf(text),
  tactic_refs: listOf(text),
  directive_refs: listOf(text),
  references,
  opposed_by: references,
  steps: listOf(cleaned((step) => (typeof step === 'string' ? {} : step), z.object({ references }))),
  'directive-references': listOf(z.object({ code: text })),
  'tactic-references': listOf(z.object({ id: text })),
  'specializes-from': optional(text),
});

type ReferenceField = 'refs' | 'references' | 'opposed_by' | 'specializes-from';

export type Reference = z.output<typeof references>[number] & { readonly field: ReferenceField; readonly line: number };

export interface ArtifactRecord {
  readonly id: string;
  readonly label: string | undefined;
  /** Its intent, purpose or summary. */
  readonly text: string | undefined;
  readonly rules: readonly string[];
  readonly references: readonly Reference[];
}

export function parse(source: string): Parsed<ArtifactRecord> {
  const yaml = readYaml(source, 'failsafe');
  if (!yaml.ok) return yaml;
  const parsed = validate(doctrineArtifactSchema, yaml.value);
  if (!parsed.ok) return parsed;
  const record = parsed.value;
  const id = record.id ?? record['profile-id'];
  if (!id) return failed(1, '"id" is missing');
  const located = (field: ReferenceField, path: KeyPath, entries: z.output<typeof references>): Reference[] =>
    entries.map((entry, index) => ({ ...entry, field, line: yaml.value.lineOf([...path, index]) }));
  const typed = (type: string, ids: readonly string[]) => ids.map((target) => ({ type, id: target }));
  const codes = record['directive-references'].map(({ code }) => code);
  const tactics = record['tactic-references'].map((entry) => entry.id);
  const parents = record['specializes-from'] ? [record['specializes-from']] : [];
  return {
    ok: true,
    value: {
      id,
      label: record.name ?? record.title,
      text: record.intent ?? record.purpose ?? record.summary,
      rules: [...record.integrity_rules, ...record.principles],
      references: [
        ...located('refs', ['tactic_refs'], typed('tactic', record.tactic_refs)),
        ...located('refs', ['directive_refs'], typed('directive', record.directive_refs)),
        ...located('refs', ['directive-references'], typed('directive', codes)),
        ...located('refs', ['tactic-references'], typed('tactic', tactics)),
        ...located('specializes-from', ['specializes-from'], typed('agent_profile', parents)),
        ...located('references', ['references'], record.references),
        ...record.steps.flatMap((step, index) =>
          located('references', ['steps', index, 'references'], step.references),
        ),
        ...located('opposed_by', ['opposed_by'], record.opposed_by),
      ],
    },
  };
}
