import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeProjectFile } from '../../../repo/atomic-write.ts';
import { requireUnchanged } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import { readForEdit, type Snapshot } from '../../../repo/snapshot.ts';
import type { Pool } from '../../../workers/pool.ts';
import { REFERENCE_FOLDER } from '../documents.ts';
import { draftAnswers, openQuestion, type Page } from './answers.ts';
import { BLOCKS } from './blocks.ts';
import { REFERENCE_DOCUMENTS, type ReferenceDocument } from './catalogue.ts';
import { markPart } from './derived-parts.ts';
import { type Facts, gatherFacts } from './facts.ts';

interface InitRequest {
  readonly pool?: Pool | undefined;
  readonly dryRun?: boolean;
}

interface ReferenceInit {
  /** The documents in which a worker's draft now stands. */
  readonly drafted: readonly string[];
  /** How many questions got no answer. */
  readonly unjudged: number;
  readonly notes: readonly string[];
  readonly created: readonly string[];
  readonly kept: readonly string[];
  /** The documents for which the project shows no facts. */
  readonly not_applicable: readonly string[];
}

function draft({ title, derived, asked }: ReferenceDocument, facts: Facts): string | undefined {
  const parts = Object.entries(derived).flatMap(([heading, name]) => {
    const body = BLOCKS[name](facts);
    return body ? [`## ${heading}\n\n${markPart(name, body)}`] : [];
  });
  const questions = Object.entries(asked).map(([heading, question]) => `## ${heading}\n\n${openQuestion(question)}`);
  return parts.length > 0 ? `${[`# ${title}`, ...questions, ...parts].join('\n\n')}\n` : undefined;
}

/**
 * Writes the reference documents that apply and are not there yet. A worker answers the questions in them, and those
 * that still stand untouched in a document that is there.
 */
export async function initReference(
  project: Project,
  snapshot: Snapshot,
  { pool, dryRun }: InitRequest = {},
): Promise<ReferenceInit> {
  const facts = await gatherFacts(project, snapshot);
  const pages: Page[] = [];
  const not_applicable: string[] = [];
  for (const [name, document] of Object.entries(REFERENCE_DOCUMENTS)) {
    const file = `${REFERENCE_FOLDER}/${name}.md`;
    const isNew = !existsSync(join(project.root, file));
    const text = isNew ? draft(document, facts) : pool && snapshot.files.has(file) ? readForEdit(snapshot, file) : '';
    if (text === undefined) not_applicable.push(name);
    else pages.push({ file, document, text, isNew });
  }
  const { texts, notes, unjudged } = pool
    ? await draftAnswers(project, snapshot, facts, pages, pool)
    : { texts: new Map<string, string>(), notes: [], unjudged: 0 };
  const result = { created: [] as string[], drafted: [] as string[], kept: [] as string[] };
  for (const { file, text, isNew } of pages) {
    const drafted = dryRun ? undefined : texts.get(file);
    // A person may have made the file while the worker wrote.
    if (isNew ? existsSync(join(project.root, file)) : !drafted) {
      result.kept.push(file);
      continue;
    }
    if (!isNew) await requireUnchanged(project, snapshot, file);
    if (!dryRun) writeProjectFile(project.root, file, drafted ?? text);
    if (isNew) result.created.push(file);
    if (drafted) result.drafted.push(file);
  }
  return { ...result, not_applicable, notes, unjudged };
}
