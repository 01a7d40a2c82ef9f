import { TrothError } from '../../lib/base/errors.ts';
import { count, lines, oneLine } from '../../lib/base/output/words.ts';
import type { Word } from '../../lib/base/vocabulary/knowledge.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../lib/graph/code-graph.ts';
import { describeProblems } from '../../lib/repo/derive.ts';
import { blindSpotsOf, compile, lackingSummary, looseEnds, openKnowledge } from '../../lib/skills/knowledge/compile.ts';
import { storeOutlines } from '../../lib/skills/knowledge/content.ts';
import { graphPath, graphVersion, saveKnowledgeGraph } from '../../lib/skills/knowledge/graph-file.ts';
import { setStatus } from '../../lib/skills/knowledge/lifecycle.ts';
import { mirrorCode } from '../../lib/skills/knowledge/mirror.ts';
import { addNode } from '../../lib/skills/knowledge/new-node.ts';
import { storeIndex } from '../../lib/skills/knowledge/search-index.ts';
import { readNamedFile, readOnly, readSources } from '../../lib/skills/knowledge/sources.ts';
import { requirePhase } from '../../lib/skills/knowledge/task.ts';
import { applyEvidence, type Update } from '../../lib/skills/knowledge/update.ts';
import { type Verb, verb } from '../support/cli/command.ts';
import { STAMP, VAULT } from './options.ts';

export const newVerb = verb({
  summary: 'Write down something that you found out, as a tentative node that the context of its files will show',
  example: 'troth knowledge new src/refund.ts --title "JPY has no minor unit" --summary "Never multiply yen by 100."',
  writes: true,
  options: {
    files: { type: 'paths', value: 'FILE', positional: true, help: 'the files that it is about' },
    title: { type: 'text', value: 'TEXT', required: true, help: 'the fact, in a few words' },
    summary: { type: 'text', value: 'TEXT', required: true, help: 'what the next person must know, and why' },
    detail: { type: 'text', value: 'TEXT', help: 'more about it, in Markdown' },
    tag: { type: 'texts', value: 'TAG', help: 'a word to find it by' },
    domain: { type: 'text', value: 'NAME', help: 'its subject area (default: general)' },
    id: { type: 'text', value: 'ID', help: 'its id (default: made from the title)' },
    source: { type: 'text', value: 'WHO', choices: ['agent', 'human'], help: 'who wrote it (default: agent)' },
    ...VAULT,
  },
  async run(project, { files, title, summary, detail, tag: tags, domain, id, source, vault }) {
    const known = files.length > 0 ? (await project.workTree()).files : undefined;
    const absent = files.find((file) => !known?.has(file));
    if (absent !== undefined)
      throw new TrothError(
        `${absent || '.'} is not a file of this project`,
        'Name files; for a folder, give its name as a --tag.',
      );
    const knowledge = compile(await readSources(project, vault));
    const added = await addNode(project, knowledge, { files, title, summary, detail, tags, domain, id, source });
    return {
      data: added,
      text: added.created
        ? `Wrote ${added.file}. It is tentative until a person runs:  troth knowledge promote ${added.id}`
        : `${added.file} already says that.`,
      warnings: added.notes,
    };
  },
});

export const build = verb({
  summary: 'Compile the vault, local nodes, mirror and overlay into graph.json, and make later reads fast',
  example: 'troth knowledge build',
  writes: true,
  options: {
    strict: { type: 'flag', help: 'fail on a file that cannot be read, rather than skip it' },
    ...STAMP,
    ...VAULT,
  },
  async run(project, { strict, date, vault }) {
    const knowledge = await openKnowledge(project, vault);
    const { nodes, links, skipped, collisions, sources } = knowledge;
    if (strict && skipped.length > 0) throw new TrothError(lines(describeProblems(skipped)));
    const written = saveKnowledgeGraph(knowledge, date);
    storeIndex(project, knowledge);
    await storeOutlines(project, knowledge);
    const file = graphPath(sources.place);
    const notes = [...blindSpotsOf(knowledge), ...looseEnds(knowledge), ...lackingSummary(nodes.values())];
    return {
      data: {
        graph_path: file,
        graph_version: graphVersion(knowledge),
        node_count: nodes.size,
        edge_count: links.length,
        written,
        id_collisions: collisions,
        skipped_files: skipped,
        notes,
      },
      text: `${count(nodes.size, 'node')} and ${count(links.length, 'edge')}; ${written ? `wrote ${file}` : `${file} is up to date`}.`,
      warnings: notes,
    };
  },
});

