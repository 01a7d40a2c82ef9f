import * as z from 'zod/mini';
import { MIRROR_DOMAIN, SAFE_NAME, SESSION_DOMAIN, VOCABULARY, type Word } from '../lib/base/vocabulary/knowledge.ts';
import { listOf, oneOf, optional, validate } from './fields.ts';
import { readFrontmatter } from './frontmatter.ts';
import { amount, flag, name, readYamlOrJson, versionFault } from './knowledge-fields.ts';
import { failed, type Located, type Parsed } from './parsed.ts';

const safeName = name.check(z.refine((id) => SAFE_NAME.test(id), 'may hold only letters, digits, "-", "_" and "."'));
const moment = name.check(
  z.refine(
    (value) => new Date(value.slice(0, 10)).toJSON()?.startsWith(value.slice(0, 10).padEnd(10)),
    'must start with a date such as 2026-01-31',
  ),
);
const domain = name.check(z.refine((value) => value !== SESSION_DOMAIN && value !== MIRROR_DOMAIN, 'is reserved'));

const feedbackSchema = z.object({
  nodes_used: listOf(z.object({ id: name, useful: flag, coverage: oneOf(VOCABULARY.Coverage) })),
  pitfalls_discovered: listOf(
    z.object({ node_ref: optional(name), description: name, severity: oneOf(VOCABULARY.Severity) }),
  ),
  new_knowledge: listOf(
    z.object({
      suggested_id: safeName,
      content_draft: name,
      title: optional(name),
      domain: optional(domain),
      tags: listOf(name),
    }),
  ),
  nodes_missing: listOf(
    z.object({ description: name, suggested_id: name, domain: name, priority: oneOf(VOCABULARY.Priority) }),
  ),
});

/** What a program hands over: a task's id and its feedback, and whatever else it knows. */
const bareSchema = z.extend(feedbackSchema, {
  task_id: safeName,
  phase_id: optional(amount),
  timestamp: optional(moment),
  status: optional(oneOf(VOCABULARY.TaskStatus)),
});

const agentMemorySchema = z.extend(bareSchema, {
  phase_id: amount,
  timestamp: moment,
  status: oneOf(VOCABULARY.TaskStatus),
  agent_model: name,
  loadout_used: z.string(),
  tests_passed: amount,
  tests_total: amount,
});

const failingTest = z.object({
  tests: listOf(name),
  reason: name,
  impact_on_next_phase: oneOf(VOCABULARY.ImpactOnNextPhase),
});

const handoffSchema = z.extend(feedbackSchema, {
  phase_id: amount,
  plan_file: name,
  branch: name,
  date: moment,
  loadout_used: z.string(),
  next_phase_warnings: listOf(name).check(z.refine((list) => list.length > 0, 'must have at least one entry')),
  overall_test_status: optional(z.object({ dedicated_passing: amount, dedicated_total: amount })),
  known_issues: optional(z.object({ failing_tests: listOf(failingTest) })),
});

export type Evidence = z.output<typeof feedbackSchema> & {
  readonly source: string;
  readonly phase: number;
  readonly date: string | undefined;
  readonly outcome: Word<'SessionOutcome'>;
  /** Its usual place in the knowledge folder. */
  readonly contentRef: string;
  readonly blocked: readonly { readonly task: string; readonly reason: string }[];
};

function fromMemory(schema: typeof bareSchema | typeof agentMemorySchema, document: Located): Parsed<Evidence> {
  const parsed = validate(schema, document);
  if (!parsed.ok) return parsed;
  const { task_id: source, phase_id: phase = 1, timestamp, status = 'partial' } = parsed.value;
  const outcome = ({ complete: 'success', failed: 'failed', partial: 'partial', deferred: 'partial' } as const)[status];
  const date = timestamp?.slice(0, 10);
  return {
    ok: true,
    value: { ...parsed.value, source, phase, date, outcome, contentRef: `sessions/${source}.md`, blocked: [] },
  };
}

function fromHandoff(document: Located): Parsed<Evidence> {
  const parsed = validate(handoffSchema, document);
  if (!parsed.ok) return parsed;
  const { phase_id: phase, date, overall_test_status: tests, known_issues: issues } = parsed.value;
  const blocking = (issues?.failing_tests ?? []).filter((failure) => failure.impact_on_next_phase === 'blocking');
  return {
    ok: true,
    value: {
      ...parsed.value,
      source: `phase-${phase}`,
      phase,
      date: date.slice(0, 10),
      outcome: tests && tests.dedicated_passing === tests.dedicated_total ? 'success' : 'partial',
      contentRef: `sessions/handoff_phase_${phase}.md`,
      blocked: blocking.map(({ tests, reason }) => ({ task: tests.join(', '), reason })),
    },
  };
}

const TASK_KEYS = ['scope', 'objective', 'deliverables', 'implementation_steps', 'symbols', 'akms_tags'];

/** A task's memory or a phase's hand-off, as Markdown with frontmatter, or as bare JSON or YAML. */
export function parse(source: string): Parsed<Evidence> {
  const frontmatter = readFrontmatter(source, 'yaml');
  if (!frontmatter.ok) return frontmatter;
  const read = frontmatter.value ? ({ ok: true, value: frontmatter.value } as const) : readYamlOrJson(source);
  if (!read.ok) return read;
  const keys = Object.keys(read.value.data ?? {});
  const version = frontmatter.value || keys.includes('akms_schema') ? versionFault(read.value) : undefined;
  if (version) return failed(version.line, `${version.message} (${version.invariant})`);
  // It has a task_id too. Applied, it would record nothing and use that id up.
  if (keys.some((key) => TASK_KEYS.includes(key)) && !keys.some((key) => key in feedbackSchema.shape))
    return failed(1, `this is a task, not evidence, which has one of: ${Object.keys(feedbackSchema.shape).join(', ')}`);
  if (!keys.includes('task_id') && (keys.includes('plan_file') || keys.includes('next_phase_warnings')))
    return fromHandoff(read.value);
  return fromMemory(frontmatter.value ? agentMemorySchema : bareSchema, read.value);
}
