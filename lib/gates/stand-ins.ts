import { gained } from '../base/collections.ts';
import { testsOf } from '../languages/languages.ts';
import type { Change } from '../repo/change.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';

// A line that replaces a function outlasts its own test or hook, unless something puts that function back. The text
// only says where to look: lib/gates/replay/replaced.ts finds out by a run.

const ASSIGNED = /(?<!\b(?:this|self|cls))\.(\w+)\s*=(?![=>]|\s*(?:["'`\d[{-]|(?:[tT]rue|[fF]alse|None|null|nil)\b))/g;
const BY_KEY = /\[\s*["'](\w+)["']\s*\]\s*=(?![=>])/g;
const BY_CALL = /(?<!monkeypatch\.)\b(?:defineProperty|setattr|spyOn|stub|replace)\([^,()]+,\s*["'](\w+)["']/g;

const membersSetIn = (text: string): string[] =>
  [ASSIGNED, BY_KEY, BY_CALL].flatMap((form) => [...text.matchAll(form)].map(([, name]) => name as string));

/** For some edited test files, the names of the members that they now set more often. */
export function newStandIns(
  { cache }: Project,
  { base, head }: Change,
  tests: readonly string[],
): Map<string, ReadonlySet<string>> {
  const setIn = (snapshot: Snapshot, files: readonly string[]): Map<string, string[]> =>
    derive(cache, snapshot, 'members-set', files, membersSetIn);
  const isTried = (file: string): boolean => !!testsOf(file).instrumenter && !testsOf(file).onlyCompares;
  const edited = tests.filter((file) => base.files.has(file) && head.files.has(file) && isTried(file));
  const now = [...setIn(head, edited)].filter(([, names]) => names.length > 0);
  const before = setIn(
    base,
    now.map(([file]) => file),
  );
  return new Map(
    now.flatMap(([file, names]) => {
      const added = gained(before.get(file) ?? [], names);
      return added.length > 0 ? [[file, new Set(added)] as const] : [];
    }),
  );
}
