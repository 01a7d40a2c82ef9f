import { TrothError } from '../../base/errors.ts';
import { firstLines, lines, oneLine, paragraphs } from '../../base/output/words.ts';
import { signersFor } from '../../gates/approvals.ts';
import { editsOf, formatEdit } from '../../gates/edits.ts';
import { intentGate } from '../../gates/intent.ts';
import { looseningGate } from '../../gates/loosening.ts';
import { type Intent, newIntents } from '../../records/intents.ts';
import { sign, signatureFile, signatureIn, signedText, verifySignature } from '../../records/signatures.ts';
import { readSigners } from '../../records/signers.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { type Change, openChange } from '../../repo/change.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { refOf, TRUNKS } from '../../repo/git/trunk.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import { splitChange } from '../../runs/replay/sides.ts';
import { harnessEdits } from '../report/review.ts';

const MAX_HARNESS_LINES = 60;
const MAX_LINE_LENGTH = 200;

/** What a signer is asked about. */
export interface Request {
  readonly record: Intent;
  /** Its reason, and what it allows as troth reads that from the files. The diffs in a record are only its writer's word. */
  readonly text: string;
}

export interface Approving {
  readonly change: Change;
  readonly signers: readonly string[];
  readonly requests: readonly Request[];
}

/** The whole branch by default, so that no edit hides in an earlier commit. */
function openBranch(project: Project, base: string | undefined): Promise<Change> {
  const repository = requireRepository(project);
  return openChange(project, { base: base ?? TRUNKS.map(refOf).find((ref) => findCommit(repository, ref)) });
}

/** It runs no test, since the branch's code must not run beside the signer's key. */
export async function findRequests(
  project: Project,
  ids: readonly string[],
  base: string | undefined,
): Promise<Approving> {
  const change = await openBranch(project, base);
  const repository = requireRepository(project);
  const listed = await signersFor(project, change);
  // Signers that the trunk does not have yet already bind the commits after them.
  const last = commitSnapshot(repository, findCommit(repository, 'HEAD'));
  const signers = listed.length > 0 ? listed : (await readSigners(project, last)).lines;
  if (signers.length === 0)
    throw new TrothError(
      'no signers are listed, so a record needs no signature',
      `Commit "intent.signers" in ${SETTINGS_FILE} first.`,
    );

  const { records } = await newIntents(project, change);
  const unknown = ids.find((id) => !records.some((record) => record.id === id));
  if (unknown) throw new TrothError(`${unknown} is no record that this branch adds`, 'troth intent list');
  const wanted: Intent[] = [];
  for (const record of records)
    if (
      ids.length > 0
        ? ids.includes(record.id)
        : (await signatureIn(project, signers, change.head, record)).kind !== 'signed'
    )
      wanted.push(record);
  if (wanted.length === 0) return { change, signers, requests: [] };

  const { declarations } = await intentGate(project, change, { readOnly: true });
  const [{ loosened }, harness] = [
    await looseningGate(project, change),
    await harnessEdits(project, await splitChange(project, change)),
  ];
  const requests: Request[] = [];
  for (const record of wanted) {
    const own = declarations.filter(({ backers }) => backers.some(({ file }) => file === record.file));
    const steps = loosened.filter((step) => step.record?.file === record.file);
    const isOutdated =
      own.length + steps.length === 0 && declarations.some((each) => each.outdated?.record.file === record.file);
    if (record.stamps.length === 0 || isOutdated) {
      if (ids.length === 0) continue;
      const why = isOutdated ? 'was written for another version of its tests' : 'holds no evidence';
      throw new TrothError(`${record.id} ${why}, so a signature would approve nothing`, 'troth check --base REV');
    }
    const edits = await editsOf(
      project,
      change,
      own.map((each) => each.change),
    );
    const text = paragraphs(
      `${record.id}: ${oneLine(record.rationale)}`,
      ...edits.map((edit) => formatEdit(edit)),
      ...steps.map(({ message }) => `✗ loosened  ${message}`),
      edits.length + steps.length === 0 &&
        `No guarded text changed. Its verdicts came from running the tests, which was not done here: see ${record.file}`,
      ...harness.map(({ file, diff }) =>
        lines(
          `! the harness also changed  ${file}`,
          firstLines(diff, MAX_HARNESS_LINES, MAX_LINE_LENGTH).map((line) => `  ${line}`),
        ),
      ),
    );
    requests.push({ record, text });
  }
  return { change, signers, requests };
}

/** Signs the record as it was shown, and writes nothing unless the signature would count. */
export async function approve(
  project: Project,
  { change, signers }: Approving,
  record: Intent,
  key: string | undefined,
): Promise<{ id: string; signer: string; file: string }> {
  const text = signedText(change.head, record.file);
  const signature = await sign(project, text, key);
  const checked = await verifySignature(project, signers, text, signature);
  if (checked.kind !== 'signed')
    throw new TrothError(`${record.id} was not approved: ${checked.why}`, 'Give the key of a signer with --key.');
  writeProjectFile(project.root, signatureFile(record), signature);
  return { id: record.id, signer: checked.signer, file: signatureFile(record) };
}
