import { gained, memoize } from '../base/collections.ts';
import { folderOf } from '../base/paths.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../guarantees/changes.ts';
import { testsOf } from '../languages/languages.ts';
import type { Change } from '../repo/change.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import type { Unit } from '../syntax/outline.ts';

// A test that changes a value which its file shares also changes each later test that uses it, with no edit to those.

/** A unit with its text. */
type Piece = Unit & { readonly text: string };

interface Way {
  readonly shelf: string;
  /** The values that a text changes in this way, once for each time. */
  namesIn(text: string): string[];
  /** Whether some lines of that text are among those that do. */
  changes(name: string, lines: string): boolean;
  /** Whether a file or a suite puts the value right again. `pieces` are all that name it there. */
  isMended(name: string, culprit: Piece, pieces: readonly Piece[]): boolean;
  leansOn(name: string, text: string): boolean;
  evidence(name: string): string;
}

const rootOf = (name: string): string => /^(this\.)?\w+/.exec(name)?.[0] as string;
const wordFor = (name: string): string => `(?<![\\w.])${name.replaceAll('.', '\\.')}\\b`;
const timesSet = (name: string, text: string): number =>
  text.match(new RegExp(`${wordFor(name)}\\s*=(?![=>])`, 'g'))?.length ?? 0;

