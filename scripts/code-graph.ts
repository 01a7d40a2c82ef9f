import { build, clear, update, use } from './code-graph/builds.ts';
import { dependencies, dependents, impact, query, why } from './code-graph/queries.ts';
import type { Command } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default {
  summary: 'Who imports what, and the blast radius of a change',
  verbs: { build, update, query, impact, dependents, dependencies, why, clear, use },
} satisfies Command;

runIfStarted(import.meta.url);
