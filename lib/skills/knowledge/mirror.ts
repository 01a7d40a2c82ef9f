import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, sortedUnique } from '../../base/collections.ts';
import { digest, sourceDigest } from '../../base/digest.ts';
import { bodyOf } from '../../base/markdown-sections.ts';
import { markdownFence, markdownText } from '../../base/output/markdown.ts';
import { sample } from '../../base/output/words.ts';
import { isWithin, leavesProject } from '../../base/paths.ts';
import { MIRROR_DOMAIN, SCHEMA_VERSION } from '../../base/vocabulary/knowledge.ts';
import { type CodeGraph, internalImports } from '../../graph/code-graph.ts';
import type { FileNode } from '../../languages/contract.ts';
import { fileSnapshot } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { readText, readTexts, type Snapshot } from '../../repo/snapshot.ts';
import type { KnowledgeNode } from './compile.ts';
import { timestampOf } from './graph-file.ts';
import { LAYOUT } from './layout.ts';
import { type Place, requireWritable, writeKnowledgeFile } from './place.ts';
import type { Sources } from './sources.ts';

interface MirrorRequest {
  /** Files or folders. None means the whole project. */
  readonly paths: readonly string[];
  readonly phase: number;
  readonly date: string | undefined;
}

interface Mirrored {
  readonly written: readonly string[];
  readonly removed: readonly string[];
  readonly unchanged: number;
}

/** The format demands a time, and the clock must not supply one. */
const NO_DATE = '1970-01-01';
const MAX_NAMED = 12;

/** Python loses its extension, as in AKMS. Other languages keep theirs, since `a.ts` and `a.js` may lie side by side. */
const stemOf = (path: string): string => path.replace(/\.py$/, '');
const plainId = (path: string): string => `mirror-${stemOf(path).replace(/[/.]/g, '-')}`;

/** A mirror's folders cannot start with a dot, or it would be passed over as hidden. */
const refOf = (path: string): string => `${LAYOUT.mirror}/${stemOf(path).replace(/(^|\/)\./g, '$1_.')}.md`;

function mirrorBody(path: string, node: FileNode, source: string): string {
  const names = (items: readonly string[]): string => sample(items.map(markdownText), MAX_NAMED) || 'nothing';
  const symbols = sortedUnique(node.exports);
  return [
    `# ${markdownText(path)}`,
    '## Summary',
    `A ${node.language} file. It exports ${names(symbols)}. Of this project it imports ${names(internalImports(node))}.`,
    '## Symbol Index',
    markdownFence([JSON.stringify(symbols.map((name) => ({ name })))], 'json'),
    '## Complete Source',
    markdownFence([source.replace(/\r\n?/g, '\n').trimEnd()], node.language),
  ].join('\n\n');
}

/** Writes a node for each source file in the code graph whose mirror is missing or behind, and removes those of deleted files. */
export async function mirrorCode(
  project: Project,
  sources: Sources,
  code: { snapshot: Snapshot; graph: CodeGraph },
  request: MirrorRequest,
): Promise<Mirrored> {
  const { formatYaml } = await project.schemas['knowledge-fields']();
  const { place, 'code-mirror': mirrors } = sources;
  const isAsked = (path: string): boolean =>
    request.paths.length === 0 || request.paths.some((asked) => isWithin(path, asked));
  const all = [...code.graph.files].flatMap(([path, { language }]) =>
    language === 'asset' || isWithin(path, place.folder) ? [] : path,
  );
  const sharingId = groupBy(all, plainId);
  const existing = new Map([...mirrors.records].map(([file, record]) => [record.source_file, { file, ...record }]));

  const written: string[] = [];
  let unchanged = 0;
  for (const [path, source] of readTexts(code.snapshot, all.filter(isAsked).sort())) {
    const known = existing.get(path);
    const file = known?.file ?? `${place.folder}/${refOf(path)}`;
    const body = mirrorBody(path, code.graph.files.get(path) as FileNode, source.replaceAll('\0', '\ufffd'));
    if (known && bodyOf(readText(sources.snapshots['code-mirror'], file) ?? '') === body) {
      unchanged++;
      continue;
    }
    const isAmbiguous = (sharingId.get(plainId(path))?.length ?? 0) > 1;
    const header = formatYaml({
      akms_schema: SCHEMA_VERSION,
      id: known?.id ?? (isAmbiguous ? `${plainId(path)}-${digest(path).slice(0, 8)}` : plainId(path)),
      title: `Code Mirror: ${path}`,
      content_ref: file.slice(place.folder.length + 1),
      source_file: path,
      generated_at: timestampOf(request.date ?? NO_DATE),
      generated_by_phase: request.phase,
      domain: MIRROR_DOMAIN,
      status: 'established',
      source: 'generated',
      confidence: 1,
      auto_update: true,
    });
    writeKnowledgeFile(place, file, `---\n${header}---\n\n${body}\n`);
    written.push(file);
  }

  const removed = [...existing].flatMap(([path, { file }]) =>
    isAsked(path) && !existsSync(join(place.root, path)) && !written.includes(file) ? file : [],
  );
  for (const file of removed) {
    requireWritable(place, file);
    rmSync(join(place.root, file));
  }
  return { written, removed, unchanged };
}

/** The mirrors among these nodes whose source has changed or gone. */
export function staleMirrors({ root }: Place, nodes: Iterable<KnowledgeNode>): { id: string; source_file: string }[] {
  return [...nodes].flatMap(({ id, mirror }) => {
    if (!mirror) return [];
    const { source_file: path } = mirror;
    const source = leavesProject(path) ? undefined : readText(fileSnapshot(join(root, path), path), path);
    const isCurrent = source !== undefined && sourceDigest(source.replaceAll('\0', '\ufffd')) === mirror.sourceDigest;
    return isCurrent ? [] : { id, source_file: path };
  });
}
