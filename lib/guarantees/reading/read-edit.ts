import { once } from '../../base/collections.ts';
import { differenceOf, reordered } from '../compare.ts';
import type { Sides } from '../moves.ts';
import type { Guarantee, GuardedPart } from '../part.ts';
import { judgeDulledChecks } from './dulled-checks.ts';
import { type Edit, isDoubt, rankOf, UNCHANGED, worstOf } from './edit.ts';
import { judgeFallbacks } from './fallbacks.ts';
import { judgeGoneParts } from './gone-parts.ts';
import { pairParts } from './heirs.ts';
import { type Explained, type Inquiry, openInquiry, type Versions } from './inquiry.ts';
import { judgeJsonTables } from './json-tables.ts';
import { judgeLooserChecks } from './looser-checks.ts';
import { judgeLostCharacters } from './lost-characters.ts';
import { lostValueIn } from './lost-values.ts';
import { isFilledIn } from './match-tests.ts';
import type { MeaningOf } from './meanings.ts';
import { judgeMovedInitializers } from './moved-initializers.ts';
import { judgeNewParts } from './new-parts.ts';
import { roleOf } from './part-names.ts';
import { renameFinder } from './renames.ts';
import { pinsAlike } from './rerouted-checks.ts';
import { judgeRowFiles } from './row-files.ts';
import { checksStand } from './standing-checks.ts';
import { judgeUncalled } from './uncalled.ts';

export interface Extension {
  /** Each member that an input gained shows in what a check expects. */
  readonly isInStep: boolean;
  /** What a check expects gained one too. */
  readonly expectsMore: boolean;
  /** Where the functions of the test code that hold gains start at the head, and whether they hold all. */
  readonly functions: readonly { readonly file: string; readonly start: number }[];
  readonly isConfined: boolean;
}

/** What reading says of the edits to one guarantee. The verdict is that of the worst. */
export interface Reading extends Edit {
  /** The parts that have that verdict, before and after. The first of `after`, or else of `before`, is the place to show. */
  readonly before: readonly GuardedPart[];
  readonly after: readonly GuardedPart[];
  /** The names in the code under test that the test follows to new ones. */
  readonly renames: ReadonlyMap<string, string>;
  /** Only for `extended`. */
  readonly extension: Extension | undefined;
  /** All doubt lies in the test's own steps, and each of its old checks is there, whatever variables lead to it. */
  readonly checksStand: boolean;
  /** The test itself still pins each value that it did, though it may fetch some another way. */
  readonly pinsAlike: boolean;
  /** All doubt is whether a check that stood twice had to. */
  readonly dropsRepeats: boolean;
  /** Gives a text or a number that the new version has nowhere. */
  lostValue(): string | undefined;
  /** All doubt lies in the test's own steps, and it is weaker, if at all, only for checks that left it. */
  readonly mayBeSplit: boolean;
}

type Conclusions = Pick<
  Inquiry,
  'explained' | 'heirs' | 'renames' | 'oldMeaning' | 'newMeaning' | 'reader' | 'writtenOut'
> &
  Pick<Reading, 'lostValue'>;

const NONE: MeaningOf = () => undefined;

const squashed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function isInStep(edits: readonly Edit[]): boolean {
  const added = edits.flatMap((edit) => edit.added ?? []);
  const expected = squashed(added.flatMap(({ text, isExpected }) => (isExpected ? text : [])).join(''));
  const inputs = added.filter(({ isExpected }) => !isExpected).map(({ text }) => squashed(text));
  return inputs.length > 0 && inputs.every((text) => text !== '' && expected.includes(text));
}

function extensionOf(explained: readonly Explained[]): Extension {
  const gains = explained.filter(({ verdict }) => verdict === 'extended');
  const functions = gains.flatMap(({ current, within }) =>
    current?.node && within !== undefined ? { file: current.node.file, start: within } : [],
  );
  const expectsMore = explained.some(({ added }) => added?.isExpected);
  return { isInStep: isInStep(explained), expectsMore, functions, isConfined: functions.length === gains.length };
}

const doesNothing = (part: GuardedPart, of: MeaningOf, { reader }: Inquiry): boolean => {
  if (part.node?.unit?.role === 'import') return !!reader?.importsGlobal?.(part.node.unit);
  const found = roleOf(part) === 'suite' || roleOf(part) === 'effect' ? of(part.node) : undefined;
  return (
    found?.kind === (roleOf(part) === 'suite' ? 'test' : 'steps') && found.label === '' && found.parts.length === 0
  );
};

