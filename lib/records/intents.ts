import type { Evidence, IntentRecord } from '../../schemas/intent.ts';
import { groupBy, sortedUnique } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import type { FileProblem } from '../base/finding.ts';
import { withLineFeeds } from '../base/line-ends.ts';
import { redacted } from '../base/output/redaction.ts';
import { isMarkdown, KNOWLEDGE_BASE, nameOf } from '../base/paths.ts';
import { writeProjectFile } from '../repo/atomic-write.ts';
import type { Change } from '../repo/change.ts';
import { collectRecords } from '../repo/derive.ts';
import { git } from '../repo/git/git.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { versionsOf } from '../repo/range.ts';
import { filesUnder, readTexts, type Snapshot } from '../repo/snapshot.ts';
import { idAllocator, slugify } from './ids.ts';
import { saysWhy } from './rationale.ts';

const INTENTS_FOLDER = `${KNOWLEDGE_BASE}/intents`;
export const INTENT_MARKER = `${INTENTS_FOLDER}/.intent-last-verified`;

export type Intent = IntentRecord & {
  readonly id: string;
  readonly file: string;
  /** Set on an OpenSpec delta that stands as a record. */
  readonly isDelta?: true;
};

interface Intents {
  readonly records: readonly Intent[];
  readonly problems: readonly FileProblem[];
}

const NAME = /^(INTENT-\d+).*$/i;

function isIntentFile(path: string): boolean {
  return path.startsWith(`${INTENTS_FOLDER}/`) && isMarkdown(path) && NAME.test(nameOf(path));
}

/** A placeholder such as the "…" of a suggested command is no rationale. A record with stamps is held to more. */
export function hasRationale({ rationale, stamps }: Intent): boolean {
  return stamps.length > 0 ? saysWhy(rationale) : /[\p{L}\p{N}]/u.test(rationale);
}

export async function readIntents(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[] = filesUnder(snapshot, INTENTS_FOLDER),
): Promise<Intents> {
  const { records, problems } = await collectRecords(project, snapshot, 'intent', paths.filter(isIntentFile));
  return {
    records: records.map((record) => ({
      ...record,
      id: nameOf(record.file).replace(NAME, '$1').toUpperCase(),
    })),
    problems,
  };
}

/** The records that a change adds. An old one that was renamed, copied or merged in is not among them. */
export async function newIntents(project: Project, change: Change): Promise<Intents> {
  const parents = [change.base, ...change.merging];
  const candidates = change.added.filter(
    (path) => isIntentFile(path) && !parents.some((parent) => parent.files.has(path)),
  );
  if (candidates.length === 0) return { records: [], problems: [] };
  const { records, problems } = await readIntents(project, change.head, candidates);
  const oldContents = new Set(
    parents.flatMap((parent) => filesUnder(parent, INTENTS_FOLDER).map((path) => parent.files.get(path))),
  );
  const vanished = (await readIntents(project, change.base, change.deleted)).records;
  const isOld = (record: Intent): boolean =>
    oldContents.has(change.head.files.get(record.file)) ||
    vanished.some((old) => old.id === record.id || old.rationale === record.rationale);
  return { records: records.filter((record) => !isOld(record)), problems };
}

/** The text of every version of every record in the history of a commit, deleted ones too. */
export function pastRecords(project: Project, commit: string): string[] {
  const flags = ['--format=', '--raw', '--no-abbrev', '--no-renames', '--no-show-signature', '--diff-filter=AM', '-m'];
  const log = git(requireRepository(project), ['log', ...flags, commit, '--', INTENTS_FOLDER]);
  const ids = new Set([...log.matchAll(/^:\d+ 100\d+ \w+ (\w+)/gm)].map(([, id]) => id as string));
  const versions = versionsOf(
    project,
    [...ids].map((id) => ({ commit, id, path: '' })),
  );
  return [...readTexts(versions, [...versions.files.keys()])].map(([, text]) => withLineFeeds(text));
}

/** Notes on the numbers that a change gives a second record. Nothing refers to a record by its number alone, so none blocks. */
export function sharedNumbers({ head, added }: Change): string[] {
  const numberOf = (path: string): string => nameOf(path).replace(NAME, '$1').toUpperCase();
  const numbers = new Set(added.filter(isIntentFile).map(numberOf));
  if (numbers.size === 0) return [];
  return [...groupBy(filesUnder(head, INTENTS_FOLDER).filter(isIntentFile), numberOf)]
    .filter(([number, files]) => numbers.has(number) && files.length > 1)
    .map(([number, files]) => `${number} is the number of ${files.map(nameOf).join(' and ')}; each still counts`);
}

export interface IntentDraft {
  readonly behaviors: string[];
  readonly tests?: string[];
  readonly settings?: string[];
  readonly rationale: string;
  readonly approver: string | undefined;
  readonly date: string;
  readonly evidence?: readonly Evidence[];
  readonly stamps?: readonly string[];
}

export async function writeIntent(project: Project, snapshot: Snapshot, draft: IntentDraft): Promise<Intent> {
  const id = idAllocator('INTENT', filesUnder(snapshot, INTENTS_FOLDER).map(nameOf))();
  const { evidence = [], tests = [], settings = [], stamps = [], ...rest } = draft;
  const record = { ...rest, tests, settings, stamps: sortedUnique(stamps), id };
  const content = (await project.schemas.intent()).formatIntent(record, await redacted(project.schemas, evidence));
  // Two branches may pick one number. With the content in the name, git never sees them as one file.
  const file = `${INTENTS_FOLDER}/${[id, slugify(draft.rationale, 40), digest(content).slice(0, 4)].filter(Boolean).join('-')}.md`;
  writeProjectFile(project.root, file, content);
  return { ...record, file };
}

/** The snapshot that a record speaks for: the commit that added it, or the head while it is uncommitted. */
export function snapshotAtRecord(project: Project, { base, head, tip }: Change, record: Intent): Snapshot {
  if (!tip) return head;
  const repository = requireRepository(project);
  const range = base.commit ? `${base.commit}..${tip}` : tip;
  const flags = [
    '--format=%H',
    '--no-patch',
    '--diff-filter=A',
    '--no-renames',
    '--no-show-signature',
    '--full-history',
    '-c',
  ];
  const adding = git(repository, ['log', ...flags, range, '--', record.file])
    .split('\n')
    .at(-1);
  return adding && adding !== head.commit ? commitSnapshot(repository, adding) : head;
}
