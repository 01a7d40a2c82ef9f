import type { CommandTable } from './command.ts';

/** Every command, in the order of the reference. Each is loaded only when it runs. */
export const COMMANDS: CommandTable = {
  // Setting up
  init: () => import('../../init.ts'),
  doctor: () => import('../../doctor.ts'),
  uninstall: () => import('../../uninstall.ts'),

  // The gates
  check: () => import('../../check.ts'),
  'verify-links': () => import('../../verify-links.ts'),
  'verify-intent': () => import('../../verify-intent.ts'),
  prove: () => import('../../prove.ts'),

  // Specs and behaviors
  spec: () => import('../../spec.ts'),
  intent: () => import('../../intent.ts'),
  'behavior-graph': () => import('../../behavior-graph.ts'),
  'behavior-runner': () => import('../../behavior-runner.ts'),
  'code-graph': () => import('../../code-graph.ts'),

  // The daily loop
  status: () => import('../../status.ts'),
  'wrap-up': () => import('../../wrap-up.ts'),
  sync: () => import('../../sync.ts'),
  undo: () => import('../../undo.ts'),

  // Decisions and docs
  adr: () => import('../../adr.ts'),
  principles: () => import('../../principles.ts'),
  contradictions: () => import('../../contradictions.ts'),
  drift: () => import('../../drift.ts'),
  review: () => import('../../review.ts'),
  docs: () => import('../../docs.ts'),

  // Security
  security: () => import('../../security.ts'),
  'security-resolver': () => import('../../security-resolver.ts'),
  'dependency-check': () => import('../../dependency-check.ts'),

  // Context for a change
  context: () => import('../../context.ts'),
  doctrine: () => import('../../doctrine.ts'),
  knowledge: () => import('../../knowledge.ts'),

  // Agents and reports
  mcp: () => import('../../mcp.ts'),
  'agent-hook': () => import('../../agent-hook.ts'),
  report: () => import('../../report.ts'),
  completions: () => import('../../completions.ts'),
};
