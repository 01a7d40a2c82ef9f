import { groupBy } from '../../../base/collections.ts';
import { sample } from '../../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../../base/paths.ts';
import type { Change } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import { decode, readEach, type Snapshot } from '../../../repo/snapshot.ts';

export interface FileDiff {
  readonly file: string;
  /** In unified format, with its `---` and `+++` lines. */
  readonly patch: string;
}

interface Diff {
  readonly files: readonly FileDiff[];
  /** What was left out, and why. */
  readonly notes: readonly string[];
}

const MAX_FILE_BYTES = 1_000_000;

const SECRET_FILE =
  /(^|\/)(\.env(?!.*\.(example|sample|template)$)(\.[^/]*)?|\.npmrc|\.netrc|id_(rsa|ecdsa|ed25519))$|\.(pem|key|p12|pfx)$/;

const LEFT_OUT: readonly (readonly [why: string, name: RegExp])[] = [
  ['may hold secrets', SECRET_FILE],
  [
    'generated',
    /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$|\.(lockb?|map|min\.[cm]?js|min\.css)$|^\.troth\//,
  ],
];

export function mayHoldSecrets(path: string): boolean {
  return SECRET_FILE.test(path);
}

/** The changed paths that are the project's own, not troth's records of it. */
export function changedCode(change: Change): string[] {
  return [...change.paths].filter((path) => !isWithin(path, KNOWLEDGE_BASE));
}

/** For each file that was moved and not edited, where it came from. */
function exactMoves({ base, head, added, deleted }: Change): Map<string, string> {
  const sources = groupBy(deleted, (path) => base.files.get(path));
  return new Map(
    added.flatMap((path) => {
      const source = head.files.has(path) ? sources.get(head.files.get(path))?.shift() : undefined;
      return source === undefined ? [] : [[path, source] as const];
    }),
  );
}

/** The unified diff of some of a change's paths, untracked files included. */
export async function diffOf(project: Project, change: Change, paths: readonly string[]): Promise<Diff> {
  if (paths.length === 0) return { files: [], notes: [] };
  const { formatHunks } = await project.schemas.patch();
  const moves = exactMoves(change);
  const movedAway = new Set(paths.map((path) => moves.get(path)));
  const omitted = new Map<string, string>();
  for (const path of paths) {
    const isFile = change.base.files.has(path) || change.head.files.has(path);
    const why = isFile ? LEFT_OUT.find(([, name]) => name.test(path))?.[0] : 'a link or submodule';
    if (why) omitted.set(path, why);
  }
  const shown = paths.filter((path) => !omitted.has(path) && !movedAway.has(path));
  const textsIn = (side: Snapshot): Map<string, string> => {
    const edited = shown.filter((path) => side.files.has(path) && !moves.has(path));
    const texts = new Map<string, string>();
    for (const [file, bytes] of readEach(side, edited, MAX_FILE_BYTES)) {
      if (bytes) texts.set(file, decode(bytes));
      else omitted.set(file, 'over 1 MB');
    }
    return texts;
  };
  const [old, current] = [textsIn(change.base), textsIn(change.head)];
  const files: FileDiff[] = [];
  for (const file of shown.filter((path) => !omitted.has(path))) {
    const [before, after] = [old.get(file), current.get(file)];
    const sides = [before ?? '', after ?? ''] as const;
    if (moves.has(file)) files.push({ file, patch: `--- a/${moves.get(file)}\n+++ b/${file}\n(moved, with no edit)` });
    else if (sides.some((text) => text.includes('\0'))) omitted.set(file, 'not text');
    else {
      const from = before === undefined ? '/dev/null' : `a/${file}`;
      const to = after === undefined ? '/dev/null' : `b/${file}`;
      files.push({ file, patch: `--- ${from}\n+++ ${to}\n${formatHunks(...sides)}` });
    }
  }
  const notes = [...groupBy(omitted.keys(), (path) => omitted.get(path))].map(
    ([why, left]) => `left out of the diff, so not judged (${why}): ${sample(left)}`,
  );
  return { files, notes };
}
