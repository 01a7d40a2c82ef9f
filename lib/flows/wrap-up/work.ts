import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { isGenerated } from '../../records/generated.ts';
import { isTrackingFile } from '../../records/tracking.ts';
import { gitList, type Repository } from '../../repo/git/git.ts';
import { LOG_FILES } from '../../skills/governance/findings/log.ts';
import { mayHoldSecrets } from '../../skills/governance/judgment/diff.ts';

const DERIVED_FOLDERS = ['reference', 'security', '.graph'];

/** What describes a commit, and so cannot be part of it. Specs, decisions and intent records go with the code they govern. */
function isArtifact(path: string): boolean {
  if (isGenerated(path)) return true;
  if (!isWithin(path, KNOWLEDGE_BASE)) return false;
  const isInDerivedFolder = DERIVED_FOLDERS.some((folder) => isWithin(path, `${KNOWLEDGE_BASE}/${folder}`));
  return isInDerivedFolder || isTrackingFile(path) || Object.values<string>(LOG_FILES).includes(path);
}

export interface Work {
  /** What the code commit takes. Empty when none is due. */
  readonly files: readonly string[];
  /** True when that is what the user has staged, which is then taken as it is. */
  readonly isStaged: boolean;
  /** Those of the files that wrap-up has to stage. */
  readonly toStage: readonly string[];
  /** Changes that neither commit takes. */
  readonly left: readonly string[];
  /** Those of them that are untracked, and so no part of the work. */
  readonly outside: readonly string[];
  /** Those of the untracked ones that consent would bring in. */
  readonly untracked: readonly string[];
}

interface Uncommitted {
  readonly path: string;
  readonly isStaged: boolean;
  readonly isUnstaged: boolean;
  readonly isUntracked: boolean;
}

/** As git sees it, since a snapshot knows nothing of modes or of where a submodule stands. */
function uncommitted(repository: Repository): Uncommitted[] {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
  // "<index><work tree> <path from the top>"
  return gitList(repository, ['status', ...options, '--', '.']).map((record) => ({
    path: record.slice(3 + repository.prefix.length),
    isStaged: !' ?'.includes(record.charAt(0)),
    isUnstaged: record[1] !== ' ',
    isUntracked: record[0] === '?',
  }));
}

/** The kinds of file that make up a knowledge base, by their path in it. */
const RECORDS = [
  /^(specs|intents|decisions|reference|security|doctrine|knowledge)\/.*\.(md|markdown|feature)$/i,
  /^(doctrine|knowledge)\/.*\.(ya?ml|jsonl?)$/,
  /^(settings\.json|principles\.md|README\.md|security\/(.*\/)?findings\.json)$/,
  /(^|\/)\.git(ignore|attributes|keep)$/,
];
const CREDENTIALS = /(^|[/._-])(credentials?|secrets?|service[-_]?account)(\.(json|ya?ml|toml|ini|txt|csv))?$/i;

/** Untracked things that nobody means to commit: secrets, installed packages and other repositories. */
function isStray({ path, isUntracked }: Uncommitted): boolean {
  return isUntracked && (mayHoldSecrets(path) || CREDENTIALS.test(path) || /(^|\/)node_modules(\/|$)|\/$/.test(path));
}

/** Committing these is what wrap-up is for, so a new one needs no consent. */
function isRecord(path: string): boolean {
  if (!isWithin(path, KNOWLEDGE_BASE)) return false;
  if (isGenerated(path) || isTrackingFile(path) || Object.values<string>(LOG_FILES).includes(path)) return true;
  return RECORDS.some((kind) => kind.test(path.slice(KNOWLEDGE_BASE.length + 1)));
}

const isCode = ({ path }: Uncommitted): boolean => !isWithin(path, KNOWLEDGE_BASE);
const pathsOf = (entries: readonly Uncommitted[]): string[] => entries.map(({ path }) => path).sort();

/** `agreed` are untracked files to take. In a run that resumes, records alone are answers to its block, and go with the artifacts. */
export function findWork(repository: Repository, isResuming: boolean, agreed: ReadonlySet<string> = new Set()): Work {
  const all = uncommitted(repository);
  const isAgreed = (entry: Uncommitted): boolean => entry.isUntracked && agreed.has(entry.path);
  const isHeldBack = (entry: Uncommitted): boolean =>
    isStray(entry) || (entry.isUntracked && !isRecord(entry.path) && !isAgreed(entry));
  const staged = all.filter(({ isStaged }) => isStaged);
  // A file that the user took out of the index with `git rm --cached` is meant to be untracked.
  const dropped = new Set(pathsOf(staged));
  const untracked = pathsOf(all.filter((entry) => isHeldBack(entry) && !isStray(entry) && !dropped.has(entry.path)));
  const outside = pathsOf(all.filter(isHeldBack));
  if (staged.some(isCode)) {
    const added = all.filter(isAgreed);
    const left = all.filter((entry) => isHeldBack(entry) || (entry.isUnstaged && isCode(entry) && !isAgreed(entry)));
    const files = pathsOf([...staged, ...added]);
    return { files, isStaged: true, toStage: pathsOf(added), left: pathsOf(left), outside, untracked };
  }
  const taken = all.filter((entry) => !isArtifact(entry.path) && !isHeldBack(entry));
  const files = !isResuming || taken.some(isCode) ? pathsOf(taken) : [];
  return { files, isStaged: false, toStage: files, left: outside, outside, untracked };
}
