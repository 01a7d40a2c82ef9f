import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../../../base/digest.ts';
import { parseJson } from '../../../base/text.ts';
import { writeAtomically } from '../../../repo/atomic-write.ts';
import type { Repository } from '../../../repo/git/git.ts';
import { fieldsOf } from '../event.ts';

type Table = Readonly<Record<string, string>>;

/** How things stood when a turn began. It holds ids, and none of the user's text. */
export interface Start {
  readonly commit: string | undefined;
  /** The commit of each branch. */
  readonly refs: Table;
  /** The content id of each uncommitted path, or '' for one that was deleted. */
  readonly uncommitted: Table;
  /** The version of each test that already needed a record. */
  readonly tests: Table;
  /** A digest of each file that keeps the hooks on. */
  readonly hooks: Table;
}

export interface Turn {
  /** Absent where the agent did not announce the turn. All uncommitted work then counts. */
  readonly start?: Start | undefined;
  /** The verdict that the agent was told for each test. */
  readonly told: Table;
  /** The files among the records, by content id, as they were when the person was last asked. */
  readonly beforeAsking?: Table | undefined;
  /** Those that were written with the person's consent. */
  readonly agreed: Table;
  /** A digest of the findings, for each time that the agent was sent back. */
  readonly sentBack: readonly string[];
  /** False once the turn has ended. One that was interrupted, or sent back, goes on through the next prompt. */
  readonly isOpen: boolean;
}

export const NEW_TURN: Turn = { told: {}, agreed: {}, sentBack: [], isOpen: false };

const VERSION = 1;
const KEPT_SESSIONS = 50;

const fileOf = ({ gitDir, prefix }: Repository, session: string): string =>
  join(gitDir, 'troth', 'turns', `${digest(`${prefix}\0${session}`).slice(0, 24)}.json`);

/** A file that is damaged, or from another troth, is as good as none. */
export function readTurn(repository: Repository, session: string): Turn {
  const file = fileOf(repository, session);
  const stored = existsSync(file) ? fieldsOf(parseJson(readFileSync(file, 'utf8'))) : undefined;
  return stored?.version === VERSION ? { ...NEW_TURN, ...stored } : NEW_TURN;
}

export function saveTurn(repository: Repository, session: string, turn: Turn): void {
  const file = fileOf(repository, session);
  const isNew = !existsSync(file);
  writeAtomically(file, JSON.stringify({ ...turn, version: VERSION }));
  if (!isNew) return;
  const newestFirst = readdirSync(dirname(file))
    .map((name) => join(dirname(file), name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(KEPT_SESSIONS)) rmSync(path, { force: true });
}