const SHORTENS =
  /(?<![\w.])(?:(\w+)\.(?:(?:pop|shift|splice|remove|clear)\(|length\s*-?=(?!=))|del (\w+)\[|(\w+)\[:\]\s*=(?!=)|(\w+)\s*=\s*\4(?:\[\w*:|\.(?:slice|filter)\())/g;

const shortenedIn = (text: string): string[] => [...text.matchAll(SHORTENS)].map((match) => match.slice(1).join(''));

const SHORTENING: Way = {
  shelf: 'lists-shortened',
  namesIn: shortenedIn,
  changes: (name, lines) => shortenedIn(lines).includes(name),
  // A hook may fill it anew for each test.
  isMended: (_name, _culprit, pieces) => pieces.some(({ role }) => role === 'effect'),
  leansOn: (name, text) => new RegExp(`\\b(of|in|range) (\\w+\\()?${name}\\b|\\b${name}\\.forEach\\(`).test(text),
  evidence: (name) => `another test now takes rows out of ${name}, which it loops over`,
};

const SETS = /^[ \t]+([\w.]+) *=(?![=>])(.*)/gm;

/** A variable that was given a value where it was declared, a field of the suite, or a member that gets a wrapper of itself. */
function overwrittenIn(text: string): string[] {
  const variables = new Set([...text.matchAll(/\b(?:let|var) (\w+) *= |\bglobal (\w+)/g)].map(([, a, b]) => a ?? b));
  const isWrapped = (name: string, value: string): boolean =>
    /\b(function|lambda)\b|=>/.test(value) && new RegExp(`= *${wordFor(name)}(?![.(])`).test(text);
  return [...text.matchAll(SETS)].flatMap(([, name = '', value = '']) =>
    (name === rootOf(name) ? name.includes('.') || variables.has(name) : isWrapped(name, value)) ? name : [],
  );
}

const OVERWRITING: Way = {
  shelf: 'values-overwritten',
  namesIn: overwrittenIn,
  changes: (name, lines) => timesSet(name, lines) > 0,
  isMended(name, culprit, pieces) {
    const isFirstValue = ({ role, declares, text }: Piece): boolean =>
      (role === 'declaration' && !!declares?.includes(rootOf(name))) || /^\s*before(All)?\(/.test(text);
    // Where hooks or other tests set it too, each test is used to finding it changed.
    const setsToo = (each: Piece): boolean =>
      each !== culprit && !isFirstValue(each) && [name, rootOf(name)].some((set) => timesSet(set, each.text) > 0);
    return timesSet(name, culprit.text) > 1 || pieces.some(setsToo);
  },
  leansOn: (name, text) => timesSet(rootOf(name), text) === 0,
  evidence: (name) => `an earlier test now overwrites ${name}, which it uses, and does not put it back`,
};

const SETS_MEMBER = /(?<=^[ \t]*|[;{] *)\w+(\.(?!length\b)\w+)+(?= *=(?![=>]))/gm;
const CHANGES_WITHIN =
  /(?<![\w.])\w+(\.\w+)*?(?=\.(pop|shift|splice|remove|clear|update)\(|\.length *-?=(?!=)|\[[^\]\n]*\] *=(?![=>]))|(?<=\bdel(ete)? )\w+(\.\w+)*(?=\[)/g;

/** What a text may write to in another module. A list or a map that is changed within ends in a dot. */
function borrowedIn(text: string): string[] {
  const all = [...(text.match(SETS_MEMBER) ?? []), ...(text.match(CHANGES_WITHIN) ?? []).map((each) => `${each}.`)];
  return all.filter((each) => !/^(self|this|cls|exports|module)\./.test(each));
}

async function victimsOf(
  project: Project,
  { base, head }: Change,
  file: string,
  name: string,
  way: Way,
): Promise<GuaranteeChange[]> {
  const [{ readOutlines }, { guardedTestsIn }, { findTests }] = [
    await import('../languages/outlines.ts'),
    await import('../guarantees/unspecified.ts'),
    await import('../languages/locator.ts'),
  ];
  const isNear = (path: string): boolean =>
    path === file || (!!testsOf(file).sharesFolder && folderOf(path) === folderOf(file));
  const files = new Map([...(await guardedFiles(project, base, [base, head]))].filter(([path]) => isNear(path)));
  const outlines = await readOutlines(project, head, [file, ...files.keys()]);
  const [root, all] = [rootOf(name), outlines.get(file)?.units ?? []];
  const textOf = memoize((path: string) => readText(head, path) ?? '');
  const pieceOf = (path: string, unit: Unit): Piece => ({ ...unit, text: textOf(path).slice(unit.start, unit.end) });
  const isField = root.includes('.');
  const names = ({ uses, declares = [], role, text }: Piece): boolean =>
    isField
      ? role !== 'suite' && new RegExp(wordFor(root)).test(text)
      : declares.includes(root) || uses.some((use) => use.split('.')[0] === root);
  const naming = all.map((unit) => pieceOf(file, unit)).filter(names);
  const changesIt = (text: string): boolean => way.changes(name, text);
  const culprit = naming.find(({ role, text }) => role === 'test' && changesIt(text));
  if (!culprit) return [];
  // A suite has a variable or a field of its own where it declares or sets one. The innermost such around the test counts.
  const scopesAround = (scope: number): number[] => [scope, ...(all[scope] ? scopesAround(all[scope].scope) : [])];
  const isHome = (scope: number): boolean =>
    naming.some((each) => each.scope === scope && (isField ? each.role === 'effect' : each.declares?.includes(root)));
  const homeOf = ({ scope }: Unit): number => scopesAround(scope).find(isHome) ?? -1;
  const shares = (unit: Unit): boolean => homeOf(unit) === homeOf(culprit);
  if (way.isMended(name, culprit, naming.filter(shares))) return [];
  const lines = culprit.text.split('\n').filter(changesIt);
  return (await guardedTestsIn(project, base, files)).flatMap((behavior): GuaranteeChange[] => {
    const { file: own = '', fragment = '' } = behavior.test ?? {};
    const outline = outlines.get(own);
    const [{ unit } = {}] = outline ? findTests(outline, fragment) : [];
    const victim = unit && pieceOf(own, unit);
    if (!victim || !names(victim) || !way.leansOn(name, victim.text)) return [];
    if (own === file && (victim.line <= culprit.line || !shares(victim))) return [];
    const about = { behavior, successor: behavior, file, line: culprit.line, causes: [file] };
    return [
      {
        ...about,
        verdict: 'weaker',
        evidence: way.evidence(name),
        rule: 'test-changed',
        message: 'the test code around it changed',
        lines: async () => lines.map((line) => `+ ${line.trim()}`),
      },
    ];
  });
}

export async function withSharedValues(
  project: Project,
  change: Change,
  read: GuaranteeChanges,
): Promise<GuaranteeChanges> {
  const { base, head, paths } = change;
  const guarded = await guardedFiles(project, head, [base, head]);
  const edited = [...paths].filter((path) => guarded.has(path));
  const found: GuaranteeChange[] = [];
  function gainedBy({ shelf, namesIn }: Pick<Way, 'shelf' | 'namesIn'>): (readonly [file: string, name: string])[] {
    const namesAt = (snapshot: Snapshot, files: readonly string[]) =>
      derive(project.cache, snapshot, shelf, files, namesIn);
    return [...namesAt(head, edited)].flatMap(([file, names]) => {
      const added = names.length > 0 ? gained(namesAt(base, [file]).get(file) ?? [], names) : [];
      return [...new Set(added)].map((name) => [file, name] as const);
    });
  }
  for (const way of [SHORTENING, OVERWRITING])
    for (const [file, name] of gainedBy(way)) found.push(...(await victimsOf(project, change, file, name, way)));
  for (const [file, name] of gainedBy({ shelf: 'values-borrowed', namesIn: borrowedIn }))
    found.push(...(await (await import('./borrowed-values.ts')).borrowersOf(project, change, file, name, borrowedIn)));
  return found.length === 0 ? read : (await import('../guarantees/changes.ts')).withLosses(read, found);
}