function describeUpdate(update: Update): string[] {
  const changes = [...update.confidence_events, ...update.propagation_events];
  return [
    ...changes.map(
      (event) => `${event.node_id}  ${event.old} → ${event.new}${event.from ? `, through ${event.from}` : ''}`,
    ),
    ...update.pitfall_events.map(({ from, note = '' }) => `${from}  new pitfall: ${oneLine(note)}`),
    ...update.knowledge_events.map(({ action, node_id: id, merged_into: match }) =>
      action === 'dedup_append'
        ? `${match}  extended with the draft ${id}`
        : `${id}  new and tentative${match ? `, beside ${match} in the vault` : ''}`,
    ),
  ].map((line) => `  ${line}`);
}

export const update = verb({
  summary: 'Apply what a task learned: confidence, pitfalls and new drafts',
  example: 'troth knowledge update knowledge-base/knowledge/sessions/TASK-12.md',
  writes: true,
  options: {
    evidence: {
      type: 'file',
      value: 'FILE',
      positional: true,
      required: true,
      help: "a task's memory, a phase's hand-off, or JSON",
    },
    date: { ...STAMP.date, help: "the date to record (default: the evidence's own)" },
    'dry-run': { type: 'flag', help: 'show the changes, and write nothing' },
    ...VAULT,
  },
  async run(project, { evidence: file, date, vault, 'dry-run': dryRun }) {
    const evidence = await readNamedFile(project, file, 'knowledge-evidence');
    if (!evidence) throw new TrothError(`there is no evidence at ${file}`);
    const result = await applyEvidence(
      readOnly(project),
      { ...evidence, date: date ?? evidence.date },
      { vault, dryRun },
    );
    const applied = lines(`${dryRun ? 'Would apply' : 'Applied'} ${result.source_id}.`, describeUpdate(result));
    return {
      data: result,
      text: result.replayed
        ? `${result.source_id} was applied before, so nothing changed. New evidence needs a new task id.`
        : applied,
      warnings: result.notes,
    };
  },
});

export const mirror = verb({
  summary: 'Write a node for each source file, in every language that the code graph reads',
  example: 'troth knowledge mirror src/billing',
  writes: true,
  options: {
    paths: { type: 'paths', value: 'PATH', positional: true, help: 'files or folders (default: the whole project)' },
    phase: { type: 'number', value: 'N', help: 'the phase to record (default: 1)' },
    ...STAMP,
    ...VAULT,
  },
  async run(project, { paths, phase, date, vault }) {
    const snapshot = await project.workTree();
    const graph = await loadGraph(project, snapshot);
    const result = await mirrorCode(
      project,
      await readSources(project, vault),
      { snapshot, graph },
      { paths, phase: requirePhase(phase), date },
    );
    const { written, removed, unchanged } = result;
    if (written.length + removed.length + unchanged === 0)
      throw new TrothError('the code graph has no source file there', 'troth code-graph build');
    return {
      data: { ...result, ...blindSpots(graph) },
      text: `${count(written.length, 'mirror')} written, ${removed.length} removed, ${unchanged} unchanged.`,
      warnings: describeBlindSpots(blindSpots(graph)),
    };
  },
});

function transition(name: string, to: Word<'NodeStatus'>, summary: string): Verb {
  return verb({
    summary,
    example: `troth knowledge ${name} retry-budget`,
    writes: true,
    options: { id: { type: 'text', value: 'ID', positional: true, required: true, help: 'a local node' }, ...VAULT },
    async run(project, { id, vault }) {
      const result = await setStatus(project, id, to, vault);
      return result.refused
        ? { data: result, text: `✗ ${result.refused}`, exit: 1 }
        : { data: result, text: `${id} is now ${to}, in ${result.file}.` };
    },
  });
}

export const promote = transition('promote', 'established', 'Vouch for a tentative node: it becomes established');
export const suppress = transition(
  'suppress',
  'draft',
  'Keep a node out of every loadout until it is reworked: it becomes a draft',
);
export const deprecate = transition('deprecate', 'deprecated', 'Retire a node that is no longer true');
