import { join } from 'node:path';
import { count, lines } from '../../lib/base/output/words.ts';
import { VOCABULARY } from '../../lib/base/vocabulary/knowledge.ts';
import { fileSnapshot } from '../../lib/repo/disk-snapshot.ts';
import type { Project } from '../../lib/repo/project.ts';
import { readText } from '../../lib/repo/snapshot.ts';
import { canonicalJson } from '../../lib/skills/knowledge/canonical-json.ts';
import { blindSpotsOf, openKnowledge } from '../../lib/skills/knowledge/compile.ts';
import { graphVersion } from '../../lib/skills/knowledge/graph-file.ts';
import { LAYOUT } from '../../lib/skills/knowledge/layout.ts';
import { classCounts, composeLoadout, saveLoadout } from '../../lib/skills/knowledge/loadout.ts';
import { staleMirrors } from '../../lib/skills/knowledge/mirror.ts';
import { requireReplaceable, requireWritable, writeKnowledgeFile } from '../../lib/skills/knowledge/place.ts';
import { DEFAULT_DEPTH, query, unknownTags } from '../../lib/skills/knowledge/query.ts';
import { followRoutes } from '../../lib/skills/knowledge/renames.ts';
import { resolveTask } from '../../lib/skills/knowledge/resolve-task.ts';
import { readRoutes } from '../../lib/skills/knowledge/routes.ts';
import { indexOf } from '../../lib/skills/knowledge/search-index.ts';
import { readOnly } from '../../lib/skills/knowledge/sources.ts';
import {
  changedPaths,
  failingAs,
  ResolutionError,
  readTask,
  requirePhase,
  requireTaskId,
} from '../../lib/skills/knowledge/task.ts';
import { type Input, type Result, verb } from '../support/cli/command.ts';
import { DEFAULT_ROLE, DERIVING, RANKING, ROUTES, STAMP, seedTags, VAULT } from './options.ts';

const WRITING = {
  phase: { type: 'number', value: 'N', help: "the phase of the work (default: the task's, or 1)" },
  mode: {
    type: 'text',
    value: 'MODE',
    choices: VOCABULARY.LoadoutMode,
    help: 'summaries or whole nodes (default: routing)',
  },
  'available-context': {
    type: 'number',
    value: 'TOKENS',
    help: 'choose the mode by the room that the reader has left',
  },
  budget: { type: 'number', value: 'TOKENS', help: 'the most that the loadout may take (default: 12000)' },
  out: {
    type: 'path',
    value: 'FILE',
    help: 'where to write the loadout (default: loadouts/ in the knowledge folder)',
  },
  'dry-run': { type: 'flag', help: 'print the loadout, and write nothing' },
  ...STAMP,
  ...VAULT,
} as const;

export const loadout = verb({
  summary: 'Write the nodes that rank for some tags into one file for an agent to read',
  example: 'troth knowledge loadout TASK-12 --tag billing,retries --mode full',
  writes: true,
  options: {
    task: { type: 'text', value: 'TASK', positional: true, required: true, help: 'the id of the task' },
    tag: { type: 'texts', value: 'TAG', help: 'where to start: repeat it, or join tags with commas' },
    'more-tags': { type: 'texts', value: 'TAG', positional: true, help: 'more tags' },
    ...DERIVING,
    ...RANKING,
    ...WRITING,
  },
  async run(project, input) {
    const task = requireTaskId(input.task);
    const phase = requirePhase(input.phase);
    const role = input.role ?? DEFAULT_ROLE;
    const knowledge = await openKnowledge(readOnly(project), input.vault);
    const tags = await seedTags(project, async () => knowledge, {
      ...input,
      tags: [...input.tag, ...input['more-tags']],
    });
    if (input.out) requireReplaceable(knowledge.sources.place, input.out, 'loadout');
    const index = indexOf(knowledge);
    const selected = query(index, { tags, role, depth: input.depth ?? DEFAULT_DEPTH });
    const version = graphVersion(knowledge);
    const request = {
      ...input,
      task,
      phase,
      role,
      tags,
      selected,
      graphVersion: version,
      available: input['available-context'],
    };
    const composed = await composeLoadout(readOnly(project), knowledge, request);
    if (!input['dry-run']) saveLoadout(knowledge, composed);
    const { path, mode, tokens, text } = composed;
    const notes = [...index.notes, ...unknownTags(index, tags), ...composed.notes];
    return {
      data: {
        task_id: task,
        phase,
        role,
        mode,
        tags,
        node_count: selected.length,
        tokens,
        graph_version: version,
        ...placed(input, path, text),
        notes,
      },
      text: input['dry-run']
        ? text.trimEnd()
        : `Wrote ${path}: ${count(selected.length, 'node')} in ${mode} mode, about ${count(tokens, 'token')}.`,
      warnings: notes,
    };
  },
});

function placed(input: { 'dry-run': boolean }, path: string, text: string): object {
  return input['dry-run'] ? { loadout_path: null, loadout: text } : { loadout_path: path };
}

