import type { MarkdownRecord } from '../../../schemas/markdown.ts';
import type { FileProblem } from '../../base/finding.ts';
import { count, sample } from '../../base/output/words.ts';
import { isMarkdown, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { collectRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';

export type Document = MarkdownRecord & { readonly file: string };

export interface Documents {
  readonly documents: readonly Document[];
  readonly problems: readonly FileProblem[];
  /** What is in another markup. */
  readonly notes: readonly string[];
}

export const REFERENCE_FOLDER = `${KNOWLEDGE_BASE}/reference`;

export const isRst = (path: string): boolean => /\.rst$/i.test(path);

const OTHER_MARKUP = /\.(rst|adoc|asciidoc)$/i;
const NOT_OURS =
  /(^|\/)(node_modules|vendor|third_party|fixtures?|__fixtures__|__mocks__|testdata|\.troth|\.changeset|\.knowledge)\//;
/** These tell of a past moment, so code that has moved on does not outdate them. */
const HISTORY =
  /(^|\/)(change(log|s)|history|release[-_]?notes|news|migration|upgrading|whats-?new)[^/]*$|(^|\/)(adrs?|decisions|blog|releases|change(log|s)|release[-_]?notes|whats-?new)\//i;

/** Prose that describes the project as it is. In the knowledge base that is the index and `reference/`; the rest are records. */
function isDocumentation(path: string): boolean {
  if (NOT_OURS.test(path) || HISTORY.test(path)) return false;
  return (
    !path.startsWith(`${KNOWLEDGE_BASE}/`) ||
    path.startsWith(`${REFERENCE_FOLDER}/`) ||
    path === `${KNOWLEDGE_BASE}/README.md`
  );
}

export const loadDocuments = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Documents> => {
  const prose = [...snapshot.files.keys()]
    .filter((path) => (isMarkdown(path) || OTHER_MARKUP.test(path)) && isDocumentation(path))
    .sort();
  const markdown = await collectRecords(project, snapshot, 'markdown', prose.filter(isMarkdown));
  const rst = await collectRecords(project, snapshot, 'rst', prose.filter(isRst));
  const unread = prose.filter((path) => !isMarkdown(path) && !isRst(path));
  const leftOut = `only Markdown and reStructuredText are read, which leaves out ${count(unread.length, 'document')}: ${sample(unread, 3)}`;
  return {
    documents: [...markdown.records, ...rst.records],
    problems: [...markdown.problems, ...rst.problems],
    notes: unread.length > 0 ? [leftOut] : [],
  };
});
