import { sortedUnique } from '../../lib/base/collections.ts';
import { TrothError } from '../../lib/base/errors.ts';
import { VOCABULARY } from '../../lib/base/vocabulary/knowledge.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { Knowledge } from '../../lib/skills/knowledge/compile.ts';
import { DEFAULT_DEPTH } from '../../lib/skills/knowledge/query.ts';
import { deriveTags } from '../../lib/skills/knowledge/tags.ts';
import { readTask } from '../../lib/skills/knowledge/task.ts';
import type { Task } from '../../schemas/knowledge-task.ts';
import type { Input } from '../support/cli/command.ts';

export const DEFAULT_ROLE = 'implementer';

export const VAULT = {
  vault: {
    type: 'file',
    value: 'DIR',
    help: 'the global vault (default: $AKMS_GLOBAL_VAULT, the configuration, ~/.claude/akms/nodes)',
  },
} as const;

export const ROUTES = {
  routes: { type: 'file', value: 'FILE', help: 'the route index (default: task-routes.yaml in the knowledge folder)' },
} as const;

/** Unlike other commands' dates, this one is never today's: the clock must not reach a knowledge file. */
export const STAMP = {
  date: { type: 'stamp', value: 'YYYY-MM-DD', help: 'the date to record (default: none)' },
} as const;

export const RANKING = {
  role: {
    type: 'text',
    value: 'ROLE',
    choices: VOCABULARY.AgentRole,
    help: `whose edges and ranking to use (default: ${DEFAULT_ROLE})`,
  },
  depth: {
    type: 'number',
    value: 'N',
    help: `how many hops to look from a tagged node (default: ${DEFAULT_DEPTH})`,
  },
} as const;

export const DERIVING = {
  text: { type: 'text', value: 'TEXT', help: 'derive the tags from this description of the task' },
  'task-json': { type: 'file', value: 'FILE', help: 'derive the tags from this task' },
} as const;

/** The tags that were typed, with those that a task or a description suggests. */
export async function seedTags(
  project: Project,
  open: () => Promise<Knowledge>,
  input: Input<typeof DERIVING> & { tags: string[] },
): Promise<string[]> {
  const tasks: Partial<Task>[] = [
    ...(input['task-json'] ? [await readTask(project, input['task-json'])] : []),
    ...(input.text ? [{ title: input.text }] : []),
  ];
  if (input.tags.length + tasks.length === 0)
    throw new TrothError('give at least one tag, or --text or --task-json to derive them');
  const knowledge = tasks.length > 0 ? await open() : undefined;
  return sortedUnique([...input.tags, ...(knowledge ? tasks.flatMap((task) => deriveTags(knowledge, task)) : [])]);
}
