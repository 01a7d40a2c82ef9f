import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, memoize } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { folderOf, isWithin, joinPath, KNOWLEDGE_BASE, nameOf } from '../../base/paths.ts';
import { decodeForEdit, encodeOver, encodingOf } from '../../base/text.ts';
import { TROTH_FOLDER } from '../../base/vocabulary/hooks.ts';
import { DECISIONS_FOLDER, loadAdrs } from '../../records/adrs.ts';
import { idsPastBranches } from '../../records/branch-ids.ts';
import { isGenerated } from '../../records/generated.ts';
import { specIds } from '../../records/spec-files.ts';
import { loadAllSpecs } from '../../records/specs.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { askGit, type Repository } from '../../repo/git/git.ts';
import { blame, commitTime, isAncestor } from '../../repo/git/history.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { filesUnder, type Snapshot } from '../../repo/snapshot.ts';

// Two records with one id came from two branches. Git knows which branch wrote each line that mentions the id, and so
// which record the line means.

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Renumbering extends Place {
  readonly from: string;
  readonly to: string;
  /** The lines that change, the record's own among them. */
  readonly references: readonly Place[];
  /** Lines that are not committed and could mean either record. They stay as they are. */
  readonly unsure: readonly Place[];
}

export interface RenumberPlan {
  readonly renumbered: readonly Renumbering[];
  /** The new name of each file that is named for an id. */
  readonly renamed: ReadonlyMap<string, string>;
  write(): void;
}

/** Where an id is given out. `commit` wrote that line. */
interface Claim extends Place {
  readonly id: string;
  readonly commit: string | undefined;
}

interface Sources {
  readonly repository: Repository;
  lines(file: string): string[];
  commits(file: string): readonly (string | undefined)[];
}

/** As Latin-1 unless they are UTF-16, so that the bytes around an id are written back as they were. */
function linesOf(file: string, bytes: Buffer): string[] {
  return (encodingOf(bytes) === 'utf-8' ? bytes.toString('latin1') : decodeForEdit(file, bytes)).split('\n');
}

function bytesOf(lines: readonly string[], before: Buffer): Buffer {
  const text = lines.join('\n');
  return encodingOf(before) === 'utf-8' ? Buffer.from(text, 'latin1') : encodeOver(before, text);
}

const mentionOf = (id: string): RegExp => new RegExp(`(?<![A-Za-z0-9])${id}(?!\\d)`, 'gi');

/** Oldest first. Of two commits on one line of history the ancestor is older, whatever a rebase did to their dates. */
function byAge(repository: Repository, { commit: a }: Claim, { commit: b }: Claim): number {
  if (a === b) return 0;
  if (!a || !b) return a ? -1 : 1;
  if (isAncestor(repository, a, b)) return -1;
  return isAncestor(repository, b, a) ? 1 : commitTime(repository, a) - commitTime(repository, b);
}

/** A line means the record that it stands in, or else the newest one that its author could see. `claims` is oldest first. */
function meantBy({ repository, commits }: Sources, claims: readonly Claim[], { file, line }: Place): Claim | undefined {
  const inFile = claims.filter((claim) => claim.file === file);
  const own = inFile.length === 1 ? inFile[0] : inFile.find((claim) => claim.line === line);
  if (own) return own;
  const commit = commits(file)[line - 1];
  if (!commit) return claims.find((claim) => !claim.commit);
  return claims.findLast((claim) => claim.commit && isAncestor(repository, claim.commit, commit)) ?? claims[0];
}

function findMentions(sources: Sources, snapshot: Snapshot, id: string): Place[] {
  const grep = ['grep', '--no-color', '--no-full-name', '--untracked', '-l', '-z', '-I', '-i', '-F', '-e', id];
  // Git takes UTF-16 for binary, so the records are all searched here.
  const records = filesUnder(snapshot, KNOWLEDGE_BASE).filter((file) => file.endsWith('.md'));
  return [...new Set([...(askGit(sources.repository, grep) ?? '').split('\0'), ...records])]
    .sort()
    .filter((file) => snapshot.files.has(file) && !isGenerated(file) && !isWithin(file, TROTH_FOLDER))
    .flatMap((file) =>
      sources.lines(file).flatMap((text, at) => (mentionOf(id).test(text) ? [{ file, line: at + 1 }] : [])),
    );
}

