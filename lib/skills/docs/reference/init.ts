import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeProjectFile } from '../../../repo/atomic-write.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { REFERENCE_FOLDER } from '../documents.ts';
import { BLOCKS } from './blocks.ts';
import { REFERENCE_DOCUMENTS, type ReferenceDocument } from './catalogue.ts';
import { markPart } from './derived-parts.ts';
import { type Facts, gatherFacts } from './facts.ts';

interface ReferenceInit {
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
  const questions = Object.entries(asked).map(([heading, question]) => `## ${heading}\n\n> TODO(person): ${question}`);
  return parts.length > 0 ? `${[`# ${title}`, ...questions, ...parts].join('\n\n')}\n` : undefined;
}

/** Writes the reference documents that apply and are not there yet. */
export async function initReference(project: Project, snapshot: Snapshot): Promise<ReferenceInit> {
  const facts = await gatherFacts(project, snapshot);
  const result = { created: [] as string[], kept: [] as string[], not_applicable: [] as string[] };
  for (const [name, document] of Object.entries(REFERENCE_DOCUMENTS)) {
    const file = `${REFERENCE_FOLDER}/${name}.md`;
    const text = draft(document, facts);
    if (existsSync(join(project.root, file))) result.kept.push(file);
    else if (text === undefined) result.not_applicable.push(name);
    else if (writeProjectFile(project.root, file, text)) result.created.push(file);
  }
  return result;
}
