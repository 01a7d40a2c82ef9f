import type { Meaning } from '../../syntax/meaning.ts';
import { leadsToSame } from '../moves.ts';
import type { GuardedPart, Target } from '../part.ts';
import { type Comparison, compareMeanings } from './compare-meanings.ts';
import { type Edit, isDoubt, UNCHANGED } from './edit.ts';
import { type Inquiry, isOpen } from './inquiry.ts';
import { namesOf, roleOf } from './part-names.ts';
import { simplest } from './simplest.ts';
import { isShorterSkipList } from './skip-lists.ts';
import { compareTables } from './tables.ts';

/** An old part laid over a new one. */
interface Candidate extends Comparison {
  readonly heir: GuardedPart;
  /** What the old part was taken to mean. */
  readonly meaning?: Meaning | undefined;
  /** The two parts, each with all the modules that it was taken to name. */
  readonly naming: readonly [GuardedPart, GuardedPart];
  /** The other changed parts that were read as a piece of these two. */
  readonly settled?: readonly GuardedPart[];
}

const only = (part: GuardedPart, target: Target): GuardedPart => ({ ...part, targets: [target], pointers: [] });

const withTargetsOf = (part: GuardedPart, sources: readonly GuardedPart[]): GuardedPart => ({
  ...part,
  targets: [part, ...sources].flatMap(({ targets }) => targets ?? []),
});

async function judgeTarget(inquiry: Inquiry, was: GuardedPart, heir: GuardedPart, target: Target): Promise<Edit[]> {
  const { sides, old, reader, renames } = inquiry;
  // A linker is asked about every name. What it means that one is no longer used, the two versions have shown.
  if (sides.before.linkerOf(was.file) && !heir.targets?.some(({ name }) => name === target.name)) return [];
  const originOf = ({ to, specifier, name }: Target): string | undefined =>
    to.startsWith('external:') ? reader?.originOf?.(specifier, name) : undefined;
  for (const now of heir.targets ?? []) {
    if (originOf(target) && originOf(target) === originOf(now)) return [];
    const isRenamed = target.name !== now.name && inquiry.isRenamed(target.name, now.name);
    if (isRenamed) renames.set(target.name, now.name);
    else if (target.name !== now.name) continue;
    if (await leadsToSame(sides, only(was, target), only(heir, now))) return [];
    if (reader?.isStricterModule?.(target.specifier, now.specifier, old.mentions))
      return [{ verdict: 'stronger', evidence: 'its checks come from a stricter module' }];
  }
  return [{ verdict: 'unknown', evidence: 'an import leads to other code' }];
}

async function judgeTargets(inquiry: Inquiry, was: GuardedPart, heir: GuardedPart): Promise<Edit[]> {
  const isRelative = was.node?.unit?.modules?.some(({ specifier }) => specifier.startsWith('.'));
  if (inquiry.reader?.givesOrigins && roleOf(was) !== 'import' && !isRelative) return [];
  const edits: Edit[] = [];
  for (const target of was.targets ?? []) edits.push(...(await judgeTarget(inquiry, was, heir, target)));
  return edits;
}

const isFree = ({ edits }: Comparison): boolean => !edits.some(isDoubt);

