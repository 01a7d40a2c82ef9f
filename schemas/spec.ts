import * as z from 'zod/mini';
import { STATES } from '../lib/base/vocabulary/states.ts';
import {
  cleaned,
  id,
  listOf,
  namesOf,
  oneOf,
  optional,
  path,
  text,
  unquoted,
  validate,
  wholeNumber,
  word,
} from './fields.ts';
import { readFrontmatter } from './frontmatter.ts';
import { failed, type Parsed } from './parsed.ts';
import { locateRules, type RuleRecord, ruleSchema } from './rule.ts';

const behaviorSchema = z.object({
  behavior_id: id('BEH'),
  title: text,
  state: oneOf(STATES),
  adapter: optional(word),
  locator: optional(cleaned((value) => (typeof value === 'string' ? unquoted(value) : value), text)),
  level: optional(word),
  entry: optional(path),
  guards: namesOf(path),
  spec_id: optional(id('SPEC')),
});

// Category, status and level take any word: projects that come from freya hold values outside its own lists.
export const specSchema = z.object({
  id: id('SPEC'),
  title: text,
  category: optional(word),
  status: optional(word),
  tags: namesOf(text),
  certainty: optional(wholeNumber),
  created: optional(text),
  updated: optional(text),
  related_code: namesOf(path),
  intentional_decisions: listOf(text),
  behaviors: listOf(behaviorSchema),
  rules: listOf(ruleSchema),
});

export type BehaviorRecord = z.output<typeof behaviorSchema> & { readonly line: number };
export type SpecRecord = Omit<z.output<typeof specSchema>, 'behaviors' | 'rules'> & {
  readonly rules: readonly RuleRecord[];
  readonly behaviors: readonly BehaviorRecord[];
};

/** A spec pasted from a chat, with the code fence around it. */
const FENCED_WHOLE = /^\s*```\w*\s+---/;

/** A key of the last behavior that has lost its indentation, and would pass as an unknown key of the spec. */
function slippedKey(data: object): string | undefined {
  const keys = Object.keys(data);
  const next = keys.includes('behaviors') ? keys[keys.indexOf('behaviors') + 1] : undefined;
  return ['guards', 'entry', 'locator', 'adapter'].find((key) => key === next);
}

/** Gives null for a Markdown file that makes no claim to be a spec. */
export function parse(source: string): Parsed<SpecRecord | null> {
  const frontmatter = readFrontmatter(source);
  if (!frontmatter.ok) return frontmatter;
  if (!frontmatter.value) {
    const looksLikeOne = /^[ \t]*(- +)?(behavior_id: *BEH|id: *SPEC)-\d/m.test(
      FENCED_WHOLE.test(source) ? source : source.replace(/^```[\s\S]*?^```/gm, ''),
    );
    return looksLikeOne ? failed(1, 'a spec must start with "---"') : { ok: true, value: null };
  }
  const { lineOf, body, endLine } = frontmatter.value;
  const stray = /^[ \t]*(- +)?behavior_id: *BEH-\d/m.exec(body.split(/^#|^```/m)[0] as string);
  if (stray) return failed(endLine, 'this "---" ends the frontmatter, but behaviors follow it');
  const spec = validate(specSchema, frontmatter.value);
  if (!spec.ok) return spec;
  const slipped = spec.value.behaviors.length > 0 && slippedKey(frontmatter.value.data as object);
  if (slipped)
    return failed(lineOf([slipped]), `"${slipped}" belongs to a behavior; indent it like that behavior's other keys`);
  const behaviors = spec.value.behaviors.map((behavior, index) => ({
    ...behavior,
    line: lineOf(['behaviors', index]),
  }));
  return { ok: true, value: { ...spec.value, behaviors, rules: locateRules(spec.value.rules, frontmatter.value) } };
}
