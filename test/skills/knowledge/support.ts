import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { edge, K, node, routes, yamlFile } from '../../../scripts/dev/sandbox/records.ts';
import { createFolder, createRepo } from '../../support/repo.ts';

export { edge, K, node, routes, yamlFile };
export const OVERLAY = `${K}/graph/local_state.yaml`;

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

/** Every file and folder under a root, `.git` included, with its bytes. */
export function tree({ root }) {
  const paths = readdirSync(root, { recursive: true }).sort();
  return Object.fromEntries(
    paths.map((path) => [path, statSync(join(root, path)).isFile() ? readFileSync(join(root, path), 'latin1') : null]),
  );
}