async function explain(versions: Versions): Promise<Conclusions> {
  const { removed, added } = versions;
  if (removed.length + added.length === 0)
    return {
      explained: [],
      heirs: new Map(),
      renames: new Map(),
      writtenOut: new Map(),
      oldMeaning: NONE,
      newMeaning: NONE,
      reader: undefined,
      lostValue: () => undefined,
    };
  const inquiry = await openInquiry(versions);
  const { explained, oldMeaning, newMeaning } = inquiry;
  for (const part of removed) if (doesNothing(part, oldMeaning, inquiry)) explained.push({ ...UNCHANGED, old: part });
  for (const part of added) if (doesNothing(part, newMeaning, inquiry)) explained.push({ ...UNCHANGED, current: part });
  explained.push(...judgeFallbacks(inquiry), ...judgeMovedInitializers(inquiry));
  await pairParts(inquiry);
  judgeUncalled(inquiry);
  explained.push(...judgeRowFiles(inquiry), ...judgeJsonTables(inquiry));
  explained.push(...judgeGoneParts(inquiry));
  explained.push(...judgeNewParts(inquiry));
  if (worstOf(explained).verdict === 'unknown')
    explained.push(...judgeLooserChecks(inquiry), ...judgeLostCharacters(inquiry), ...judgeDulledChecks(inquiry));
  return { ...inquiry, lostValue: () => lostValueIn(inquiry) };
}

function judgeOrder({ old, latest }: Versions, { explained, heirs }: Conclusions): Explained[] {
  const moved = reordered(
    old.parts,
    latest.parts
      .map((part) => {
        const [was] = [...heirs].find(([, heir]) => heir === part) ?? [];
        return was ? { ...part, digest: was.digest } : part;
      })
      .filter((part) => !explained.some((each) => each.current === part && !each.old && !isDoubt(each))),
  );
  if (!moved || explained.some(isDoubt)) return [];
  const current = { ...moved, what: 'the order of the set-up steps of its test', endLine: 0 };
  return [{ verdict: 'unknown', evidence: 'its set-up steps run in another order', current }];
}

function summarize(
  explained: readonly Explained[],
  { renames, oldMeaning, newMeaning, reader, writtenOut, lostValue }: Conclusions,
): Reading {
  const worst = explained.reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a));
  const shown = explained.filter((each) => (isDoubt(worst) ? isDoubt(each) : true));
  const own = shown.filter(
    ({ old: was, current, verdict }) => verdict === worst.verdict && (current ?? was)?.what === 'its test',
  );
  const lead = own.find(({ evidence }) => evidence !== UNCHANGED.evidence) ?? own[0] ?? worst;
  const inFull = lead.current && writtenOut.get(lead.current);
  const partsOf = (side: 'old' | 'current'): GuardedPart[] => [
    ...new Set([lead, ...shown].flatMap((each) => each[side] ?? [])),
  ];
  return {
    verdict: lead.verdict,
    evidence: lead.evidence,
    before: partsOf('old'),
    after: partsOf('current'),
    renames,
    lostValue,
    extension: lead.verdict === 'extended' ? extensionOf(explained) : undefined,
    mayBeSplit:
      isDoubt(lead) &&
      shown.every(({ old, current, verdict, loss }) =>
        old?.what === 'its test' ? verdict !== 'weaker' || loss === 'check' : !!old && !current,
      ),
    pinsAlike:
      lead.verdict === 'unknown' &&
      lead.old?.what === 'its test' &&
      pinsAlike(oldMeaning(lead.old.node), newMeaning(lead.current?.node), reader),
    dropsRepeats: shown.every(({ loss }) => loss === 'repeat'),
    checksStand:
      lead.verdict === 'unknown' &&
      shown.every(({ old, current }) => old === lead.old && current === lead.current) &&
      lead.old?.what === 'its test' &&
      (checksStand(oldMeaning(lead.old.node), newMeaning(lead.current?.node)) || (!!inFull && checksStand(...inFull))),
  };
}

/** Reads the edits to guarantees between two snapshots. Every part that differs must be explained, or it is in doubt. */
export function editReader(sides: Sides): (old: Guarantee, latest: Guarantee) => Promise<Reading | undefined> {
  const renamed = once(() => renameFinder(sides));
  return async (old, latest) => {
    const isRenamed = await renamed();
    const versions = { sides, old, latest, isRenamed, ...(await differenceOf(sides, old.parts, latest.parts)) };
    const conclusions = await explain(versions);
    const explained = [...conclusions.explained, ...judgeOrder(versions, conclusions)];
    const own = explained.find(({ old: was, current }) => was?.what === 'its test' && current);
    const { oldMeaning, newMeaning } = conclusions;
    if (own && explained.some(isDoubt) && isFilledIn(oldMeaning(own.old?.node), newMeaning(own.current?.node)))
      return summarize([{ ...own, verdict: 'stronger', evidence: 'it was only a placeholder' }], conclusions);
    return explained.length > 0 ? summarize(explained, conclusions) : undefined;
  };
}
