import type { NewSpec } from '../../../../schemas/spec-writer.ts';
import { compareText, groupBy } from '../../../base/collections.ts';
import { markdownText } from '../../../base/output/markdown.ts';
import { count, oneLine } from '../../../base/output/words.ts';
import { cleanPath } from '../../../base/paths.ts';
import type { CodeGraph } from '../../../graph/code-graph.ts';
import type { Principle } from '../../../records/principles.ts';
import type { Project } from '../../../repo/project.ts';
import { readTexts, type Snapshot } from '../../../repo/snapshot.ts';
import type { Pool } from '../../../workers/pool.ts';
import { quoted } from '../../../workers/prompt.ts';
import { principleLines } from '../principles.ts';
import { type Area, areaOf } from './areas.ts';

/** A spec before it has ids. */
export interface Proposal
  extends Pick<NewSpec, 'title' | 'category' | 'certainty' | 'related_code' | 'what' | 'proposed_decisions'> {
  readonly source: 'code' | 'worker';
  readonly behaviors: readonly { readonly title: string; readonly entry: string | undefined }[];
}

export interface Discovery {
  readonly proposals: readonly Proposal[];
  readonly notes: readonly string[];
  readonly unjudged: number;
}

/** What the project has on record already. */
interface Background {
  readonly titles: readonly string[];
  readonly principles: readonly Principle[];
}

const MAX_PROMPT_CHARACTERS = 60_000;
const MAX_FILE_CHARACTERS = 12_000;

/** As many of an area's files as fit in one prompt, the most imported first. */
function excerpts(snapshot: Snapshot, graph: CodeGraph, files: readonly string[]): Map<string, string> {
  const weight = (path: string): number => graph.dependents.get(path)?.length ?? 0;
  const chosen = new Map<string, string>();
  let room = MAX_PROMPT_CHARACTERS;
  const ranked = files.toSorted((a, b) => weight(b) - weight(a) || compareText(a, b));
  for (const [file, text] of readTexts(snapshot, ranked)) {
    const excerpt = text.slice(0, MAX_FILE_CHARACTERS);
    room -= excerpt.length;
    if (room < 0) break;
    chosen.set(file, excerpt);
  }
  return chosen;
}

function promptFor({ covers }: Area, code: ReadonlyMap<string, string>, { titles, principles }: Background): string {
  const task = `Propose specs for the code below, in this area: ${covers}.
A spec is one feature. Each of its behaviors is one sentence that a user could observe and a test could pin. Describe only what the code shows, and give each spec the paths that it rests on. Certainty is how sure you are, from 0 to 100, that the behavior is meant rather than accidental.
An intentional decision is a choice that a reader could take for a mistake, but that the code or its comments show to be on purpose. Give each as one sentence with its reason, or give none. A person will confirm them.`;
  const rules =
    principles.length > 0
      ? [
          'Draft against the principles below. Where the code breaks one, propose that neither as a behavior nor as a decision, and say so in "what".',
          quoted("The project's principles", principleLines(principles).join('\n')),
        ]
      : [];
  const known = titles.length > 0 ? [quoted('Specs that exist; do not repeat them', titles.join('\n'))] : [];
  return [task, ...rules, ...known, ...[...code].map(([file, text]) => quoted(file, text))].join('\n\n');
}

/** Asks a worker for specs, once for each discovery area that has code. */
export async function discoverSpecs(
  project: Project,
  snapshot: Snapshot,
  graph: CodeGraph,
  sources: readonly string[],
  background: Background,
  pool: Pool,
): Promise<Discovery> {
  const areas = [...groupBy(sources, areaOf)].map(([area, files]) => ({
    area,
    files,
    code: excerpts(snapshot, graph, files),
  }));
  const questions = areas.map(({ area, code }) => ({
    label: `specs in ${area.category}`,
    prompt: promptFor(area, code, background),
  }));
  const answers = await pool.ask(questions, (await project.schemas.drafts()).specDrafts);
  const proposals: Proposal[] = [];
  const notes: string[] = [];
  for (const [index, { area, files, code }] of areas.entries()) {
    const answer = answers[index];
    const { category } = area;
    if (!answer?.ok) {
      notes.push(`${category}: not judged, since ${answer?.reason}`);
      continue;
    }
    if (code.size < files.length)
      notes.push(`${category}: ${count(files.length - code.size, 'file')} did not fit; scan again to go on`);
    for (const { title, what, certainty, ...draft } of answer.value.specs) {
      const related_code = [...new Set(draft.related_code.map(cleanPath))].filter((path) => code.has(path));
      const behaviors = draft.behaviors.map((behavior) => ({ title: behavior, entry: related_code[0] }));
      if (related_code.length === 0) notes.push(`"${title}" was dropped: it cites no file that the worker was shown`);
      else
        proposals.push({
          source: 'worker',
          title,
          category,
          certainty,
          related_code,
          what: markdownText(what),
          behaviors,
          proposed_decisions: [...new Set((draft.intentional_decisions ?? []).map(oneLine))],
        });
    }
  }
  return { proposals, notes, unjudged: answers.filter((answer) => !answer.ok).length };
}
