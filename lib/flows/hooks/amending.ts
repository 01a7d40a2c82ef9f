import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';

// Git tells no hook of an amend. It exports the old author date, but so does `commit -C HEAD`, and two commits within one
// second share theirs. Only the command line of the git that runs the hook says it for certain.

interface Process {
  readonly parent: number;
  readonly words: readonly string[];
}

const VALUE_OPTIONS = `--message --file --author --date --reuse-message --reedit-message --fixup --squash --trailer
  --template --cleanup --pathspec-from-file`.split(/\s+/);
/** Hook managers put a few processes between git and troth. */
const MAX_ANCESTORS = 16;
const FRESH_MS = 3000;
const PS_SECONDS = 5;

function fromProc(id: number): Process {
  const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1];
  return { parent: Number(parent), words: readFileSync(`/proc/${id}/cmdline`, 'utf8').split('\0') };
}

async function fromPs({ runProgram, root, env }: Project, id: number): Promise<Process> {
  const args = ['-ww', '-o', 'ppid=', '-o', 'args=', '-p', String(id)];
  const { stdout } = await runProgram({ command: 'ps', args, cwd: root, env, timeoutSeconds: PS_SECONDS });
  const [parent, ...words] = stdout.trim().split(/\s+/);
  // `ps` loses the quoting, so whatever follows the start of a message or another value may be part of it.
  const value = words.findIndex((word, at) => at > words.indexOf('commit') && startsValue(word));
  return { parent: Number(parent), words: value === -1 ? words : words.slice(0, value) };
}

const isValueOption = (word: string): boolean => word.length > 2 && VALUE_OPTIONS.some((name) => name.startsWith(word));
const startsValue = (word: string): boolean =>
  /^-[a-zA-Z]*[mFCct]/.test(word) || isValueOption(word.replace(/=.*/s, ''));

/** Whether git's command line asks for an amend, and does not merely hold the word in a message or a path. */
function asksToAmend(words: readonly string[]): boolean {
  let amends = false;
  for (let at = words.indexOf('commit') + 1; at > 0 && at < words.length && words[at] !== '--'; at++) {
    const word = words[at] as string;
    if (/^--(no-)?am(e|en|end)?$/.test(word)) amends = !word.startsWith('--no-');
    else if (/^-[^-mFCctSu]*[mFCct]$/.test(word) || isValueOption(word)) at++;
  }
  return amends;
}

/** Whether this process runs in a hook of `git commit --amend`. Where the system does not say, it does not. */
async function isAmending(project: Project): Promise<boolean> {
  const seconds = /^@(\d+)/.exec(project.env.GIT_AUTHOR_DATE ?? '')?.[1];
  if (!seconds) return false;
  const hasProc = existsSync('/proc/self/cmdline');
  // An ordinary commit is dated now, and must not pay for starting `ps`.
  if (!hasProc && performance.timeOrigin - Number(seconds) * 1000 < FRESH_MS) return false;
  try {
    for (let [id, left] = [process.ppid, MAX_ANCESTORS]; id > 1 && left > 0; left--) {
      const { parent, words } = hasProc ? fromProc(id) : await fromPs(project, id);
      if (basename(words[0] ?? '') === 'git') return asksToAmend(words);
      id = parent;
    }
  } catch {
    // The commit is then judged against HEAD, as any other is.
  }
  return false;
}

/** In a hook of an amend, all that the new commit changes. */
export async function amendOf(project: Project, staged: Change): Promise<Change | undefined> {
  return (await isAmending(project)) ? (await import('./amended-change.ts')).amendedChange(project, staged) : undefined;
}
