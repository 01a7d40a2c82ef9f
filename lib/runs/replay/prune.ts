import { groupBy } from '../../base/collections.ts';
import { folderOf } from '../../base/paths.ts';
import { isOutlined, languageOf, testsOf } from '../../languages/languages.ts';
import { findTests, type Locator } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { isNamedAsTest } from '../../languages/test-files.ts';
import type { Project } from '../../repo/project.ts';
import { readTexts, type Snapshot } from '../../repo/snapshot.ts';
import type { Splice } from '../../syntax/mutation.ts';
import type { Outline, Unit } from '../../syntax/outline.ts';
import { NAME, spliced, withoutName } from '../../syntax/splices.ts';
import { overlaid } from '../copy/overlay.ts';
import { outlinedText } from '../source-trees.ts';
import { hasInlineTests, type Sides } from './sides.ts';

type Placed = Unit & { readonly start: number; readonly end: number };

interface Draft {
  readonly file: string;
  readonly text: string;
  readonly units: readonly Placed[];
  readonly cut: Set<Placed>;
}

const holds = (outer: Placed, inner: Placed): boolean => outer.start <= inner.start && inner.end <= outer.end;

function draftOf(file: string, text: string, outline: Outline, tests: readonly Locator[]): Draft {
  const units = outline.units.filter((unit): unit is Placed => unit.start !== undefined && unit.end !== undefined);
  const named = tests.flatMap((test) => (test.file === file && test.fragment ? findTests(outline, test.fragment) : []));
  const cut = new Set(units.filter((unit) => named.some((test) => test.unit === unit)));
  for (const suite of units.filter(({ role }) => role === 'suite')) {
    const inside = units.filter((unit) => unit.role === 'test' && !unit.standsAlone && holds(suite, unit));
    if (inside.length > 0 && inside.every((unit) => cut.has(unit))) cut.add(suite);
  }
  return { file, text, units, cut };
}

const isLeft = ({ cut }: Draft, unit: Placed): boolean =>
  ![...cut].some((each) => each === unit || (each.role !== 'import' && holds(each, unit)));

function usedIn(draft: Draft): Set<string | undefined> {
  const left = draft.units.filter((unit) => isLeft(draft, unit));
  const others = (unit: Unit): string[] =>
    unit.uses.map((use) => use.split('.')[0] as string).filter((name) => !unit.declares?.includes(name));
  return new Set(left.flatMap((unit) => [...others(unit), ...(unit.requests ?? [])]));
}

function textOf({ text, units, cut }: Draft): string {
  const splices = [...groupBy(cut, ({ start }) => start).values()].map((gone): Splice => {
    const { start, end, role } = gone[0] as Placed;
    if (role === 'import' && units.some((unit) => unit.role === role && unit.start === start && !cut.has(unit)))
      return {
        start,
        end,
        put: gone.flatMap(({ declares = [] }) => declares).reduce(withoutName, text.slice(start, end)),
      };
    const [keywords = ''] =
      /(\b(export|default|import|var|const|type) +)+$/.exec(text.slice(Math.max(0, start - 40), start)) ?? [];
    return { start: start - keywords.length, end, put: '' };
  });
  return spliced(text, splices);
}

/**
 * The old test code less some tests, and less the helpers and imports that then serve nothing. Those may name what the
 * change deleted, which would keep the other tests of the file or package from loading.
 */
export async function pruned(
  project: Project,
  sides: Sides,
  mix: Snapshot,
  tests: readonly Locator[],
): Promise<Snapshot> {
  const files = [...sides.tests, ...sides.harness.keys()].filter(
    (path) => sides.isSupport(path) || (hasInlineTests(sides, path) && testsOf(path).linker),
  );
  const outlines = await readOutlines(project, mix, [...files, ...tests.map(({ file }) => file)]);
  const latest = await readOutlines(project, sides.change.head, outlines.keys());
  const drafts = [...outlines].map(([file, outline]) => draftOf(file, outlinedText(mix, file), outline, tests));
  const sees = (user: string, file: string): boolean =>
    languageOf(user) === languageOf(file) &&
    (testsOf(file).sharesFolder ? folderOf(user) === folderOf(file) : !isNamedAsTest(file));
  const bystanders = [...mix.files.keys()].filter(
    (path) =>
      isOutlined(path) && !outlines.has(path) && sides.isSupport(path) && drafts.some(({ file }) => sees(path, file)),
  );
  const words = new Map([...readTexts(mix, bystanders)].map(([path, text]) => [path, new Set(text.match(NAME))]));
  const usedAtFirst = new Map(drafts.map((draft) => [draft, usedIn({ ...draft, cut: new Set() })]));

  for (let isGrowing = true; isGrowing; ) {
    isGrowing = false;
    for (const draft of drafts) words.set(draft.file, new Set(textOf(draft).match(NAME)));
    for (const draft of drafts) {
      const [used, { file }] = [usedIn(draft), draft];
      const isWanted = (unit: Unit, name: string): boolean =>
        used.has(name) ||
        !/^[\w$]+$/.test(name) ||
        (!!unit.exports?.includes(name) &&
          [...words].some(([user, names]) => user !== file && sees(user, file) && names.has(name)));
      const isSuspect = (unit: Unit): boolean =>
        !latest.get(file)?.units.some(({ digest, role }) => digest === unit.digest && role === unit.role) ||
        !!unit.declares?.some((name) => usedAtFirst.get(draft)?.has(name));
      for (const unit of draft.units) {
        const isHelper =
          (unit.role === 'import' || unit.role === 'declaration') &&
          (unit.scope === -1 || !!testsOf(file).linker) &&
          !unit.fixture;
        if (!isHelper || !unit.declares?.length || draft.cut.has(unit) || !isSuspect(unit)) continue;
        if (unit.declares.some((name) => isWanted(unit, name))) continue;
        draft.cut.add(unit);
        isGrowing = true;
      }
    }
  }
  const edits = new Map(drafts.filter(({ cut }) => cut.size > 0).map((draft) => [draft.file, textOf(draft)]));
  return edits.size > 0 ? overlaid(mix, edits) : mix;
}
