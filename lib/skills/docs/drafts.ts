import { lineEndOf } from '../../base/output/words.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Pool, Question } from '../../workers/pool.ts';
import { quoted } from '../../workers/prompt.ts';
import { describeSection } from './doc-graph.ts';
import { isRst } from './documents.ts';
import { describeCause, type StaleSection } from './stale.ts';

export interface Draft {
  readonly section: StaleSection;
  /** Replaces the section's lines below its heading. */
  readonly body: string;
}

export interface Drafts {
  readonly drafts: readonly Draft[];
  readonly notes: readonly string[];
  /** How many sections got no answer. */
  readonly unjudged: number;
}

const MAX_CODE_CHARACTERS = 40_000;

const textOf = (snapshot: Snapshot, { file, line, end_line }: StaleSection): string =>
  (readText(snapshot, file) ?? '')
    .split(/\r?\n/)
    .slice(line - 1, end_line)
    .join('\n');

function questionFor(snapshot: Snapshot, section: StaleSection): Question {
  const share = Math.floor(MAX_CODE_CHARACTERS / section.causes.length);
  const code = section.causes
    .filter((cause) => !cause.deleted)
    .map(({ file }) => {
      const text = readText(snapshot, file) ?? '';
      return quoted(`${file}, as it is now${text.length > share ? ' (its start only)' : ''}`, text.slice(0, share));
    });
  const task = `This section of a project's documentation cites code that has changed since it was written (${section.causes.map(describeCause).join('; ')}).
If the code has made a statement untrue, give the section's new body in ${isRst(section.file) ? 'reStructuredText' : 'Markdown'}, without its heading. Change only what is untrue, and keep the author's words elsewhere. If it all still holds, give null.`;
  return {
    label: describeSection(section),
    prompt: [task, quoted(`The section, in ${section.file}`, textOf(snapshot, section)), ...code].join('\n\n'),
  };
}

/** Has a worker redraft stale sections. Nothing is written. */
export async function draftSections(
  project: Project,
  snapshot: Snapshot,
  stale: readonly StaleSection[],
  pool: Pool,
): Promise<Drafts> {
  // A draft must not be able to drop the markers of a derived part, or the frontmatter.
  const sections = stale.filter(
    (section) => section.title !== '' && !textOf(snapshot, section).includes('<!-- troth:'),
  );
  const answers = await pool.ask(
    sections.map((section) => questionFor(snapshot, section)),
    (await project.schemas.drafts()).sectionDraft,
  );
  const drafts: Draft[] = [];
  const notes: string[] = [];
  for (const [index, answer] of answers.entries()) {
    const section = sections[index] as StaleSection;
    if (!answer.ok) notes.push(`${describeSection(section)}: not judged, since ${answer.reason}`);
    else if (answer.value.body?.trim()) drafts.push({ section, body: answer.value.body.trim() });
    else notes.push(`${describeSection(section)}: the worker finds that it still holds`);
  }
  return { drafts, notes, unjudged: answers.filter((answer) => !answer.ok).length };
}

/** A document with drafts in place of its sections' bodies. */
export function withDrafts(source: string, drafts: readonly Draft[]): string {
  const lines = source.split(/\r?\n/);
  for (const { section, body } of drafts.toSorted((a, b) => b.section.line - a.section.line)) {
    const rule = isRst(section.file) ? /^\uFEFF?([^\w\s])\1+\s*$/ : /^(=+|-+)\s*$/;
    const isOverlined = isRst(section.file) && rule.test(lines[section.line - 1] ?? '');
    const headingEnd = section.line + (isOverlined ? 2 : Number(rule.test(lines[section.line] ?? '')));
    const endsInBlank = lines[section.end_line - 1]?.trim() === '';
    lines.splice(headingEnd, section.end_line - headingEnd, '', ...body.split(/\r?\n/), ...(endsInBlank ? [''] : []));
  }
  return lines.join(lineEndOf(source));
}
