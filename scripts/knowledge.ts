import { build, deprecate, mirror, newVerb, promote, suppress, update } from './knowledge/edits.ts';
import { loadout, resolveTaskVerb } from './knowledge/loadouts.ts';
import { auditVerb, queryVerb, status } from './knowledge/queries.ts';
import type { Command } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default {
  summary: 'What is known about the domain, and what past work learned',
  verbs: {
    new: newVerb,
    build,
    query: queryVerb,
    loadout,
    'resolve-task': resolveTaskVerb,
    update,
    mirror,
    status,
    promote,
    suppress,
    deprecate,
    audit: auditVerb,
  },
} satisfies Command;

runIfStarted(import.meta.url);