async function readRecords(project: Project, snapshot: Snapshot) {
  const specs = await loadAllSpecs(project, snapshot);
  const adrs = (await loadAdrs(project, snapshot)).adrs.filter((adr) => !adr.foreign);
  const records = [
    ...[...specs.specs, ...adrs].map(({ id, file }) => ({ id, file, line: 1 })),
    ...specs.behaviors.map(({ id, spec, line }) => ({ id, file: spec.file, line })),
  ];
  const { nextSpec, nextBehavior } = await specIds(project, snapshot, specs);
  const nextAdr = idsPastBranches(
    project,
    'ADR',
    DECISIONS_FOLDER,
    adrs.map(({ id }) => id),
  );
  const allocators: Readonly<Record<string, () => string>> = { SPEC: nextSpec, BEH: nextBehavior };
  const nextId = (like: string): string => (allocators[like.split('-')[0] as string] ?? nextAdr)();
  return { records, nextId };
}

/** Works out new ids for all but the oldest of the records that share one. `keep` names files whose records keep theirs. */
export async function planRenumbering(project: Project, keep: readonly string[]): Promise<RenumberPlan> {
  const repository = requireRepository(project);
  const snapshot = await project.workTree();
  const bytesIn = memoize((file: string) => snapshot.read([file])[0] as Buffer);
  const sources: Sources = {
    repository,
    lines: memoize((file: string) => linesOf(file, bytesIn(file))),
    commits: memoize((file: string) => blame(repository, file)),
  };
  const { records, nextId } = await readRecords(project, snapshot);
  const shared = [...groupBy(records, ({ id }) => id)].filter(([, group]) => group.length > 1);
  const stray = keep.find((file) => !shared.some(([, group]) => group.some((record) => record.file === file)));
  if (stray) throw new TrothError(`${stray} shares no id with another record`, 'troth spec renumber --dry-run');

  const renumbered = shared.flatMap(([id, group]) => {
    const claims = group
      .map(({ file, line: start }): Claim => {
        const at = sources.lines(file).findIndex((text, index) => index >= start - 1 && mentionOf(id).test(text));
        const line = at === -1 ? start : at + 1;
        return { id, file, line, commit: sources.commits(file)[line - 1] };
      })
      .sort((a, b) => byAge(repository, a, b));
    const kept = claims.find(({ file }) => keep.includes(file)) ?? claims[0];
    const mentions = groupBy(findMentions(sources, snapshot, id), (place) => meantBy(sources, claims, place));
    return claims
      .filter((claim) => claim !== kept)
      .map((claim): Renumbering => {
        const [references, unsure] = [mentions.get(claim) ?? [], mentions.get(undefined) ?? []];
        return { from: id, to: nextId(id), file: claim.file, line: claim.line, references, unsure };
      });
  });

  const renamed = new Map<string, string>();
  for (const { from, to, file, references } of renumbered) {
    if (mentionOf(from).test(nameOf(file)))
      renamed.set(file, joinPath(folderOf(file), nameOf(file).replace(mentionOf(from), to)));
    for (const place of references) {
      const lines = sources.lines(place.file);
      lines[place.line - 1] = (lines[place.line - 1] as string).replace(mentionOf(from), to);
    }
  }
  const write = (): void => {
    const edited = renumbered.flatMap(({ references }) => references.map(({ file }) => file));
    for (const file of new Set([...edited, ...renamed.keys()])) {
      writeProjectFile(project.root, renamed.get(file) ?? file, bytesOf(sources.lines(file), bytesIn(file)));
      if (renamed.has(file)) rmSync(join(project.root, file));
    }
  };
  return { renumbered, renamed, write };
}