const RESOLVING = {
  'task-json': { type: 'file', value: 'FILE', required: true, help: 'the task: its id, scope, symbols and tags' },
  ...ROUTES,
  'changed-paths': { type: 'file', value: 'FILE', help: 'more changed files: a JSON list, or one to a line' },
  base: { type: 'text', value: 'REV', help: 'add the files changed since the merge base with this revision' },
  head: { type: 'text', value: 'REV', help: 'up to this commit rather than the work tree; needs --base' },
  ...RANKING,
  // Checked by hand, so that a wrong role gets its error code.
  role: { type: 'text', value: 'ROLE', help: `${VOCABULARY.AgentRole.join(', ')} (default: ${DEFAULT_ROLE})` },
  manifest: {
    type: 'path',
    value: 'FILE',
    help: 'where to write the manifest (default: resolution-manifests/ in the knowledge folder)',
  },
  check: { type: 'flag', help: 'write nothing, and fail if the stored manifest is missing or stale' },
  ...WRITING,
} as const;

async function resolveAndWrite(project: Project, input: Input<typeof RESOLVING>): Promise<Result> {
  const role = VOCABULARY.AgentRole.find((known) => known === (input.role?.toLowerCase() ?? DEFAULT_ROLE));
  if (!role) throw new ResolutionError('invalid_role', `the role must be one of: ${VOCABULARY.AgentRole.join(', ')}`);
  const task = await readTask(project, input['task-json']);
  const id = requireTaskId(task.task_id ?? task.id);
  const phase = requirePhase(input.phase ?? task.phase);
  const changed = await changedPaths(project, task, {
    list: input['changed-paths'],
    base: input.base,
    head: input.head,
  });
  const knowledge = await openKnowledge(project, input.vault);
  const { place } = knowledge.sources;
  if (input.out) requireReplaceable(place, input.out, 'loadout');
  if (input.manifest) requireReplaceable(place, input.manifest, 'manifest');
  if (input.manifest && input.manifest === input.out)
    throw new ResolutionError('resolve_error', '--out and --manifest must name two files');
  const routes = await readRoutes(project, place, input.routes);
  if (!routes)
    throw new ResolutionError(
      'resolve_error',
      'there is no route index, so what is required cannot be known',
      `Write ${place.folder}/task-routes.yaml, or give --routes.`,
    );

  const resolution = resolveTask(knowledge, {
    task,
    changed,
    routes: await followRoutes(project, routes),
    role,
    depth: input.depth ?? DEFAULT_DEPTH,
    date: input.date,
  });
  const { selected, fingerprint } = resolution;
  const composed = await composeLoadout(project, knowledge, {
    ...input,
    ...resolution,
    task: id,
    phase,
    role,
    available: input['available-context'],
  });
  const manifestPath = input.manifest ?? `${place.folder}/${LAYOUT.manifests}/${phase}-${id}-${role}-manifest.json`;
  const stored = input.check
    ? readText(fileSnapshot(join(place.root, manifestPath), manifestPath), manifestPath)
    : undefined;
  if (input.check && !stored?.includes(canonicalJson(fingerprint))) {
    throw new ResolutionError(
      'stale_manifest',
      `${manifestPath} ${stored ? 'was made from other inputs' : 'does not exist'}`,
      'Run this again without --check.',
    );
  }
  if (!input.check && !input['dry-run']) {
    requireWritable(place, composed.path);
    writeKnowledgeFile(place, manifestPath, resolution.manifest);
    saveLoadout(knowledge, composed);
  }

  const stale = staleMirrors(
    place,
    selected.map(({ node }) => node),
  );
  const notes = [
    ...blindSpotsOf(knowledge),
    ...resolution.notes,
    ...composed.notes,
    ...stale.map(({ source_file: file }) => `the mirror of ${file} is behind it; run: troth knowledge mirror`),
  ];
  const counts = classCounts(selected, '_count');
  const tally = `${counts.required_count} required, ${counts.coactivated_count} coactivated and ${counts.advisory_count} advisory`;
  const done = input.check
    ? `✓ ${manifestPath} is current: ${tally}`
    : lines(`✓ ${id}: ${tally}`, `  ${composed.path}`, `  ${manifestPath}`);
  return {
    data: {
      status: 'ok',
      task_id: id,
      phase,
      role,
      mode: composed.mode,
      ...counts,
      node_count: selected.length,
      changed_paths: changed,
      ...placed(input, composed.path, composed.text),
      manifest_path: input['dry-run'] ? null : manifestPath,
      fingerprint,
      graph_version: resolution.graphVersion,
      route_index_hash: resolution.routeIndexHash,
      notes,
    },
    text: input['dry-run'] ? composed.text.trimEnd() : done,
    warnings: notes,
  };
}

/** These are facts about the knowledge. Every other code says that the question could not be put. */
const BLOCKING_CODES = ['required_node_unavailable', 'stale_manifest'];

export const resolveTaskVerb = verb({
  summary: 'Write exactly what a task must read, with a manifest, or fail and write nothing',
  example: 'troth knowledge resolve-task --task-json task.json --base main',
  writes: true,
  options: RESOLVING,
  async run(project, input) {
    try {
      return await failingAs('resolve_error', () => resolveAndWrite(readOnly(project), input));
    } catch (error) {
      if (!(error instanceof ResolutionError)) throw error;
      const { errorCode, message, fix } = error;
      return {
        data: {
          status: 'error',
          error_code: errorCode,
          error: message,
          ...classCounts([], '_count'),
          node_count: 0,
          changed_paths: [],
        },
        text: lines(
          `✗ ${errorCode}`,
          [...message.split('\n'), fix ?? []].flat().map((line) => `  ${line}`),
        ),
        exit: BLOCKING_CODES.includes(errorCode) ? 1 : 2,
      };
    }
  },
});
