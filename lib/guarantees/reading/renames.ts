import { isOutlined } from '../../languages/languages.ts';
import { changeBetween } from '../../repo/change.ts';
import { derive } from '../../repo/derive.ts';
import type { Sides } from '../moves.ts';
import { MAX_TEXT_BYTES } from '../part.ts';
import type { TestCode } from '../test-code.ts';

/** A name where it is declared or called. A key of a result is none: to rename that changes what callers get. */
const CODE_NAME =
  /\b(?:class|const|let|var|type)\s+([\p{L}_$][\p{L}\p{N}_$]*)|(?<![\p{L}\p{N}_$])([\p{L}_$][\p{L}\p{N}_$]*)(?=\(|<[\w ,]{1,80}>\(| ?[=:] ?(?:async |function\b|\())|^([\p{L}_][\p{L}\p{N}_]*)(?= ?[=:])/gmu;

function namesIn({ project, snapshot }: TestCode, files: readonly string[]): Set<string> {
  const list = (text: string): string[] => [
    ...new Set([...text.matchAll(CODE_NAME)].map(([, a, b, c]) => (a ?? b ?? c) as string)),
  ];
  const large = { maxBytes: MAX_TEXT_BYTES, value: [] };
  return new Set([...derive<string[]>(project.cache, snapshot, 'code-names', files, list, large).values()].flat());
}

/** Tells whether the code under test lost one name and gained another, as it does in a rename. */
export function renameFinder({ before, after }: Sides): (old: string, current: string) => boolean {
  const files = [...changeBetween(before.snapshot, after.snapshot).paths].filter(
    (path) => isOutlined(path) && !before.isSupport(path),
  );
  const [was, is] = [namesIn(before, files), namesIn(after, files)];
  return (old, current) => was.has(old) && !is.has(old) && is.has(current) && !was.has(current);
}