/** Where the two differ as they are written, they may be alike in their simplest form, or written out in full. */
async function compare(inquiry: Inquiry, was: GuardedPart, heir: GuardedPart): Promise<Candidate> {
  const { oldMeaning, newMeaning, around, reader } = inquiry;
  const pair = { heir, naming: [was, heir] } as const;
  if (roleOf(was) === 'import') return { ...pair, edits: [], outer: new Map() };
  const [before, after] = [oldMeaning(was.node), newMeaning(heir.node)];
  if (!before || !after)
    return {
      ...pair,
      meaning: before,
      edits: [{ verdict: 'unknown', evidence: 'troth cannot compare such code' }],
      outer: new Map(),
    };
  const asWritten = { ...pair, meaning: before, ...compareMeanings(before, after, around) };
  if (isFree(asWritten) && !asWritten.edits.some(({ verdict }) => verdict === 'extended')) return asWritten;
  const asTables = compareTables(inquiry, [was.file, before], [heir.file, after]);
  if (asTables || isFree(asWritten)) return { ...asWritten, ...asTables };
  if (isShorterSkipList(inquiry, was, heir))
    return { ...asWritten, edits: [{ verdict: 'stronger', evidence: 'fewer of its cases are skipped' }] };

  const asSimplest = reader && compareMeanings(simplest(before, reader), simplest(after, reader), around);
  if (asSimplest && isFree(asSimplest)) return { ...asWritten, ...asSimplest };

  if (asWritten.keepsSteps) return asWritten;
  const { compareWrittenOut } = await import('./written-out/compare.ts');
  const likeness = compareWrittenOut(inquiry, [was, before], [heir, after]);
  if (!likeness) return asWritten;
  const [olds, news] = likeness.sources;
  return { ...likeness, heir, naming: [withTargetsOf(was, olds), withTargetsOf(heir, news)] };
}

/** Whether a part is known by its name, and not by what it does. */
export const isNamed = ({ oldMeaning }: Inquiry, part: GuardedPart): boolean =>
  roleOf(part) === 'import' || (roleOf(part) === 'declaration' && oldMeaning(part.node)?.kind !== 'test');

const isNameOf = ({ outer }: Inquiry, was: GuardedPart, heir: GuardedPart): boolean =>
  namesOf(was).some((name) => namesOf(heir).includes(outer.get(name) ?? name)) ||
  (namesOf(was).length + namesOf(heir).length === 0 && was.node?.unit?.amends === heir.node?.unit?.amends);

async function likeliestHeir(inquiry: Inquiry, was: GuardedPart): Promise<Candidate | undefined> {
  const mayInherit = (part: GuardedPart): boolean =>
    isOpen(inquiry, part) && roleOf(part) === roleOf(was) && (!isNamed(inquiry, was) || isNameOf(inquiry, was, part));
  const costOf = ({ heir, edits }: Candidate): number =>
    edits.filter(isDoubt).length + Number(heir.node?.unit?.title !== was.node?.unit?.title) / 2;
  const candidates: Candidate[] = [];
  const [open, title] = [inquiry.added.filter(mayInherit), inquiry.oldMeaning(was.node)?.title];
  const namesakes = title ? open.filter(({ node }) => inquiry.newMeaning(node)?.title === title) : [];
  for (const heir of namesakes.length > 0 ? namesakes : open) candidates.push(await compare(inquiry, was, heir));
  return candidates.sort((a, b) => costOf(a) - costOf(b))[0];
}

async function inherit(inquiry: Inquiry, was: GuardedPart, best: Candidate): Promise<void> {
  const { outer, heirs, explained } = inquiry;
  const { heir } = best;
  const edits = [...best.edits, ...(await judgeTargets(inquiry, ...best.naming))];
  for (const [from, to] of best.outer) {
    if ((outer.get(from) ?? to) !== to)
      edits.push({ verdict: 'unknown', evidence: `${from} was replaced in some places only` });
    outer.set(from, to);
  }
  heirs.set(was, heir);
  inquiry.compared.set(was, best.meaning);
  explained.push(...[UNCHANGED, ...edits].map((edit) => ({ ...edit, old: was, current: heir })));
  for (const part of best.settled ?? [])
    explained.push({ ...UNCHANGED, [inquiry.removed.includes(part) ? 'old' : 'current']: part });
}

/** Compares each old part with the new one in its place. Tests and steps come first, since they show which name stands for which. */
export async function pairParts(inquiry: Inquiry): Promise<void> {
  const turnOf = (part: GuardedPart): number => (part.what === 'its test' ? -1 : Number(isNamed(inquiry, part)));
  const parts = inquiry.removed.toSorted((a, b) => turnOf(a) - turnOf(b));
  for (let count = -1; count < inquiry.heirs.size; ) {
    count = inquiry.heirs.size;
    for (const was of parts) {
      const best = was.node && isOpen(inquiry, was) ? await likeliestHeir(inquiry, was) : undefined;
      if (best) await inherit(inquiry, was, best);
    }
  }
}
