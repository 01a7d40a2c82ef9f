import { once } from '../../base/collections.ts';
import { walk } from '../../base/walk.ts';
import { testsOf } from '../../languages/languages.ts';
import { holds, type Meaning, partsIn } from '../../syntax/meaning.ts';
import { differenceOf, reordered } from '../compare.ts';
import { leadsToSame, type Sides } from '../moves.ts';
import type { Guarantee, GuardedPart } from '../part.ts';
import { declaredValues, judgeAddition } from './additions.ts';
import { type Around, type Edit, isDoubt, rankOf, UNCHANGED, worstOf } from './edit.ts';
import { type Comparison, compareMeanings } from './match.ts';
import { meaningFinder } from './meanings.ts';
import { renameFinder } from './renames.ts';
import { judgeNewDefinition } from './step-definitions.ts';

/** What reading says of the edits to one guarantee. The verdict is that of the worst. */
export interface Reading extends Edit {
  /** The parts that have that verdict, before and after. The first of `after`, or else of `before`, is the place to show. */
  readonly before: readonly GuardedPart[];
  readonly after: readonly GuardedPart[];
  /** The names in the code under test that the test follows to new ones. */
  readonly renames: ReadonlyMap<string, string>;
  /** For `extended`: each member that an input gained shows in what a check expects. */
  readonly isInStep: boolean;
}

interface Explained extends Edit {
  readonly old?: GuardedPart | undefined;
  readonly current?: GuardedPart | undefined;
}

const roleOf = (part: GuardedPart): string | undefined => part.node?.unit?.role;
const namesOf = ({ node }: GuardedPart): readonly string[] => [
  ...(node?.unit?.declares ?? []),
  ...(node?.unit?.exports ?? []),
  ...(node?.unit?.fixture ? [node.unit.fixture] : []),
];
const usesOf = ({ node }: GuardedPart): readonly string[] => [
  ...(node?.unit?.uses ?? []),
  ...(node?.unit?.requests ?? []),
];
const wordsOf = (part: GuardedPart): string[] => usesOf(part).flatMap((use) => use.split('.'));
const squashed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function isInStep(edits: readonly Edit[]): boolean {
  const added = edits.flatMap((edit) => edit.added ?? []);
  const expected = squashed(added.flatMap(({ text, isExpected }) => (isExpected ? text : [])).join(''));
  const inputs = added.filter(({ isExpected }) => !isExpected).map(({ text }) => squashed(text));
  return inputs.length > 0 && inputs.every((text) => text !== '' && expected.includes(text));
}

/** Those of some loose parts that other parts name, however indirectly. A step that acts on one of them goes with it. */
function namedBy(users: readonly GuardedPart[], loose: readonly GuardedPart[]): Set<GuardedPart> {
  const serves = (user: GuardedPart) => {
    const words = new Set(wordsOf(user));
    return loose.filter((part) => {
      const { amends, fileWide, stepPatterns } = part.node?.unit ?? {};
      if (amends !== undefined)
        return !fileWide && loose.includes(user) && roleOf(user) !== 'import' && namesOf(user).includes(amends);
      if (stepPatterns) return !!user.node?.unit?.steps;
      return (
        roleOf(part) !== 'effect' &&
        roleOf(part) !== 'test' &&
        namesOf(part).some(
          (name) => words.has(name.split('.')[0] as string) || words.has(name.split('.').at(-1) as string),
        )
      );
    });
  };
  return new Set([...walk(users, serves).keys()].filter((part) => loose.includes(part)));
}

