import type { Evidence } from '../../../schemas/knowledge-evidence.ts';
import { compareText } from '../../base/collections.ts';
import { bodyOf, type Line, summaryOf } from '../../base/markdown-sections.ts';
import { lineEndOf } from '../../base/output/words.ts';
import { SAFE_NAME, SCHEMA_VERSION, STARTING_CONFIDENCE } from '../../base/vocabulary/knowledge.ts';
import { readForEdit } from '../../repo/snapshot.ts';
import { isLoadable, type Knowledge, type KnowledgeNode } from './compile.ts';
import { round6 } from './confidence.ts';
import { ownText } from './content.ts';
import { LAYOUT } from './layout.ts';

type Draft = Evidence['new_knowledge'][number];

export interface KnowledgeEvent {
  readonly action: 'created' | 'dedup_append' | 'dedup_global_skip';
  readonly node_id: string;
  readonly merged_into?: string;
  readonly score?: number;
  readonly threshold?: number;
}

/** A tentative node that a draft may repeat. Only a local one has a file that can take more text. */
interface Candidate {
  readonly id: string;
  readonly domain: string;
  readonly words: ReadonlySet<string>;
  readonly localFile: string | undefined;
}

export interface Formats {
  formatYaml(data: unknown): string;
  readLines(markdown: string): Line[];
}

export const DEFAULT_DOMAIN = 'general';

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

function jaccard(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

/** A node in use that says nearly what a text does. */
export function repeatedNode(knowledge: Knowledge, text: string): KnowledgeNode | undefined {
  const words = wordsOf(`summary ${text}`);
  const scoreOf = (node: KnowledgeNode): number => jaccard(words, wordsOf(`${node.title} ${ownText(knowledge, node)}`));
  return [...knowledge.nodes.values()].find(
    (node) => node.written && isLoadable(node) && scoreOf(node) > knowledge.sources.config.graph.dedup_threshold,
  );
}

function bestMatch(draft: Draft, candidates: readonly Candidate[]): (Candidate & { score: number }) | undefined {
  const words = wordsOf(`${draft.title ?? ''} ${draft.content_draft}`);
  return candidates
    .filter(({ domain }) => !draft.domain || domain === draft.domain)
    .map((candidate) => ({
      ...candidate,
      score: candidate.id === draft.suggested_id ? 1 : jaccard(words, candidate.words),
    }))
    .sort((a, b) => b.score - a.score || compareText(a.id, b.id))[0];
}

/** Whatever the draft claims, it enters as an agent's tentative node, and with the Summary that every node needs. */
function nodeText(id: string, draft: Draft, { formatYaml, readLines }: Formats): string {
  const { title = draft.suggested_id, domain = DEFAULT_DOMAIN, tags, content_draft: text } = draft;
  const fields = { id, title, domain, tags: tags.length > 0 ? tags : [domain], confidence: STARTING_CONFIDENCE };
  const header = formatYaml({ ...fields, akms_schema: SCHEMA_VERSION, status: 'tentative', source: 'agent' });
  const summarized = summaryOf(readLines(text))
    ? text
    : `## Summary\n\n${text.startsWith('#') ? `${title}\n\n` : ''}${text}`;
  return `---\n${header}---\n\n${summarized}\n`;
}

function appended(file: string, draft: string): string {
  // An update that was interrupted before it was logged must not add the draft again.
  if (bodyOf(file).includes(bodyOf(draft))) return file;
  return file.trimEnd() + `\n\n---\n\n${draft}\n`.replace(/\r?\n/g, lineEndOf(file));
}

/** Plans where each draft goes: into a tentative node that says nearly the same, or into a new one. Writes nothing. */
export function placeDrafts(
  knowledge: Knowledge,
  drafts: readonly Draft[],
  formats: Formats,
): { files: Map<string, string>; events: KnowledgeEvent[] } {
  const { snapshots, place, config } = knowledge.sources;
  const threshold = config.graph.dedup_threshold;
  const files = new Map<string, string>();
  const tentative =
    drafts.length > 0
      ? [...knowledge.nodes.values()].filter(({ status, written }) => written && status === 'tentative')
      : [];
  const candidates = tentative.map(
    (node): Candidate => ({
      id: node.id,
      domain: node.domain,
      words: wordsOf(`${node.title} ${ownText(knowledge, node)}`),
      localFile: node.origin === 'local' ? node.file : undefined,
    }),
  );
  const fileFor = (id: string): string => `${place.folder}/${LAYOUT.local}/${id}.md`;
  // In lower case, because two names that differ only in case are one file on macOS and Windows.
  const taken = new Set(
    [...snapshots.local.files.keys(), ...[...knowledge.nodes.keys()].map(fileFor)].map((file) => file.toLowerCase()),
  );

  function create(wanted: string, draft: Draft): string {
    let id = wanted;
    for (let suffix = 1; taken.has(fileFor(id).toLowerCase()); suffix++) id = `${wanted}-${suffix}`;
    taken.add(fileFor(id).toLowerCase());
    files.set(fileFor(id), nodeText(id, draft, formats));
    const words = wordsOf(`${draft.title ?? ''} ${draft.content_draft}`);
    candidates.push({ id, domain: draft.domain ?? DEFAULT_DOMAIN, words, localFile: fileFor(id) });
    return id;
  }

  const events = drafts.map((draft): KnowledgeEvent => {
    const match = bestMatch(draft, candidates);
    if (!match || match.score <= threshold) return { action: 'created', node_id: create(draft.suggested_id, draft) };
    const dedup = { merged_into: match.id, score: round6(match.score), threshold };
    if (!match.localFile) {
      const id = create(`${SAFE_NAME.test(match.id) ? match.id : draft.suggested_id}-local`, {
        domain: match.domain,
        ...draft,
      });
      return { action: 'dedup_global_skip', node_id: id, ...dedup };
    }
    const before = files.get(match.localFile) ?? readForEdit(snapshots.local, match.localFile);
    files.set(match.localFile, appended(before, draft.content_draft));
    return { action: 'dedup_append', node_id: draft.suggested_id, ...dedup };
  });
  return { files, events };
}
