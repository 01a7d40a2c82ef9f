import type { StoredFinding } from '../../../../schemas/security-ledger.ts';
import { TrothError } from '../../../base/errors.ts';
import { lineEndOf } from '../../../base/output/words.ts';
import { decodeForEdit } from '../../../base/text.ts';
import { openSources } from '../../../findings/line-anchor.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Pool } from '../../../workers/pool.ts';
import { quoted } from '../../../workers/prompt.ts';
import { readBackground } from './background.ts';
import { openMaterial, windowAround } from './material.ts';
import { fixPrompt } from './prompts.ts';

const SHOWN_SIZE = 40_000;

export interface Patch {
  readonly file: string;
  readonly explanation: string;
  /** The hunks to show, with no secret that troth knows. */
  readonly diff: string;
  readonly content: string;
}

export type Proposal = { readonly ok: true; readonly patch: Patch } | { readonly ok: false; readonly reason: string };

interface Edit {
  readonly file: string;
  readonly find: string;
  readonly replace: string;
}

/** The edited text, in the file's own line endings, or why the edits cannot be trusted. */
function applyEdits(file: string, original: string, edits: readonly Edit[]): { content: string } | { reason: string } {
  const ending = lineEndOf(original);
  let content = original;
  for (const edit of edits) {
    if (edit.file !== file) return { reason: `it edits ${edit.file}, and may edit only ${file}` };
    if (`${edit.find}${edit.replace}`.includes('[redacted]'))
      return { reason: 'it edits a secret, which it cannot see' };
    const [find = '', replace = ''] = [edit.find, edit.replace].map((text) => text.replace(/\r?\n/g, ending));
    const pieces = find === '' ? [] : content.split(find);
    if (pieces.length !== 2) return { reason: `the text that it replaces is not in ${file} exactly once` };
    content = pieces.join(replace);
  }
  return { content };
}

/** Has a worker propose a patch to the flagged file. Nothing is written. */
export async function proposeFix(
  project: Project,
  snapshot: Snapshot,
  pool: Pool,
  finding: StoredFinding,
): Promise<Proposal> {
  const { id, file, line = 1 } = finding;
  if (finding.rule?.startsWith('secret/'))
    throw new TrothError(`${id} is a secret, which no patch makes safe again`, finding.recommendation);
  const material = await openMaterial(project, openSources(snapshot));
  const bytes = material.isReviewable(file) ? snapshot.read([file])[0] : undefined;
  if (!bytes) throw new TrothError(`${id} is not in source code that troth sends to a worker`, 'Mend it by hand.');
  const original = decodeForEdit(file, bytes);
  const lines = material.lines(file);
  const code = quoted(file, lines.slice(...windowAround(lines, line, SHOWN_SIZE)).join('\n'));
  const intent = (await readBackground(project, snapshot, material)).intent([file]);
  const prompt = fixPrompt(finding, intent, `${code}\n\n${quoted('The flagged line', lines[line - 1] ?? '')}`);
  const [answer] = await pool.ask(
    [{ label: `fix ${id}`, prompt }],
    (await project.schemas['security-answers']()).fixAnswer,
  );
  if (!answer?.ok) return { ok: false, reason: answer?.reason ?? '' };

  const explanation = material.redact(answer.value.explanation);
  const edited = applyEdits(file, original, answer.value.edits);
  if ('reason' in edited) return { ok: false, reason: `the worker's patch was refused: ${edited.reason}` };
  if (edited.content === original) return { ok: false, reason: `the worker proposes no change: ${explanation}` };
  const { formatHunks } = await project.schemas.patch();
  const diff = formatHunks(material.redact(original), material.redact(edited.content));
  return { ok: true, patch: { file, explanation, diff, content: edited.content } };
}