/** Reads the edits to guarantees between two snapshots. Every part that differs must be explained, or it is in doubt. */
export function editReader(sides: Sides): (old: Guarantee, latest: Guarantee) => Promise<Reading | undefined> {
  const renamed = once(() => renameFinder(sides));
  const finders = new Map<string, ReturnType<typeof meaningFinder>>();
  const finderFor = (side: keyof Sides, parts: readonly GuardedPart[]) => {
    const files = [...new Set(parts.flatMap(({ node }) => node?.file ?? []))];
    const key = [side, ...files].join('\0');
    if (!finders.has(key)) finders.set(key, meaningFinder(sides[side], files));
    return finders.get(key) as ReturnType<typeof meaningFinder>;
  };

  return async (old, latest) => {
    const { removed, added } = await differenceOf(sides, old.parts, latest.parts);
    const explained: Explained[] = [];
    const heirs = new Map<GuardedPart, GuardedPart>();
    const renames = new Map<string, string>();
    if (removed.length + added.length > 0) await explain();
    const moved = reordered(
      old.parts,
      latest.parts
        .map((part) => {
          const [was] = [...heirs].find(([, heir]) => heir === part) ?? [];
          return was ? { ...part, digest: was.digest } : part;
        })
        .filter((part) => !explained.some((each) => each.current === part && !each.old && !isDoubt(each))),
    );
    if (moved && !explained.some(isDoubt))
      explained.push({
        verdict: 'unknown',
        evidence: 'its set-up steps run in another order',
        current: { ...moved, what: 'the order of the set-up steps of its test', endLine: 0 },
      });
    if (explained.length === 0) return undefined;
    const worst = explained.reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a));
    const shown = explained.filter((each) => (isDoubt(worst) ? isDoubt(each) : true));
    const lead =
      shown.find(
        ({ old: was, current, verdict }) => verdict === worst.verdict && (current ?? was)?.what === 'its test',
      ) ?? worst;
    const partsOf = (side: 'old' | 'current'): GuardedPart[] => [
      ...new Set([lead, ...shown].flatMap((each) => each[side] ?? [])),
    ];
    return {
      verdict: lead.verdict,
      evidence: lead.evidence,
      before: partsOf('old'),
      after: partsOf('current'),
      renames,
      isInStep: isInStep(explained),
    };

    async function explain(): Promise<void> {
      const [oldMeaning, newMeaning] = [await finderFor('before', removed), await finderFor('after', latest.parts)];
      const oldNames = new Set(
        old.parts.flatMap((part) => [...namesOf(part), ...usesOf(part).map((use) => use.split('.')[0] as string)]),
      );
      const declares = (parts: readonly GuardedPart[], name: string): boolean =>
        parts.some((part) => namesOf(part).includes(name));
      const file = (added[0] ?? removed[0])?.file as string;
      const meanings = await testsOf(latest.parts.find(({ what }) => what === 'its test')?.file ?? file).meanings?.();
      const tighteners = await Promise.all(
        [...new Set(added.map((part) => part.file))].map((each) => testsOf(each).meanings?.()),
      );
      const around: Around = {
        tightens: (a, b, isSame) =>
          [...new Set([meanings, ...tighteners])].some((reader) => reader?.tightens(a, b, isSame)),
        mayBeRenamed(from, to) {
          if (declares(removed, from) && declares(added, to)) return true;
          return renamed()(from, to) && !!renames.set(from, to);
        },
        declarationsOf: (name) =>
          latest.parts.flatMap(
            (part) => (roleOf(part) === 'declaration' && namesOf(part).includes(name) && newMeaning(part.node)) || [],
          ),
        isNew: (name) => !oldNames.has(name),
        mentions: old.mentions,
      };
      const outer = new Map<string, string>();
      const isFree = (part: GuardedPart): boolean => ![...heirs.values()].includes(part);

      async function keepsTargets(was: GuardedPart, heir: GuardedPart): Promise<boolean> {
        const only = (part: GuardedPart, target: NonNullable<GuardedPart['targets']>[number]) => ({
          ...part,
          targets: [target],
          pointers: [],
        });
        const isRelative = was.node?.unit?.modules?.some(({ specifier }) => specifier.startsWith('.'));
        if (meanings?.givesOrigins && roleOf(was) !== 'import' && !isRelative) return true;
        for (const target of was.targets ?? []) {
          let isKept = false;
          for (const now of heir.targets ?? []) {
            const isRenamed = target.name !== now.name && renamed()(target.name, now.name);
            if (isRenamed) renames.set(target.name, now.name);
            isKept ||=
              (target.name === now.name || isRenamed) && (await leadsToSame(sides, only(was, target), only(heir, now)));
          }
          if (!isKept) return false;
        }
        return true;
      }

      function compare(was: GuardedPart, heir: GuardedPart): Comparison {
        if (roleOf(was) === 'import') return { edits: [], outer: new Map() };
        const [before, after] = [oldMeaning(was.node), newMeaning(heir.node)];
        if (before && after) return compareMeanings(before, after, around);
        return { edits: [{ verdict: 'unknown', evidence: 'troth cannot compare such code' }], outer: new Map() };
      }

      /** Tests and steps come first, since they show which name now stands for which. */
      const isNamed = (part: GuardedPart): boolean =>
        roleOf(part) === 'import' || (roleOf(part) === 'declaration' && oldMeaning(part.node)?.kind !== 'test');
      const doesNothing = (part: GuardedPart, of: typeof oldMeaning): boolean => {
        const found = roleOf(part) === 'suite' || roleOf(part) === 'effect' ? of(part.node) : undefined;
        return (
          found?.kind === (roleOf(part) === 'suite' ? 'test' : 'steps') &&
          found.label === '' &&
          found.parts.length === 0
        );
      };
      for (const part of removed) if (doesNothing(part, oldMeaning)) explained.push({ ...UNCHANGED, old: part });
      for (const part of added) if (doesNothing(part, newMeaning)) explained.push({ ...UNCHANGED, current: part });
      const isOpen = (part: GuardedPart): boolean =>
        !explained.some((each) => each.old === part || each.current === part);
      const isNameOf = (was: GuardedPart, heir: GuardedPart): boolean =>
        namesOf(was).some((name) => namesOf(heir).includes(outer.get(name) ?? name)) ||
        (namesOf(was).length + namesOf(heir).length === 0 && was.node?.unit?.amends === heir.node?.unit?.amends);

      for (let isGrowing = true; isGrowing; ) {
        isGrowing = false;
        for (const was of removed.toSorted((a, b) => Number(isNamed(a)) - Number(isNamed(b)))) {
          if (!was.node || !isOpen(was)) continue;
          const candidates = added.filter(
            (part) =>
              isOpen(part) && isFree(part) && roleOf(part) === roleOf(was) && (!isNamed(was) || isNameOf(was, part)),
          );
          const tries = candidates.map((heir) => ({ heir, ...compare(was, heir) }));
          const costOf = ({ heir, edits }: (typeof tries)[number]): number =>
            edits.filter(isDoubt).length + Number(heir.node?.unit?.title !== was.node?.unit?.title) / 2;
          const [best] = tries.sort((a, b) => costOf(a) - costOf(b));
          if (!best) continue;
          const { heir } = best;
          const edits = [...best.edits];
          if (!(await keepsTargets(was, heir)))
            edits.push({ verdict: 'unknown', evidence: 'an import leads to other code' });
          for (const [from, to] of best.outer) {
            if ((outer.get(from) ?? to) !== to)
              edits.push({ verdict: 'unknown', evidence: `${from} was replaced in some places only` });
            outer.set(from, to);
          }
          heirs.set(was, heir);
          explained.push(...[UNCHANGED, ...edits].map((edit) => ({ ...edit, old: was, current: heir })));
          isGrowing = true;
        }
      }

      // What is left was added or taken out whole. That is free only if no old step needs it or is changed by it.
      const [gone, come] = [removed.filter(isOpen), added.filter(isOpen)];
      const kept = old.parts.filter((part) => !removed.includes(part));
      const runTime = new Set([
        ...kept.flatMap(wordsOf),
        ...[...heirs.keys()].flatMap((part) => {
          const found = roleOf(part) === 'import' ? undefined : oldMeaning(part.node);
          return found
            ? partsIn(found, ({ kind, binding }) => (kind === 'name' && !binding) || kind === 'member').map(
                ({ label }) => label,
              )
            : wordsOf(part);
        }),
      ]);
      const isRespelled = (part: GuardedPart): boolean =>
        !!meanings?.givesOrigins &&
        roleOf(part) === 'import' &&
        !latest.parts
          .filter((each) => each.file === part.file || !isFree(each))
          .flatMap(usesOf)
          .some((use) => namesOf(part).some((name) => name === '*' || name.split('.')[0] === use.split('.')[0]));
      const liftedSkips = gone.filter((part) => roleOf(part) === 'effect' && oldMeaning(part.node)?.kind === 'skip');
      const unneeded = namedBy(
        [...heirs.keys(), ...liftedSkips],
        gone.filter(
          (part) => isRespelled(part) || !namesOf(part).some((name) => runTime.has(name.split('.')[0] as string)),
        ),
      );
      const newCases = come.filter((part) => roleOf(part) === 'declaration' && newMeaning(part.node)?.kind === 'test');
      const forNewSteps = namedBy(
        [...heirs.values(), ...newCases],
        come.filter((part) => !namesOf(part).some((name) => oldNames.has(name) || [...outer.values()].includes(name))),
      );
      for (const old of liftedSkips) explained.push({ verdict: 'stronger', evidence: 'a skip was taken off', old });
      for (const part of gone.filter(isOpen)) {
        const heir = part.node
          ? undefined
          : latest.parts.find(
              (each) =>
                each.what === part.what &&
                each.file === part.file &&
                !old.parts.some(({ digest }) => digest === each.digest),
            );
        const isCheck = part.node
          ? holds(oldMeaning(part.node) ?? ({ kind: 'other', parts: [] } as never), 'check', 'test') && !isNamed(part)
          : !heir && !!part.content;
        const edit: Edit =
          unneeded.has(part) && !part.node?.unit?.stepPatterns
            ? UNCHANGED
            : isCheck
              ? { verdict: 'weaker', evidence: `${part.what} is gone` }
              : { verdict: 'unknown', evidence: `${part.what} ${heir ? 'was edited' : 'is gone or replaced'}` };
        explained.push({ ...edit, old: part, current: heir });
      }
      const hasNewChecks = explained.some(({ verdict }) => verdict === 'stronger');
      for (const part of come.filter(isOpen))
        explained.push({
          ...(part.node?.unit?.stepPatterns && forNewSteps.has(part)
            ? judgeNewDefinition(part, newMeaning(part.node), [old, latest], around)
            : judgeNewPart(part, newMeaning(part.node), forNewSteps.has(part), hasNewChecks, around)),
          current: part,
        });
    }
  };
}

