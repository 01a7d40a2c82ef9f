import { join, resolve } from 'node:path';
import { bodyOf, type Line, linesOf, opening, summaryOf } from '../../base/markdown-sections.ts';
import { projectPath } from '../../base/paths.ts';
import { readRecord, readRecords } from '../../repo/derive.ts';
import { fileSnapshot } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Knowledge, KnowledgeNode } from './compile.ts';
import { realPath, VAULT_LABEL } from './place.ts';

export interface Content {
  /** The file that holds the full text. */
  readonly path: string;
  readonly full: readonly Line[];
  /** Absent where neither the node nor its payload has a Summary section. */
  readonly summary: string | undefined;
  /** Set when `content_ref` leads nowhere, and the node's own body stands in. */
  readonly missingRef: string | undefined;
}

type Source = readonly [snapshot: Snapshot, path: string];

/** A node comes from someone else's repository or vault, so its `content_ref` may not lead out of them. */
function findPayload({ sources: { place } }: Knowledge, node: KnowledgeNode): Source | undefined {
  const ref = node.written?.content_ref;
  if (!ref) return undefined;
  const homes = [
    ...(node.origin === 'global' ? [{ folder: place.vault, label: `${VAULT_LABEL}/` }] : []),
    { folder: join(place.root, place.folder), label: `${place.folder}/` },
    { folder: place.root, label: '' },
  ];
  for (const { folder, label } of homes) {
    const onDisk = realPath(resolve(folder, ref));
    const inside = projectPath(realPath(folder), onDisk);
    const isPrivate = inside === undefined || /(^|\/)\.(git\/|env)/.test(inside);
    const path = label + inside;
    const snapshot = isPrivate ? undefined : fileSnapshot(onDisk, path);
    if (snapshot?.files.has(path)) return [snapshot, path];
  }
  return undefined;
}

const bodyAt = (source: Source | undefined): string => bodyOf((source && readText(...source)) ?? '');

async function linesAt(project: Project, source: Source | undefined): Promise<Line[]> {
  const body = bodyAt(source);
  return source && body
    ? linesOf(body, (await readRecord(project, source[0], 'markdown-outline', source[1])) ?? [])
    : [];
}

/** A loadout may not write to the cache, so `build` fills it. */
export async function storeOutlines(project: Project, { sources: { snapshots } }: Knowledge): Promise<void> {
  for (const snapshot of [snapshots.global, snapshots.local, snapshots['code-mirror']])
    await readRecords(project, snapshot, 'markdown-outline', [...snapshot.files.keys()]);
}

export function ownText({ sources }: Knowledge, node: KnowledgeNode): string {
  return bodyAt([sources.snapshots[node.origin], node.file]);
}

export function hasText(knowledge: Knowledge, node: KnowledgeNode): boolean {
  return (ownText(knowledge, node) || bodyAt(findPayload(knowledge, node))) !== '';
}

export async function contentOf(project: Project, knowledge: Knowledge, node: KnowledgeNode): Promise<Content> {
  const own = await linesAt(project, [knowledge.sources.snapshots[node.origin], node.file]);
  const payload = findPayload(knowledge, node);
  const lines = await linesAt(project, payload);
  return {
    path: payload?.[1] ?? node.file,
    full: lines.length > 0 ? lines : own,
    summary: summaryOf(own) ?? summaryOf(lines),
    missingRef: payload ? undefined : node.written?.content_ref,
  };
}

export const gistOf = ({ summary, full }: Content): string => summary ?? opening(full);
