import type { Advisory, RangeEvent } from '../../../../schemas/osv.ts';
import type { VersionOrder } from '../../../../schemas/versions.ts';

/** `undecided` when a version that the answer rests on has no place in the ecosystem's order. */
export type Verdict = 'affected' | 'unaffected' | 'undecided';

const boundOf = (event: RangeEvent): string =>
  event.introduced ?? event.fixed ?? event.last_affected ?? event.limit ?? '';
const isStart = (event: RangeEvent): boolean => event.introduced === '0';

/** At one version, a fix ends the span before it, then a span starts, and a last affected version ends that one. */
function rank(event: RangeEvent): number {
  if (event.fixed !== undefined) return 0;
  return event.introduced === undefined ? 2 : 1;
}

/** The evaluation of the OSV schema: the events, in version order, switch "affected" on and off. */
function judgeRange({ isValid, compare }: VersionOrder, events: readonly RangeEvent[], version: string): Verdict {
  const isEndless = (event: RangeEvent): boolean => event.limit?.includes('*') === true;
  const bounded = events.filter((event) => !isStart(event) && !isEndless(event));
  if (bounded.length > 0 && ![version, ...bounded.map(boundOf)].every((each) => isValid(each))) return 'undecided';
  const limits = events.filter((event) => event.limit !== undefined);
  if (limits.length > 0 && !limits.some((event) => isEndless(event) || compare(version, boundOf(event)) < 0))
    return 'unaffected';

  let isAffected = events.some(isStart);
  const timeline = bounded
    .filter((event) => event.limit === undefined)
    .sort((a, b) => compare(boundOf(a), boundOf(b)) || rank(a) - rank(b));
  for (const event of timeline) {
    const order = compare(version, boundOf(event));
    if (event.last_affected === undefined ? order >= 0 : order > 0) isAffected = event.introduced !== undefined;
  }
  return isAffected ? 'affected' : 'unaffected';
}

export function judge(order: VersionOrder, { ranges, versions }: Advisory, version: string): Verdict {
  if (versions.includes(version)) return 'affected';
  const verdicts = ranges.map((events) => judgeRange(order, events, version));
  if (verdicts.includes('affected')) return 'affected';
  // 1.0 and 1.0.0 are one version.
  const isSame = (listed: string): boolean => order.isValid(listed) && order.compare(listed, version) === 0;
  if (order.isValid(version) && versions.some(isSame)) return 'affected';
  // A record's list of versions answers for a range that cannot be ordered.
  const isListed = versions.length > 0 && order.isValid(version);
  return verdicts.includes('undecided') && !isListed ? 'undecided' : 'unaffected';
}

/** The lowest version above this one that some advisory names as a fix, and that none of them affects. */
export function firstFixed(order: VersionOrder, advisories: readonly Advisory[], version: string): string | undefined {
  if (!order.isValid(version)) return undefined;
  return advisories
    .flatMap(({ ranges }) => ranges.flat().flatMap(({ fixed }) => fixed ?? []))
    .filter((fixed) => order.isValid(fixed) && order.compare(fixed, version) > 0)
    .sort((a, b) => order.compare(a, b))
    .find((fixed) => advisories.every((advisory) => judge(order, advisory, fixed) !== 'affected'));
}
