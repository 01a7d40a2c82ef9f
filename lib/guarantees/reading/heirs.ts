import { leadsToSame } from '../moves.ts';
import type { GuardedPart, Target } from '../part.ts';
import { type Comparison, compareMeanings } from './compare-meanings.ts';
import { isDoubt, UNCHANGED } from './edit.ts';
import { type Inquiry, isOpen } from './inquiry.ts';
import { namesOf, roleOf } from './part-names.ts';

interface Candidate extends Comparison {
  readonly heir: GuardedPart;
}

const only = (part: GuardedPart, target: Target): GuardedPart => ({ ...part, targets: [target], pointers: [] });

async function keepsTargets(inquiry: Inquiry, was: GuardedPart, heir: GuardedPart): Promise<boolean> {
  const { sides, reader, renames } = inquiry;
  const isRelative = was.node?.unit?.modules?.some(({ specifier }) => specifier.startsWith('.'));
  if (reader?.givesOrigins && roleOf(was) !== 'import' && !isRelative) return true;
  for (const target of was.targets ?? []) {
    let isKept = false;
    for (const now of heir.targets ?? []) {
      const isRenamed = target.name !== now.name && inquiry.isRenamed(target.name, now.name);
      if (isRenamed) renames.set(target.name, now.name);
      isKept ||=
        (target.name === now.name || isRenamed) && (await leadsToSame(sides, only(was, target), only(heir, now)));
    }
    if (!isKept) return false;
  }
  return true;
}

function compare({ oldMeaning, newMeaning, around }: Inquiry, was: GuardedPart, heir: GuardedPart): Comparison {
  if (roleOf(was) === 'import') return { edits: [], outer: new Map() };
  const [before, after] = [oldMeaning(was.node), newMeaning(heir.node)];
  if (before && after) return compareMeanings(before, after, around);
  return { edits: [{ verdict: 'unknown', evidence: 'troth cannot compare such code' }], outer: new Map() };
}

/** Whether a part is known by its name, and not by what it does. */
export const isNamed = ({ oldMeaning }: Inquiry, part: GuardedPart): boolean =>
  roleOf(part) === 'import' || (roleOf(part) === 'declaration' && oldMeaning(part.node)?.kind !== 'test');

const isNameOf = ({ outer }: Inquiry, was: GuardedPart, heir: GuardedPart): boolean =>
  namesOf(was).some((name) => namesOf(heir).includes(outer.get(name) ?? name)) ||
  (namesOf(was).length + namesOf(heir).length === 0 && was.node?.unit?.amends === heir.node?.unit?.amends);

function likeliestHeir(inquiry: Inquiry, was: GuardedPart): Candidate | undefined {
  const mayInherit = (part: GuardedPart): boolean =>
    isOpen(inquiry, part) && roleOf(part) === roleOf(was) && (!isNamed(inquiry, was) || isNameOf(inquiry, was, part));
  const costOf = ({ heir, edits }: Candidate): number =>
    edits.filter(isDoubt).length + Number(heir.node?.unit?.title !== was.node?.unit?.title) / 2;
  const candidates = inquiry.added.filter(mayInherit).map((heir) => ({ heir, ...compare(inquiry, was, heir) }));
  return candidates.sort((a, b) => costOf(a) - costOf(b))[0];
}

async function inherit(inquiry: Inquiry, was: GuardedPart, best: Candidate): Promise<void> {
  const { outer, heirs, explained } = inquiry;
  const { heir } = best;
  const edits = [...best.edits];
  if (!(await keepsTargets(inquiry, was, heir)))
    edits.push({ verdict: 'unknown', evidence: 'an import leads to other code' });
  for (const [from, to] of best.outer) {
    if ((outer.get(from) ?? to) !== to)
      edits.push({ verdict: 'unknown', evidence: `${from} was replaced in some places only` });
    outer.set(from, to);
  }
  heirs.set(was, heir);
  explained.push(...[UNCHANGED, ...edits].map((edit) => ({ ...edit, old: was, current: heir })));
}

/** Compares each old part with the new one in its place. Tests and steps come first, since they show which name stands for which. */
export async function pairParts(inquiry: Inquiry): Promise<void> {
  const parts = inquiry.removed.toSorted((a, b) => Number(isNamed(inquiry, a)) - Number(isNamed(inquiry, b)));
  for (let count = -1; count < inquiry.heirs.size; ) {
    count = inquiry.heirs.size;
    for (const was of parts) {
      const best = was.node && isOpen(inquiry, was) ? likeliestHeir(inquiry, was) : undefined;
      if (best) await inherit(inquiry, was, best);
    }
  }
}
