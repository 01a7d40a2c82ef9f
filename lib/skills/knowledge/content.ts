import { join, resolve } from 'node:path';
import { bodyOf, firstLines, summaryOf } from '../../base/markdown-sections.ts';
import { projectPath } from '../../base/paths.ts';
import { fileSnapshot } from '../../repo/disk-snapshot.ts';
import { readText } from '../../repo/snapshot.ts';
import type { Knowledge, KnowledgeNode } from './compile.ts';
import { realPath, VAULT_LABEL } from './place.ts';

export interface Content {
  /** The file that holds the full text. */
  readonly path: string;
  readonly full: string;
  /** Absent where neither the node nor its payload has a Summary section. */
  readonly summary: string | undefined;
  /** Set when `content_ref` leads nowhere, and the node's own body stands in. */
  readonly missingRef: string | undefined;
}

/** A node comes from someone else's repository or vault, so its `content_ref` may not lead out of them. */
function readPayload(
  { sources: { place } }: Knowledge,
  node: KnowledgeNode,
  ref: string,
): { path: string; text: string } | undefined {
  const homes = [
    ...(node.origin === 'global' ? [{ folder: place.vault, label: `${VAULT_LABEL}/` }] : []),
    { folder: join(place.root, place.folder), label: `${place.folder}/` },
    { folder: place.root, label: '' },
  ];
  for (const { folder, label } of homes) {
    const onDisk = realPath(resolve(folder, ref));
    const inside = projectPath(realPath(folder), onDisk);
    const isPrivate = inside === undefined || /(^|\/)\.(git\/|env)/.test(inside);
    const text = isPrivate ? undefined : readText(fileSnapshot(onDisk, ref), ref);
    if (text !== undefined) return { path: label + inside, text: bodyOf(text) };
  }
  return undefined;
}

export function ownText({ sources }: Knowledge, node: KnowledgeNode): string {
  return bodyOf(readText(sources.snapshots[node.origin], node.file) ?? '');
}

export function contentOf(knowledge: Knowledge, node: KnowledgeNode): Content {
  const own = ownText(knowledge, node);
  const ref = node.written?.content_ref;
  const payload = ref ? readPayload(knowledge, node, ref) : undefined;
  return {
    path: payload?.path ?? node.file,
    full: payload?.text || own,
    summary: summaryOf(own) ?? summaryOf(payload?.text ?? ''),
    missingRef: payload ? undefined : ref,
  };
}

export const gistOf = ({ summary, full }: Content): string => summary ?? firstLines(full);
