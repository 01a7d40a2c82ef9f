import { sortedUnique } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { redacted } from '../../base/output/redaction.ts';
import { oneLine } from '../../base/output/words.ts';
import {
  MIRROR_DOMAIN,
  SAFE_NAME,
  SCHEMA_VERSION,
  SESSION_DOMAIN,
  STARTING_CONFIDENCE,
} from '../../base/vocabulary/knowledge.ts';
import { slugify } from '../../records/ids.ts';
import type { Project } from '../../repo/project.ts';
import { readText } from '../../repo/snapshot.ts';
import type { Knowledge } from './compile.ts';
import { DEFAULT_DOMAIN, repeatedNode } from './drafts.ts';
import { LAYOUT } from './layout.ts';
import { writeKnowledgeFile } from './place.ts';

export interface NewNode {
  readonly id?: string | undefined;
  readonly title: string;
  readonly summary: string;
  /** Markdown for below the Summary. */
  readonly detail?: string | undefined;
  /** The files that it is about. They become tags, which bring it into their context without making it required. */
  readonly files: readonly string[];
  readonly tags?: readonly string[];
  readonly domain?: string | undefined;
  readonly source?: 'agent' | 'human' | undefined;
}

interface AddedNode {
  readonly id: string;
  readonly file: string;
  readonly tags: readonly string[];
  /** False when the very same node was there. */
  readonly created: boolean;
  readonly notes: readonly string[];
}

/** A Summary is shown as it is typed, so only what would start another block, or hide the text, is escaped. */
const asParagraph = (text: string): string =>
  oneLine(text).replace(/^(#|`(?=``)|~(?=~~)|[<>]|[-*_](?=[-*_ ]*$))|<(?=!--)/g, '\\$&');

/** Writes a local node. It enters as tentative, whoever wrote it, and replaces nothing. */
export async function addNode(project: Project, knowledge: Knowledge, given: NewNode): Promise<AddedNode> {
  const node = await redacted(project.schemas, given);
  const [title, summary, domain] = [node.title, node.summary, node.domain ?? DEFAULT_DOMAIN].map((text) =>
    oneLine(text).trim(),
  ) as [string, string, string];
  for (const [name, text] of Object.entries({ title, summary, domain }))
    if (!/[\p{L}\p{N}]/u.test(text)) throw new TrothError(`--${name} must hold some words`);
  if ([MIRROR_DOMAIN, SESSION_DOMAIN].includes(domain))
    throw new TrothError(`the domain "${domain}" is kept for generated nodes`, 'Give another --domain.');
  const id = given.id ?? (slugify(title) || `node-${digest(title).slice(0, 8)}`);
  if (!SAFE_NAME.test(id)) throw new TrothError(`the id "${id}" may hold only letters, digits, "-", "_" and "."`);
  const typed = (node.tags ?? []).flatMap((tag) => tag.split(',')).map((tag) => tag.trim());
  const named = sortedUnique([...typed.filter(Boolean), ...given.files]);
  const tags = named.length > 0 ? named : [domain];

  const { formatYaml } = await project.schemas['knowledge-fields']();
  const fields = { id, title, domain, tags, source: node.source ?? 'agent', confidence: STARTING_CONFIDENCE };
  const header = formatYaml({ ...fields, akms_schema: SCHEMA_VERSION, status: 'tentative' });
  const detail = node.detail?.trim() ? `\n## Detail\n\n${withLineFeeds(node.detail.trim())}\n` : '';
  const text = `---\n${header}---\n\n## Summary\n\n${asParagraph(summary)}\n${detail}`;

  const { place, snapshots } = knowledge.sources;
  const file = `${place.folder}/${LAYOUT.local}/${id}.md`;
  if (withLineFeeds(readText(snapshots.local, file) ?? '') === text)
    return { id, file, tags, created: false, notes: [] };
  // Two names that differ only in case are one file on macOS and Windows.
  const holder =
    knowledge.nodes.get(id)?.file ??
    [...snapshots.local.files.keys()].find((path) => path.toLowerCase() === file.toLowerCase());
  if (holder) throw new TrothError(`${holder} already has the id ${id}`, 'Edit that node, or give another --id.');
  const similar = repeatedNode(knowledge, `${title} ${summary} ${node.detail ?? ''}`);
  writeKnowledgeFile(place, file, text);
  const notes = [
    ...(similar ? [`${similar.file} says nearly the same; keep one of the two`] : []),
    ...(named.length === 0 ? ['it names no file and no tag, so troth context will seldom show it'] : []),
  ];
  return { id, file, tags, created: true, notes };
}
