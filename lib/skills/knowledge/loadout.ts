import { compareText, groupBy, sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { CHARACTERS_PER_TOKEN, estimateTokens } from '../../base/output/budget.ts';
import { markdownPage, markdownTable, markdownText, type Part } from '../../base/output/markdown.ts';
import { count, lines, oneLine } from '../../base/output/words.ts';
import { SCHEMA_VERSION } from '../../base/vocabulary/knowledge.ts';
import type { Project } from '../../repo/project.ts';
import { type Knowledge, lackingSummary } from './compile.ts';
import { timestampOf } from './graph-file.ts';
import { LAYOUT } from './layout.ts';
import { writeKnowledgeFile } from './place.ts';
import { pitfallsAround, SELECTION_CLASSES, type Selected } from './query.ts';
import { CUT_MARK, chooseMode, fitAdvisory, type Mode, type Reading, readAll } from './readings.ts';

interface LoadoutRequest {
  readonly task: string;
  readonly phase: number;
  readonly role: string;
  readonly tags: readonly string[];
  /** In order of rank, which decides who gets the budget. */
  readonly selected: readonly Selected[];
  readonly graphVersion: string;
  /** Given by exact resolution alone. */
  readonly fingerprint?: string | undefined;
  readonly mode?: Mode | undefined;
  readonly available?: number | undefined;
  readonly budget?: number | undefined;
  readonly date?: string | undefined;
  readonly output?: string | undefined;
}

interface Loadout {
  readonly path: string;
  readonly text: string;
  readonly mode: Mode;
  readonly tokens: number;
  readonly notes: readonly string[];
}

const HEADINGS = { required: 'Required Knowledge', coactivated: 'Coactivated Knowledge', advisory: 'Domain Knowledge' };

export function byClassThenId(a: Selected, b: Selected): number {
  return SELECTION_CLASSES.indexOf(a.kind) - SELECTION_CLASSES.indexOf(b.kind) || compareText(a.node.id, b.node.id);
}

const idsOfClass = (selected: readonly Selected[], wanted: Selected['kind']): string[] =>
  selected.flatMap(({ kind, node }) => (kind === wanted ? node.id : [])).sort();

export function classCounts(selected: readonly Selected[], suffix: string): Record<string, number> {
  return Object.fromEntries(SELECTION_CLASSES.map((kind) => [kind + suffix, idsOfClass(selected, kind).length]));
}

const code = (text: string): string => `\`${oneLine(text).replaceAll('`', "'")}\``;

function headerOf(request: LoadoutRequest, mode: Mode, demoted: readonly string[]): object {
  const { selected, fingerprint } = request;
  const coactivated = idsOfClass(selected, 'coactivated');
  return {
    akms_schema: SCHEMA_VERSION,
    task_id: request.task,
    phase: request.phase,
    generated_at: timestampOf(request.date),
    graph_version: request.graphVersion,
    seed_tags: sortedUnique(request.tags),
    agent_role: request.role,
    node_count: selected.length,
    loadout_mode: mode,
    available_context: request.available ?? 0,
    qmd_available: false,
    ...(coactivated.length > 0 && { coactivated_nodes: coactivated }),
    ...(demoted.length > 0 && { full_mode_guard: { summarized_mirrors: demoted } }),
    ...(fingerprint && {
      required_nodes: idsOfClass(selected, 'required'),
      ...classCounts(selected, '_node_count'),
      resolution_fingerprint: fingerprint,
    }),
  };
}

function bodyOf(readings: readonly Reading[]): string {
  const rows = readings.map(({ node, kind, readMode }, index) => [
    `${index + 1}`,
    code(node.id).replaceAll('|', '\\|'),
    kind,
    markdownText(node.domain),
    node.confidence.toFixed(2),
    node.origin,
    readMode,
  ]);
  const columns = ['#', 'Node', 'Class', 'Domain', 'Confidence', 'Origin', 'Read Mode'];
  const entries = readings.flatMap(({ node, kind, reasons, content, text, isCut }) => [
    `### ${code(node.id)} — ${oneLine(node.title)}`,
    lines(
      `**Selection class:** ${kind}`,
      `**Reasons:** ${oneLine(reasons.join('; '))}`,
      `**Path:** ${code(content.path)}`,
    ),
    isCut ? `${text}\n\n${CUT_MARK}` : text,
  ]);
  return [markdownTable(columns, rows, rows.length), ...entries].join('\n\n');
}

/** Prerequisites first. Nodes that require each other keep the order of the list. */
function readingOrder({ links }: Knowledge, ids: readonly string[]): string[] {
  const pending = new Set(ids);
  const needs = links.filter(
    ({ type, source, target }) => type === 'requires' && pending.has(source) && pending.has(target),
  );
  const order: string[] = [];
  while (pending.size > 0) {
    const waiting = new Set(
      needs.filter(({ source, target }) => source !== target && pending.has(target)).map(({ source }) => source),
    );
    const next = [...pending].find((id) => !waiting.has(id)) ?? ([...pending][0] as string);
    pending.delete(next);
    order.push(next);
  }
  return order;
}

function closingSections(knowledge: Knowledge, listed: readonly Selected[]): Part[] {
  const pitfalls = pitfallsAround(knowledge.links, listed).map(
    ({ source, target, note }) => `- ${code(source)} → ${code(target)}: ${oneLine(note)}`,
  );
  const history = listed.flatMap(({ node: { id, experience } }) =>
    experience?.session_refs.length ? `- ${code(id)}: ${experience.session_refs.map(code).join(', ')}` : [],
  );
  const order = readingOrder(
    knowledge,
    listed.map(({ node }) => node.id),
  ).map((id, index) => `${index + 1}. ${code(id)}`);
  return [
    ['Pitfall Warnings', lines(pitfalls)],
    ['Session History', lines(history)],
    ['Suggested Reading Order', lines(order)],
  ];
}

/** The budget covers the whole file. Only advisory text is cut, so required text alone can take it over. */
export async function composeLoadout(
  project: Project,
  knowledge: Knowledge,
  request: LoadoutRequest,
): Promise<Loadout> {
  const { config, place } = knowledge.sources;
  const { selected, fingerprint, task, phase, role } = request;
  const mode = request.mode ?? chooseMode(config, selected, request.available);
  const { readings, demoted } = await readAll(project, knowledge, selected, mode);
  const header = (await project.schemas['knowledge-fields']()).formatYaml(headerOf(request, mode, demoted));
  const closing = closingSections(knowledge, selected.toSorted(byClassThenId));

  function render(shown: readonly Reading[]): string {
    const classes = groupBy(shown.toSorted(byClassThenId), ({ kind }) => (fingerprint ? kind : 'advisory'));
    return `${markdownPage([
      `---\n${header}---`,
      `# Loadout: ${task}`,
      ...[...classes].map(([kind, members]): Part => [HEADINGS[kind], bodyOf(members)]),
      shown.length === 0 && 'No node was selected. That does not show that none applies.',
      ...closing,
    ])}\n`;
  }

  const budget = request.budget ?? config.loadout.max_loadout_tokens;
  const frame = render(
    readings.map((reading) => (reading.kind === 'advisory' ? { ...reading, text: '', isCut: true } : reading)),
  );
  const fitted = fitAdvisory(readings, Math.max(0, budget * CHARACTERS_PER_TOKEN - frame.length), config);
  const text = render(fitted);
  const tokens = estimateTokens(text);
  if (tokens > budget && selected.every(({ kind }) => kind === 'advisory')) {
    throw new TrothError(
      `even without their text, these nodes take ${tokens} tokens, and the budget is ${budget}`,
      'Give a larger --budget.',
    );
  }
  const cut = fitted.filter(({ isCut }) => isCut).map(({ node }) => node.id);
  const notes = [
    ...lackingSummary(selected.map(({ node }) => node)),
    ...readings.flatMap(({ node, content: { missingRef } }) =>
      missingRef ? `${node.id}: ${missingRef} cannot be read, so the node's own text stands in` : [],
    ),
    ...(cut.length > 0 ? [`cut to fit the budget: ${cut.join(', ')}`] : []),
    ...(tokens > budget
      ? [
          `${count(tokens, 'token')} is over the budget of ${budget}, because required and coactivated nodes are never cut`,
        ]
      : []),
  ];
  const name = [phase, task, ...(fingerprint ? [role] : []), 'loadout.md'].join('-');
  return { path: request.output ?? `${place.folder}/${LAYOUT.loadouts}/${name}`, text, mode, tokens, notes };
}

/** The only writer of loadouts. */
export function saveLoadout({ sources }: Knowledge, { path, text }: Loadout): void {
  writeKnowledgeFile(sources.place, path, text);
}
