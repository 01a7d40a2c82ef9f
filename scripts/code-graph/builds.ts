import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../lib/base/errors.ts';
import { count, lines } from '../../lib/base/output/words.ts';
import { BACKEND_NAMES, openBackend } from '../../lib/graph/backends.ts';
import { folderDiagram } from '../../lib/graph/diagram.ts';
import { GRAPH_FILE, removeGraph, saveGraph } from '../../lib/graph/graph-file.ts';
import { summarize } from '../../lib/graph/summary.ts';
import { writeProjectFile } from '../../lib/repo/atomic-write.ts';
import type { Project } from '../../lib/repo/project.ts';
import { readSettings, SETTINGS_FILE } from '../../lib/repo/settings.ts';
import { readText } from '../../lib/repo/snapshot.ts';
import { type Result, verb } from '../support/cli/command.ts';
import { answer, currentGraph, DIAGRAM_FORMATS, FOLDER_DEPTH } from './answer.ts';

async function save(project: Project): Promise<Result> {
  const graph = await currentGraph(project);
  saveGraph(project.root, graph);
  const summary = summarize(graph);
  const { internal, external, unresolved } = summary.edges;
  const text = lines(
    `${GRAPH_FILE}: ${count(summary.files, 'file')}; ${internal} internal, ${external} external and ${unresolved} unresolved edges`,
    summary.outside_roots.map(
      ({ alias, path, crossings }) =>
        `  outside:${alias} (${path}): ${crossings === null ? 'not looked' : count(crossings, 'edge')}`,
    ),
    summary.excluded_source > 0 &&
      `  ${count(summary.excluded_source, 'source file')} excluded by .trothignore or the directories setting`,
  );
  return answer(graph, summary, text, () => folderDiagram(graph, '', FOLDER_DEPTH));
}

export const build = verb({
  summary: 'Write the graph of the work tree to graph.json',
  example: 'troth code-graph build',
  writes: true,
  options: {},
  formats: DIAGRAM_FORMATS,
  run: save,
});

export const update = verb({
  summary: 'The same as build: both read only the files that changed',
  example: 'troth code-graph update',
  writes: true,
  options: {},
  formats: DIAGRAM_FORMATS,
  run: save,
});

export const clear = verb({
  summary: 'Delete graph.json and the cache',
  example: 'troth code-graph clear',
  writes: true,
  options: {},
  async run(project) {
    removeGraph(project.root);
    project.cache.clear();
    return { data: { cleared: true }, text: 'Deleted graph.json and the cache.' };
  },
});

export const use = verb({
  summary: "Choose the project's backend",
  example: 'troth code-graph use tree-sitter',
  writes: true,
  options: {
    backend: {
      type: 'text',
      positional: true,
      required: true,
      choices: BACKEND_NAMES,
      help: 'the backend to record in the settings',
    },
  },
  async run(project, { backend }) {
    const snapshot = await project.workTree();
    // Settings that do not parse are an error here, before anything is written over them.
    await readSettings(project, snapshot);
    if (!snapshot.files.has(SETTINGS_FILE) && existsSync(join(project.root, SETTINGS_FILE)))
      throw new TrothError(`${SETTINGS_FILE} is ignored by git or is a link, so troth does not read it`);
    const { withSetting } = await project.schemas['settings-writer']();
    writeProjectFile(
      project.root,
      SETTINGS_FILE,
      withSetting(readText(snapshot, SETTINGS_FILE) ?? '', 'substrate', 'backend', backend),
    );
    const opened = await openBackend(project, snapshot, backend);
    const unusable = 'unusable' in opened ? opened : undefined;
    return {
      data: { backend, usable: !unusable, reason: unusable?.unusable, fix: unusable?.fix },
      text: `${SETTINGS_FILE} now names the ${backend} backend.`,
      warnings: unusable ? [`the built-in backend answers for now, since ${unusable.unusable}\n  ${unusable.fix}`] : [],
    };
  },
});
