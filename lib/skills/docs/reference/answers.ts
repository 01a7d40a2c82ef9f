import { lineEndOf } from '../../../base/output/words.ts';
import { nameOf } from '../../../base/paths.ts';
import type { Project } from '../../../repo/project.ts';
import { decode, readEach, type Snapshot } from '../../../repo/snapshot.ts';
import type { Pool } from '../../../workers/pool.ts';
import { quoted } from '../../../workers/prompt.ts';
import type { ReferenceDocument } from './catalogue.ts';
import type { Facts } from './facts.ts';

export interface Page {
  readonly file: string;
  readonly document: ReferenceDocument;
  readonly text: string;
  readonly isNew: boolean;
}

interface Answers {
  /** The new text of each page that got an answer. */
  readonly texts: ReadonlyMap<string, string>;
  readonly notes: readonly string[];
  readonly unjudged: number;
}

const MAX_FILES = 10;
const MAX_CHARACTERS = 5000;
const MAX_BYTES = 500_000;
/** Files that hold values which are not for a worker's eyes. */
const PRIVATE = /^\.env|secret|credential|\.(tfvars|tfstate|pem|key)$/i;
const TO_CHECK = '> TODO(person): A model drafted this section. Check it against the code, and remove this line.';

export const openQuestion = (question: string): string => `> TODO(person): ${question}`;

/** The README, the files that the page itself cites, and then the code that is imported most. */
function materialFor(snapshot: Snapshot, { graph, files, sources }: Facts, { text }: Page): string[] {
  const importers = (path: string): number => graph.dependents.get(path)?.length ?? 0;
  const wanted = [
    ...files.filter((path) => /^readme(\.\w+)?$/i.test(path)),
    ...files.filter((path) => text.includes(`\`${path}\``)),
    ...[...sources.keys()].sort((a, b) => importers(b) - importers(a)),
  ];
  const chosen = [...new Set(wanted)].filter((path) => !PRIVATE.test(nameOf(path))).slice(0, MAX_FILES);
  return [...readEach(snapshot, chosen, MAX_BYTES)].flatMap(([path, bytes]) => {
    const content = bytes ? decode(bytes) : '';
    const heading = content.length > MAX_CHARACTERS ? `${path} (its start only)` : path;
    return content ? [quoted(heading, content.slice(0, MAX_CHARACTERS))] : [];
  });
}

/** A draft must not be able to open or close a derived part, or to swallow the one after it. */
function isSafe(body: string): boolean {
  const fences = body.match(/^ {0,3}(```|~~~)/gm) ?? [];
  return !body.includes('<!--') && fences.length % 2 === 0;
}

/** Has a worker answer the questions that stand open in some pages. Nothing is written. */
export async function draftAnswers(
  project: Project,
  snapshot: Snapshot,
  facts: Facts,
  pages: readonly Page[],
  pool: Pool,
): Promise<Answers> {
  const open = pages.flatMap((page) =>
    Object.entries(page.document.asked)
      .filter(([, question]) => page.text.split(/\r?\n/).includes(openQuestion(question)))
      .map(([heading, question]) => ({ page, heading, question, label: `${page.file}, ${heading}` })),
  );
  const questions = open.map(({ page, heading, question, label }) => {
    const task = `Draft the section "${heading}" of a project's reference document "${page.document.title}". ${question}
Give its body in Markdown, without its heading and without HTML comments. Say only what the material shows, and put each path and name in backticks. If the material does not say, give null.`;
    return {
      label,
      prompt: [task, quoted('The document so far', page.text), ...materialFor(snapshot, facts, page)].join('\n\n'),
    };
  });
  const answers = await pool.ask(questions, (await project.schemas.drafts()).referenceDraft);
  const [texts, notes] = [new Map<string, string>(), [] as string[]];
  for (const [index, answer] of answers.entries()) {
    const { page, question, label } = open[index] as (typeof open)[number];
    const body = answer.ok ? answer.value.body?.trim() : undefined;
    if (!answer.ok) notes.push(`${label}: not drafted, since ${answer.reason}`);
    else if (!body) notes.push(`${label}: the worker finds no answer in the code`);
    else if (!isSafe(body))
      notes.push(`${label}: the draft was dropped, since it has an HTML comment or an open fence`);
    else {
      const drafted = `${TO_CHECK}\n\n${body}`.replace(/\r?\n/g, lineEndOf(page.text));
      texts.set(
        page.file,
        (texts.get(page.file) ?? page.text).replace(openQuestion(question), () => drafted),
      );
    }
  }
  return { texts, notes, unjudged: answers.filter(({ ok }) => !ok).length };
}
