import type { Mention } from '../../../schemas/markdown.ts';
import { groupBy } from '../../base/collections.ts';
import type { FileProblem, Finding, Judgment } from '../../base/finding.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { fileLine, sample } from '../../base/output/words.ts';
import { extensionOf, folderOf, foldersAbove, isMarkdown, leavesProject, nameOf } from '../../base/paths.ts';
import { relatedFiles } from '../../records/related-code.ts';
import { collectRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { citedPaths, followLink, isPattern } from './doc-graph.ts';
import { type Document, isRst, loadDocuments } from './documents.ts';
import { deletedAmong, ignoredAmong } from './missing-paths.ts';

interface Dead {
  readonly path: string;
  readonly finding: Finding;
  /** Neither its folder nor its name is in the project, so it may be an example. */
  readonly doubtful?: boolean;
}

/** Documentation sites serve `guide.md` as `guide`, `guide/` or `guide.html`. */
function pageFiles(path: string): string[] {
  const stem = path.replace(/\.html$/, '');
  return [path, `${stem}.md`, `${stem}.mdx`, `${stem}/index.md`];
}

/** Code hosts add anchors of their own: to a line, to the top and to the README. */
function hasAnchor(known: readonly string[], anchor: string): boolean {
  return /^(L\d+|top$|readme$)/.test(anchor) || known.includes(anchor) || known.includes(anchor.toLowerCase());
}

function unreadPage(problem: FileProblem): Finding {
  return { gate: 'docs', rule: 'unreadable', ...problem, unverified: true };
}

/** Finds links that lead nowhere, and cited paths that the project does not have. */
export async function verifyDocs(project: Project, snapshot: Snapshot): Promise<Judgment> {
  const loaded = await loadDocuments(project, snapshot);
  const [documents, problems] = [
    loaded.documents.filter(({ file }) => !isRst(file)),
    loaded.problems.filter(({ file }) => !isRst(file)),
  ];
  const unchecked = [...loaded.documents, ...loaded.problems].map(({ file }) => file).filter(isRst);
  const leftOut = `only the links of Markdown are checked, which leaves out ${sample(unchecked, 3)}`;
  const notes = unchecked.length > 0 ? [...loaded.notes, leftOut] : loaded.notes;
  const folders = new Set([...snapshot.files.keys()].flatMap(foldersAbove));
  const byName = groupBy(snapshot.files.keys(), nameOf);
  const exists = (path: string): boolean =>
    snapshot.files.has(path) ||
    folders.has(path) ||
    [path, ...foldersAbove(path)].some((link) => snapshot.links.has(link));
  const mentions = documents.flatMap((document) =>
    document.sections.flatMap((section) => section.mentions.map((mention) => ({ document, mention }))),
  );
  const linked = mentions.flatMap(({ document, mention }) =>
    mention.form === 'link' ? (followLink(document.file, mention.text)?.path ?? []) : [],
  );
  const pages = await collectRecords(project, snapshot, 'markdown', [...new Set(linked)].filter(isMarkdown));
  const anchors = new Map(pages.records.map((page) => [page.file, page.anchors]));

  function dead(file: string, { line }: Mention, rule: string, path: string, message: string): Dead[] {
    const moved = byName.get(nameOf(path));
    const fix = moved?.length === 1 && moved[0] !== path ? `Did it move to ${moved[0]}?` : undefined;
    return [{ path, finding: { gate: 'docs', rule, file, line, message, fix } }];
  }

  function checkLink({ file }: Document, mention: Mention): Dead[] {
    const link = followLink(file, mention.text);
    // A link from the root, or out of the project, may be one that only a site or a code host resolves.
    if (!link || leavesProject(link.path) || (mention.text.startsWith('/') && !isMarkdown(link.path))) return [];
    if (!pageFiles(link.path).some(exists))
      return dead(file, mention, 'dead-link', link.path, `the link to ${mention.text} leads nowhere`);
    const known = anchors.get(link.path);
    const { anchor } = link;
    if (!anchor || !known || hasAnchor(known, anchor)) return [];
    const message = `${link.path} has no heading #${anchor}${didYouMean(anchor, known)}`;
    return dead(file, mention, 'dead-anchor', link.path, message);
  }

  function checkRelated({ file }: Document, mention: Mention): Dead[] {
    const entry = mention.text;
    if (entry.startsWith('!') || exists(entry) || relatedFiles([entry], snapshot.files.keys()).length > 0) return [];
    return dead(
      file,
      mention,
      'dead-path',
      entry,
      `${entry} ${isPattern(entry) ? 'matches no file' : 'does not exist'}`,
    );
  }

  function checkCitation({ file }: Document, mention: Mention): Dead[] {
    const candidates = citedPaths(file, mention.text);
    const path = candidates[0] as string;
    // Only a path that starts in one of the project's own folders is taken to be the project's.
    const isOurs = folderOf(path) !== '' && folders.has(path.split('/')[0] as string) && !leavesProject(path);
    const isAnEnding =
      extensionOf(path) !== '' && byName.get(nameOf(path))?.some((other) => other.endsWith(`/${path}`));
    if (!isOurs || isAnEnding || /\.\.\.|NNN|[*$]/.test(path) || candidates.some(exists)) return [];
    const doubtful = !folders.has(folderOf(path)) && byName.get(nameOf(path))?.length !== 1;
    return dead(file, mention, 'dead-path', path, `${path} does not exist`).map((each) => ({ ...each, doubtful }));
  }

  const found = mentions.flatMap(({ document, mention }) => {
    if (mention.form === 'link') return checkLink(document, mention);
    if (mention.form === 'related_code') return checkRelated(document, mention);
    return mention.form === 'code' && !document.examplePaths ? checkCitation(document, mention) : [];
  });
  const pathsOf = (list: readonly Dead[]): string[] => list.map(({ path }) => path);
  const ignored = ignoredAmong(project, pathsOf(found));
  const missing = found.filter(({ path }) => !ignored.has(path));
  const doubtful = missing.filter((each) => each.doubtful);
  const deleted = deletedAmong(project, pathsOf(doubtful));
  const examples = doubtful.filter(({ path }) => !deleted.has(path));
  const places = examples.map(({ path, finding }) => `${path} (${fileLine(finding)})`);
  const findings = missing.filter((each) => !examples.includes(each)).map(({ finding }) => finding);
  return {
    findings: [...findings, ...problems.map(unreadPage)],
    notes:
      places.length > 0 ? [...notes, `taken for examples, since the project never had them: ${sample(places)}`] : notes,
  };
}
