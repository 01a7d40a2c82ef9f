import { isDeepStrictEqual } from 'node:util';
import type { Ledger, StoredFinding } from '../../../schemas/security-ledger.ts';
import { pair, sortedUnique } from '../../base/collections.ts';
import { compareIds, idAllocator } from '../../records/ids.ts';
import { kindOf } from './follow.ts';

export interface MergedLedger {
  readonly ledger: Ledger;
  /** The findings of their side that go by another id here. */
  readonly renamed: readonly { readonly from: string; readonly to: string }[];
}

/** An id alone says nothing, since two clones can hand out the same. */
type Key = (finding: StoredFinding) => unknown[];

/** A person may raise two flaws of one kind on a line, and a finding with no line has only its words. */
const identity: Key = (each) => [kindOf(each), (each.source === 'person' || !each.anchor) && each.title];
const sameIdAndLine: Key = (each) => [...identity(each), each.id, each.file, each.anchor?.split(':')[0]];
const sameCode: Key = (each) => [...identity(each), each.file, each.anchor ?? each.line];
const sameBirth: Key = (each) => [kindOf(each), each.id, each.first_seen];

/** Key by key, the side that changed it; ours where both did. */
function mergeKeys<T extends object>(base: T | undefined, ours: T, theirs: T): T {
  const keys = Object.keys({ ...ours, ...theirs }) as (keyof T)[];
  const pick = (key: keyof T) => (isDeepStrictEqual(ours[key], base?.[key]) ? theirs : ours)[key];
  return Object.fromEntries(keys.map((key) => [key, pick(key)])) as T;
}

const verdictOf = (finding: StoredFinding | undefined): string =>
  JSON.stringify([finding?.status, finding?.resolution, finding?.behavior_ref, finding?.spec_ref]);

/** A person outranks a tool, and a sighting an absence. Of two people the later wins, and on one day the one who reopened. */
function weightOf({ status, resolution }: StoredFinding): string {
  if (resolution?.by === 'person') return `3 ${resolution.date} ${Number(status === 'open')}`;
  return { intentional: '2', open: '1', resolved: '0' }[status];
}

function mergeFinding(base: StoredFinding | undefined, ours: StoredFinding, theirs: StoredFinding): StoredFinding {
  const { id } = ours;
  if (verdictOf(ours) === verdictOf(theirs)) return { ...mergeKeys(base, ours, theirs), id };
  // A verdict goes with the line that it was given on, so its side is taken whole.
  if (verdictOf(theirs) === verdictOf(base)) return ours;
  if (verdictOf(ours) === verdictOf(base)) return { ...theirs, id };
  const [winner, { resolution: other }] = weightOf(theirs) > weightOf(ours) ? [theirs, ours] : [ours, theirs];
  if (!winner.resolution || other?.by !== 'person') return { ...winner, id };
  const reason = `${winner.resolution.reason} (On another branch, ${other.kind} on ${other.date}: ${other.reason})`;
  return { ...winner, id, resolution: { ...winner.resolution, reason } };
}

/** What keeps an id in use, and says where its finding went. With no place, no scan reopens it. */
function forwarded({ id, title, severity, source, first_seen }: StoredFinding, to: string): StoredFinding {
  const reason = `another branch found it too, as ${to}`;
  const resolution = { kind: 'gone', by: 'scan', date: first_seen ?? 'unknown', reason } as const;
  return { id, title, severity, status: 'resolved', file: '', source, first_seen, resolution };
}

/** Every finding and answer of two ledgers. Our ids stand, and a finding of theirs whose id is taken gets a new one. */
export function mergeLedgers(base: Ledger | undefined, ours: Ledger, theirs: Ledger): MergedLedger {
  const old = base?.findings ?? [];
  const oursOf = pair(old, ours.findings, [sameIdAndLine, sameCode, sameBirth]);
  const baseOf = pair(theirs.findings, old, [sameIdAndLine, sameCode, sameBirth]);
  const twins = new Map<StoredFinding, StoredFinding>();
  for (const [their, before] of baseOf) {
    const our = oursOf.get(before);
    if (our) twins.set(their, our);
  }
  const inherited = new Set(twins.values());
  const [theirNew, ourNew] = [
    theirs.findings.filter((each) => !twins.has(each)),
    ours.findings.filter((each) => !inherited.has(each)),
  ];
  for (const [their, our] of pair(theirNew, ourNew, [sameIdAndLine, sameCode])) twins.set(their, our);

  const byId = new Map(ours.findings.map((finding) => [finding.id, finding]));
  const nextId = idAllocator('SEC', [...byId.keys(), ...theirs.findings.map(({ id }) => id)]);
  const renamed: { from: string; to: string }[] = [];
  for (const their of theirs.findings) {
    const [before, our] = [baseOf.get(their), twins.get(their)];
    // A cherry-pick brings what its commit changed, not all that its branch had.
    if (!our && isDeepStrictEqual(before, their)) continue;
    const id = our?.id ?? (byId.has(their.id) ? nextId() : their.id);
    byId.set(id, our ? mergeFinding(before, our, their) : { ...their, id });
    if (id !== their.id) renamed.push({ from: their.id, to: id });
    if (!byId.has(their.id)) byId.set(their.id, forwarded(their, id));
  }
  const uncommitted = sortedUnique([...(ours.uncommitted ?? []), ...(theirs.uncommitted ?? [])]);
  const ledger = {
    ...mergeKeys(base, ours, theirs),
    uncommitted: uncommitted.length > 0 ? uncommitted : undefined,
    findings: [...byId.values()].sort((a, b) => compareIds(a.id, b.id)),
  };
  return { ledger, renamed };
}
