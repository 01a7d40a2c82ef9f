import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ledger } from '../../../schemas/security-ledger.ts';
import { TrothError } from '../../base/errors.ts';
import { extensionOf, isWithin } from '../../base/paths.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { conflictLine, sideOf } from '../../repo/conflicts.ts';
import { requireParsed } from '../../repo/derive.ts';
import { askGit, git, type Repository } from '../../repo/git/git.ts';
import { lastCommitTouching } from '../../repo/git/history.ts';
import { findCommit } from '../../repo/git/repository.ts';
import type { Project } from '../../repo/project.ts';
import { decode, readTexts } from '../../repo/snapshot.ts';
import { TRACKING_FILE } from './last-scan.ts';
import { LEDGER_FILE, REPORTS_FOLDER } from './ledger.ts';
import { formatLedger, writeLedger } from './ledger-writer.ts';
import { type MergedLedger, mergeLedgers } from './merge.ts';

async function mergeTexts(project: Project, base: string, ours: string, theirs: string): Promise<MergedLedger> {
  const { parse } = await project.schemas['security-ledger']();
  const read = (text: string): Ledger => requireParsed(LEDGER_FILE, parse(text));
  // A base that is absent or spoiled only makes the merge keep more.
  const before = parse(base);
  return mergeLedgers(before.ok ? before.value : undefined, read(ours), read(theirs));
}

/** Git's merge driver: it is given three files, and leaves the result in ours. */
export async function mergeVersions(
  project: Project,
  base: string,
  ours: string,
  theirs: string,
): Promise<MergedLedger> {
  const text = (file: string): string => decode(readFileSync(file));
  const merged = await mergeTexts(project, text(base), text(ours), text(theirs));
  writeFileSync(ours, formatLedger(merged.ledger));
  return merged;
}

/** The three whole versions behind a marked ledger: in the index, or in the parents of the merge that committed it. */
function versionsInGit(
  repository: Repository,
  marked: string,
): [base: string, ours: string, theirs: string] | undefined {
  const at = (place: string): string | undefined => {
    const blob = askGit(repository, [
      'rev-parse',
      '--quiet',
      '--verify',
      `${place}:${repository.prefix}${LEDGER_FILE}`,
    ]);
    return blob && git(repository, ['cat-file', 'blob', blob]);
  };
  let places = [':1', ':2', ':3'];
  if (!at(':2')) {
    const merge = findCommit(repository, 'HEAD') && lastCommitTouching(repository, LEDGER_FILE);
    if (!merge || !at(`${merge}^2`) || at(merge)?.trim() !== marked.replaceAll('\r', '').trim()) return undefined;
    const parents = [`${merge}^1`, `${merge}^2`];
    places = [askGit(repository, ['merge-base', ...parents]) ?? merge, ...parents];
  }
  const [base = '', ours, theirs] = places.map(at);
  return ours && theirs ? [base, ours, theirs] : undefined;
}

/** Settles the conflicts that a merge without the driver has left, committed or not, and gives the files it wrote. */
export async function settleConflicts(
  project: Project,
): Promise<Pick<MergedLedger, 'renamed'> & { written: string[] }> {
  const { repository, root } = project;
  const snapshot = await project.workTree();
  const paths = [...snapshot.files.keys()].filter((path) => path === TRACKING_FILE || isWithin(path, REPORTS_FOLDER));
  const marked = new Map(
    [...readTexts(snapshot, paths)].filter(([path, text]) => conflictLine(text, extensionOf(path))),
  );
  if (marked.size === 0 && !existsSync(join(root, LEDGER_FILE)))
    throw new TrothError('there is no ledger', 'troth security scan');
  const text = marked.get(LEDGER_FILE);
  const merged =
    text === undefined
      ? undefined
      : await mergeTexts(
          project,
          ...((repository && versionsInGit(repository, text)) ?? ['', sideOf(text, 'ours'), sideOf(text, 'theirs')]),
        );
  if (merged) writeLedger(project, merged.ledger);
  for (const [path, content] of marked) if (path !== LEDGER_FILE) writeProjectFile(root, path, sideOf(content, 'ours'));
  return { renamed: merged?.renamed ?? [], written: [...marked.keys()].sort() };
}
