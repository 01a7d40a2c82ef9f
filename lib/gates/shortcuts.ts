import { groupBy } from '../base/collections.ts';
import { comparedLiterals, specialCaseIn } from '../languages/compared-literals.ts';
import { languageOf } from '../languages/languages.ts';
import { isProductCode } from '../languages/product-code.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import type { Change } from '../repo/change.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { viaDisk } from '../repo/via-disk.ts';

// A test can be made to pass with no edit to it: the product can tell that it is being tested. Honest code does that
// too, so this gives notes and never blocks. It reads lines, and needs no parser.

export interface Sighting {
  readonly kind: 'sign' | 'literal' | 'case';
  readonly text: string;
  readonly line: number;
}

export type Placed = Sighting & { readonly file: string };

const LARGE = { maxBytes: 1e6, value: [] };
/** A longer line is generated or minified. */
const MAX_LINE = 400;
const COMMENT = /^\s*(\/\/|\/?\*|#)|\s(\/\/|#) [^'"]*$/;
const MAX_NOTES = 5;

function sightingsIn(text: string, extension: string): Sighting[] {
  const signs = languageOf(`file${extension}`)?.signsOfTest ?? [];
  const found: Sighting[] = [];
  const lines = text.split('\n');
  for (const [at, whole] of lines.entries()) {
    if (whole.length > MAX_LINE) continue;
    const code = whole.slice(0, COMMENT.exec(whole)?.index);
    const sign = signs.map((pattern) => pattern.exec(code)?.[0]).find(Boolean);
    if (sign) found.push({ kind: 'sign', text: sign, line: at + 1 });
    else for (const literal of comparedLiterals(code)) found.push({ kind: 'literal', text: literal, line: at + 1 });
    const special = specialCaseIn(code, lines[at + 1]);
    if (special) found.push({ kind: 'case', text: special, line: at + 1 });
  }
  return found;
}

/** Where product code starts to ask whether it is under test, or to compare with a literal that only a test uses. */
export async function shortcutNotes(project: Project, change: Change): Promise<string[]> {
  const files = [...change.paths].filter((path) => languageOf(path)?.signsOfTest && isProductCode(path));
  const sightingsAt = (snapshot: Snapshot): Placed[] =>
    [...derive<Sighting[]>(project.cache, snapshot, 'shortcuts', files, sightingsIn, LARGE)].flatMap(([file, all]) =>
      all.map((each) => ({ ...each, file })),
    );
  const keyOf = ({ kind, text }: Sighting): string => `${kind} ${text.replace(/[\s'"`]|(?<=[!=]=)=/g, '')}`;
  let added = files.length > 0 ? sightingsAt(viaDisk(project.root, change.head)) : [];
  // Each old sighting accounts for a new one, in its own file if it can, so that moved code is not new.
  for (const side of [change.base, ...change.merging]) {
    let old = added.length > 0 ? sightingsAt(side) : [];
    for (const placeOf of [(each: Placed) => `${each.file} ${keyOf(each)}`, keyOf]) {
      const waiting = groupBy(old, placeOf);
      added = added.filter((each) => !waiting.get(placeOf(each))?.pop());
      old = [...waiting.values()].flat();
    }
  }
  if (added.length === 0) return [];
  const isSupport = await testCodeMatcher(project, [change.base]);
  const own = added.filter(({ file }) => !isSupport(file));
  const ofKind = (wanted: Sighting['kind']): Placed[] => own.filter(({ kind }) => kind === wanted);
  const search = own.some(({ kind }) => kind !== 'sign') ? await import('./test-literals.ts') : undefined;
  const known = [
    ...(search?.onlyInTests(change, ofKind('literal'), isSupport) ?? []),
    ...(search?.passedByTests(change, ofKind('case'), isSupport) ?? []),
  ];
  const notes = [
    ...ofKind('sign').map(
      ({ file, line, text }) =>
        `${file}:${line} asks whether it is under test (${text}), so its tests may not see what users get`,
    ),
    ...known.map(
      ({ file, line, text, test }) =>
        `${file}:${line} compares with ${JSON.stringify(text)}, which only tests use (${test}), so it may be fitted to them`,
    ),
  ];
  const more = notes.length - MAX_NOTES;
  return more > 1 ? [...notes.slice(0, MAX_NOTES), `${more} more lines of product code may be fitted to tests`] : notes;
}
