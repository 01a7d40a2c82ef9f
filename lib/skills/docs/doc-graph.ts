import type { Mention, Section } from '../../../schemas/markdown.ts';
import { groupBy, sortedUnique } from '../../base/collections.ts';
import { cleanPath, folderOf, joinPath, leavesProject, nameOf } from '../../base/paths.ts';
import { isSource } from '../../languages/product-code.ts';
import { relatedFiles } from '../../records/related-code.ts';
import { describeProblems } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { loadDocuments } from './documents.ts';
import type { NameChange } from './names/changes.ts';
import { linkNames, type NameLink } from './names/links.ts';

interface DocEdge {
  readonly target: string;
  readonly line: number;
  readonly via: 'citation' | 'link' | 'related_code';
  /** `inferred` when the text gives only the end of the path. */
  readonly provenance: 'extracted' | 'inferred';
}

export interface DocSection extends Omit<Section, 'mentions'> {
  readonly file: string;
  readonly edges: readonly DocEdge[];
  /** Source paths that it cites and that do not exist. They may have, once. */
  readonly absent: readonly string[];
  /** The declarations that it names. */
  readonly named: readonly NameLink[];
  /** What has become of those that it named at HEAD. */
  readonly nameChanges: readonly NameChange[];
}

export interface DocGraph {
  readonly files: readonly string[];
  readonly sections: readonly DocSection[];
  /** File names that fit several files, and so give no edge. */
  readonly ambiguous: readonly { readonly file: string; readonly line: number; readonly text: string }[];
  /** A digest of the documents and of what the code declares. Empty if no document names anything. */
  readonly namesKey: string;
  /** The files with declarations that differ from HEAD. */
  readonly edited: readonly string[];
  readonly notes: readonly string[];
}

export interface Link {
  /** A project path. The document's own for a link within it. */
  readonly path: string;
  readonly anchor: string | undefined;
}

/** Where a link leads, unless that is another site. */
export function followLink(from: string, href: string): Link | undefined {
  if (/^([a-z][\w+.-]*:|\/\/)|\{\{|\$\{/i.test(href)) return undefined;
  // URLSearchParams undoes percent escapes, and leaves a stray `%` as it is.
  const decode = (part: string): string =>
    new URLSearchParams(`=${part.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? part;
  const [location = '', anchor] = href
    .replace(/\?[^#]*/, '')
    .split('#', 2)
    .map(decode);
  const path =
    location === '' ? from : joinPath(location.startsWith('/') ? '' : folderOf(from), cleanPath(`./${location}`));
  return { path, anchor: anchor || undefined };
}

/** What a cited path may mean: from the root, or from the document's folder or one above it. */
export function citedPaths(from: string, text: string): string[] {
  const path = cleanPath(text.replace(/:\d+(-\d+)?$/, ''));
  const folders = [folderOf(from), folderOf(folderOf(from))];
  return [path, ...folders.map((folder) => joinPath(folder, path))];
}

/** Whether an entry of `related_code` is more than a path. */
export const isPattern = (entry: string): boolean => /^!|[*?{]/.test(entry);

function candidatesOf(file: string, { form, text }: Mention): string[] {
  return form === 'link' ? [followLink(file, text)?.path ?? ''] : citedPaths(file, text);
}

/** The sections of a snapshot's documents, each with the source files that it cites. */
export const loadDocGraph = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<DocGraph> => {
  const { documents, problems, notes } = await loadDocuments(project, snapshot);
  const names = await linkNames(project, snapshot, documents);
  const ambiguous: DocGraph['ambiguous'][number][] = [];
  let byName: Map<string, string[]> | undefined;

  function relatedEdges(entries: readonly Mention[]): DocEdge[] {
    const patterns = entries.map((entry) => entry.text);
    const targets = relatedFiles(patterns, snapshot.files.keys()).sort();
    return targets.map((target) => ({ target, line: 1, via: 'related_code', provenance: 'extracted' }));
  }

  function edgesOf(file: string, mention: Mention): DocEdge[] {
    const { form, text, line } = mention;
    const edge = (target: string, via: DocEdge['via']): DocEdge => ({ target, line, via, provenance: 'extracted' });
    const candidates = candidatesOf(file, mention);
    const exact = candidates.find((path) => snapshot.files.has(path));
    if (exact) return [edge(exact, form === 'link' ? 'link' : 'citation')];
    const ending = candidates[0] as string;
    if (form !== 'code' || !isSource(ending)) return [];
    byName ??= groupBy(snapshot.files.keys(), nameOf);
    const fitting = (byName.get(nameOf(ending)) ?? []).filter((path) => path.endsWith(`/${ending}`));
    if (fitting.length > 1) ambiguous.push({ file, line, text });
    return fitting.length === 1 ? [{ ...edge(fitting[0] as string, 'citation'), provenance: 'inferred' }] : [];
  }

  const sections = documents.flatMap(({ file, sections, examplePaths }) =>
    sections.map(({ mentions, ...section }) => {
      const related = mentions.filter(({ form }) => form === 'related_code');
      const cited = mentions.filter(({ form }) => form === 'link' || (form !== 'related_code' && !examplePaths));
      const edges = [...relatedEdges(related), ...cited.flatMap((mention) => edgesOf(file, mention))].filter(
        ({ target }) => isSource(target),
      );
      const absent = [...related.filter(({ text }) => !isPattern(text)), ...cited]
        .map((mention) => candidatesOf(file, mention))
        .filter((candidates) => !candidates.some((path) => snapshot.files.has(path)))
        .map(([path]) => path as string);
      const { links = [], changes = [] } = names.sections[`${file}:${section.line}`] ?? {};
      return {
        ...section,
        named: links,
        nameChanges: changes,
        file,
        edges: [...groupBy(edges, (edge) => edge.target).values()].map(([first]) => first as DocEdge),
        absent: sortedUnique(absent.filter((path) => isSource(path) && !leavesProject(path))),
      };
    }),
  );
  return {
    files: documents.map(({ file }) => file),
    sections,
    ambiguous,
    namesKey: names.surface,
    edited: names.edited,
    notes: [...describeProblems(problems), ...notes, ...names.notes],
  };
});

export function describeSection({ file, line, title }: Pick<DocSection, 'file' | 'line' | 'title'>): string {
  return `${file}:${line}  ${title || '(opening)'}`;
}
