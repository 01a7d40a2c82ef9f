export const SCHEMA_VERSION = 'v2';

/** Frozen by AKMS v2: adding, removing or renaming a value needs a new version of the format. */
export const VOCABULARY = {
  NodeStatus: ['draft', 'tentative', 'established', 'deprecated'],
  NodeSource: ['human', 'agent', 'hybrid', 'generated'],
  EdgeType: ['requires', 'feeds-into', 'refines', 'contradicts', 'pitfall', 'implements'],
  ContextSize: ['small', 'medium', 'large'],
  ReadingPriority: ['full', 'summary', 'pitfalls-only'],
  AgentRole: ['implementer', 'code_reviewer', 'physics_reviewer'],
  LoadoutMode: ['routing', 'full'],
  Coverage: ['sufficient', 'missing-detail', 'outdated'],
  Priority: ['high', 'medium', 'low'],
  Severity: ['high', 'medium', 'low'],
  TaskStatus: ['complete', 'partial', 'failed', 'deferred'],
  SessionOutcome: ['success', 'partial', 'failed'],
  ImpactOnNextPhase: ['none', 'low', 'blocking'],
  TitleMatch: ['whole_word', 'substring'],
} as const;

export type Word<Name extends keyof typeof VOCABULARY> = (typeof VOCABULARY)[Name][number];

export const LOADABLE_STATUSES: readonly Word<'NodeStatus'>[] = ['established', 'tentative'];

/** What one project learns about a node. It belongs in that project's overlay. */
export const EXPERIENTIAL_FIELDS = [
  'activated_by_tasks',
  'activations',
  'auto_update',
  'last_activated',
  'session_refs',
];

export const SESSION_DOMAIN = 'session';
export const MIRROR_DOMAIN = 'code-mirror';

/** The confidence of a node that nobody has vouched for. */
export const STARTING_CONFIDENCE = 0.5;

/** An id that is safe as part of a file name on every platform. */
export const SAFE_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.+#@-]{0,119}$/u;
