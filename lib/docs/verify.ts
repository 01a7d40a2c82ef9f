import type { Mention } from '../../schemas/markdown.ts';
import { groupBy } from '../collections.ts';
import type { Finding, Judgment } from '../gates/finding.ts';
import { askGit, gitList } from '../git/git.ts';
import { didYouMean } from '../output/closest.ts';
import { sample } from '../output/words.ts';
import { extensionOf, folderOf, foldersAbove, leavesProject, nameOf } from '../paths.ts';
import type { Project } from '../project.ts';
import { collectRecords } from '../store/derive.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { citedPaths, followLink } from './doc-graph.ts';
import { type Document, isMarkdown, loadDocuments } from './documents.ts';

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

/** A path that git ignores is build output or a local file, which a clone is not expected to hold. */
function ignoredAmong({ repository }: Project, paths: readonly string[]): Set<string> {
  if (!repository || paths.length === 0) return new Set();
  const input = paths.flatMap((path) => [`./${path}\0`, `./${path}/\0`]).join('');
  const ignored = askGit(repository, ['check-ignore', '-z', '--stdin', '--no-index'], {
    input,
    env: { GIT_LITERAL_PATHSPECS: undefined },
  });
  return new Set(ignored?.split('\0').map((path) => path.replace(/^\.\/|\/$/g, '')));
}

/** Those of some files and folders that the history shows were once there. */
function deletedAmong({ repository }: Project, paths: readonly string[]): Set<string> {
  if (!repository || paths.length === 0) return new Set();
  const args = [
    'log',
    '--all',
    '--stdin',
    '-z',
    '--format=',
    '--name-only',
    '--relative',
    '--no-renames',
    '--diff-filter=D',
  ];
  return new Set(
    gitList(repository, args, { input: ['--', ...paths, ''].join('\n') }).flatMap((path) => [
      path,
      ...foldersAbove(path),
    ]),
  );
}

/** Finds links that lead nowhere, and cited paths that the project does not have. */
export async function verifyDocs(project: Project, snapshot: Snapshot): Promise<Judgment> {
  const { documents, notes } = await loadDocuments(project, snapshot);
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
    if (
      !anchor ||
      !known ||
      /^(L\d+|top$|readme$)/.test(anchor) ||
      known.includes(anchor) ||
      known.includes(anchor.toLowerCase())
    )
      return [];
    return dead(
      file,
      mention,
      'dead-anchor',
      link.path,
      `${link.path} has no heading #${anchor}${didYouMean(anchor, known)}`,
    );
  }

  function checkCitation({ file }: Document, mention: Mention): Dead[] {
    const candidates = mention.form === 'related_code' ? [mention.text] : citedPaths(file, mention.text);
    const path = candidates[0] as string;
    // Only a path that starts in one of the project's own folders is taken to be the project's.
    const isOurs =
      mention.form === 'related_code' || (folderOf(path) !== '' && folders.has(path.split('/')[0] as string));
    const isAnEnding =
      extensionOf(path) !== '' && byName.get(nameOf(path))?.some((other) => other.endsWith(`/${path}`));
    if (!isOurs || isAnEnding || /\.\.\.|NNN|[*$]/.test(path) || candidates.some(exists)) return [];
    const doubtful = mention.form === 'code' && !folders.has(folderOf(path)) && byName.get(nameOf(path))?.length !== 1;
    return dead(file, mention, 'dead-path', path, `${path} does not exist`).map((each) => ({ ...each, doubtful }));
  }

  const found = mentions.flatMap(({ document, mention }) => {
    if (mention.form === 'link') return checkLink(document, mention);
    return mention.form === 'text' || (mention.form === 'code' && document.examplePaths)
      ? []
      : checkCitation(document, mention);
  });
  const ignored = ignoredAmong(
    project,
    found.map(({ path }) => path),
  );
  const missing = found.filter(({ path }) => !ignored.has(path));
  const deleted = deletedAmong(
    project,
    missing.flatMap(({ path, doubtful }) => (doubtful ? [path] : [])),
  );
  const examples = missing.filter(({ path, doubtful }) => doubtful && !deleted.has(path));
  const places = examples.map(({ path, finding }) => `${path} (${finding.file}:${finding.line})`);
  return {
    findings: missing.filter((each) => !examples.includes(each)).map(({ finding }) => finding),
    notes:
      places.length > 0 ? [...notes, `taken for examples, since the project never had them: ${sample(places)}`] : notes,
  };
}
