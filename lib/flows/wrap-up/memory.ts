import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/digest.ts';
import type { Finding } from '../../base/finding.ts';
import { redacted } from '../../base/output/redaction.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { parseJson } from '../../base/text.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import type { Change } from '../../repo/change.ts';
import { type Project, requireRepository } from '../../repo/project.ts';

// What this clone remembers for wrap-up to learn from. It lies under the git directory, and no verdict rests on it.

export interface Lesson {
  /** The node's id, which is the same in every clone. */
  readonly id: string;
  readonly kind: 'refuted' | 'redefined' | 'blocked';
  readonly title: string;
  readonly summary: string;
  readonly files: readonly string[];
}

export interface Block {
  /** The behavior, test or decision that stood in the way. */
  readonly subject: string;
  readonly title: string;
  readonly message: string;
  /** The same for two tries to commit the very same change. */
  readonly attempt: string;
  readonly files: readonly string[];
}

interface Lists {
  blocks: Block;
  /** With the branch that it waits on for an answer, if it does. */
  offers: Lesson & { readonly waitsOn?: string | undefined };
}

const MAX_KEPT = 500;
const MAX_PER_ATTEMPT = 10;
const MAX_FILES = 50;

function fileOf(project: Project, name: keyof Lists): string {
  const { commonDir, prefix } = requireRepository(project);
  return join(commonDir, 'troth', 'wrap-up', `${name}-${digest(prefix).slice(0, 12)}.json`);
}

/** A damaged file is an empty one. */
export function recall<Name extends keyof Lists>(project: Project, name: Name): Lists[Name][] {
  try {
    const list = parseJson(readFileSync(fileOf(project, name), 'utf8')) as Lists[Name][];
    return list.filter(({ title, files }) => typeof title === 'string' && Array.isArray(files));
  } catch {
    return [];
  }
}

export function keep<Name extends keyof Lists>(project: Project, name: Name, list: readonly Lists[Name][]): void {
  try {
    writeAtomically(fileOf(project, name), JSON.stringify(list.slice(-MAX_KEPT)));
  } catch {
    // A git directory that cannot be written costs a lesson, and must not change what a hook says.
  }
}

/** Notes the tests and the rules that refused a commit. The other gates tell of a slip, and not of the code. */
export async function noteBlocks(project: Project, change: Change, findings: readonly Finding[]): Promise<void> {
  const code = [...change.paths].filter((path) => !isWithin(path, KNOWLEDGE_BASE));
  const attempt = digest(code.map((path) => `${path} ${change.head.files.get(path)}`).join('\n'));
  const blocks = findings.flatMap(({ gate, unverified, behavior, test, decision, title, message }): Block[] => {
    const subject = behavior ?? test ?? decision;
    if (!subject || unverified || !['behaviors', 'intent', 'rules'].includes(gate)) return [];
    return [
      {
        subject,
        title: title ?? subject,
        message: message.split('\n')[0] as string,
        attempt,
        files: code.slice(0, MAX_FILES),
      },
    ];
  });
  // An edit that fails many tests at once is a broken build.
  if (blocks.length === 0 || blocks.length > MAX_PER_ATTEMPT) return;
  keep(project, 'blocks', [...recall(project, 'blocks'), ...(await redacted(project.schemas, blocks))]);
}
