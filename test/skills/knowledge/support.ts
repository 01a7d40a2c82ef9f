import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { createFolder, createRepo } from '../../support/repo.ts';

export const K = 'knowledge-base/knowledge';
export const OVERLAY = `${K}/graph/local_state.yaml`;

export const yamlFile = (data) => stringify({ akms_schema: 'v2', ...data });

/** A node's file. `body` is its text, and every other key is a field; `undefined` leaves a field out. */
export function node(id, { body = `## Summary\n\nAbout ${id}.\n\n## Detail\n\nMore on ${id}.`, ...fields } = {}) {
  const defaults = {
    id,
    title: `Title of ${id}`,
    domain: 'shop',
    tags: [id],
    status: 'established',
    source: 'human',
    confidence: 0.9,
  };
  return `---\n${yamlFile({ ...defaults, ...fields })}---\n\n${body}\n`;
}

export const edge = (to, type = 'requires', weight = 0.8) => ({ to, type, weight });

const filesOf = (nodes, folder = '') =>
  Object.fromEntries(Object.entries(nodes).map(([id, fields]) => [`${folder}${id}.md`, node(id, fields)]));

/** A project with a vault of its own beside it. Both are given as the fields of each node, by id. */
export function withKnowledge({ vault = {}, local = {}, files = {}, git = false } = {}) {
  const project = (git ? createRepo : createFolder)({ ...filesOf(local, `${K}/local-nodes/`), ...files });
  const vaultFolder = createFolder(filesOf(vault));
  project.env.AKMS_GLOBAL_VAULT = vaultFolder.root;
  return Object.assign(project, {
    vault: vaultFolder,
    ids: async (...args) => (await project.json('knowledge', 'query', ...args)).nodes.map(({ id }) => id),
    overlay: () => parse(project.read(OVERLAY)),
    async graph() {
      await project.ok('knowledge', 'build');
      return JSON.parse(project.read(`${K}/graph/graph.json`));
    },
    loadout: async (...args) => (await project.ok('knowledge', 'loadout', 'T', '--dry-run', '--tags', ...args)).stdout,
    update(evidence, ...args) {
      const outside = createFolder({ 'evidence.json': { task_id: 'T1', ...evidence } });
      return project.json('knowledge', 'update', outside.path('evidence.json'), ...args);
    },
    resolve(task, ...args) {
      const outside = createFolder({ 'task.json': { task_id: 'T1', ...task } });
      return project.json('knowledge', 'resolve-task', '--task-json', outside.path('task.json'), ...args);
    },
  });
}

/** A route index from the ids that each path or symbol requires. */
export function routes(byPath, bySymbol = {}) {
  const table = (ids) =>
    Object.fromEntries(
      Object.entries(ids).map(([key, id]) => [key, [{ node_id: id, reason: `Know ${id}`, provenance: 'test' }]]),
    );
  return {
    [`${K}/task-routes.yaml`]: stringify({
      schema_version: 'v1',
      source_hash: 'x',
      by_path: table(byPath),
      by_symbol: table(bySymbol),
    }),
  };
}

/** Every file and folder under a root, `.git` included, with its bytes. */
export function tree({ root }) {
  const paths = readdirSync(root, { recursive: true }).sort();
  return Object.fromEntries(
    paths.map((path) => [path, statSync(join(root, path)).isFile() ? readFileSync(join(root, path), 'latin1') : null]),
  );
}