/** `isForNewSteps` says that only added steps name it. */
function judgeNewPart(
  part: GuardedPart,
  meaning: Meaning | undefined,
  isForNewSteps: boolean,
  hasNewChecks: boolean,
  around: Around,
): Edit {
  if (part.what === 'its snapshot' && hasNewChecks) return { verdict: 'stronger', evidence: 'a snapshot was added' };
  // A method of a suite that its runner finds by name.
  if (roleOf(part) === 'declaration' && meaning?.kind === 'test')
    return { verdict: 'stronger', evidence: 'a case was added' };
  if (isForNewSteps && !part.node?.unit?.fixture) return UNCHANGED;
  const values = meaning && declaredValues(meaning);
  const hazard =
    meaning &&
    values &&
    worstOf([
      judgeAddition(
        { step: meaning, following: [], siblings: [], endsTest: false },
        { ...around, isOld: (binding) => !values.has(binding), valueOf: (binding) => values.get(binding) },
      ),
    ]);
  if (hazard?.verdict === 'weaker' && (roleOf(part) === 'effect' || isForNewSteps)) return hazard;
  if (isForNewSteps && hazard && !isDoubt(hazard)) return UNCHANGED;
  return { verdict: 'unknown', evidence: `${part.what} was added, or now leads elsewhere` };
}
