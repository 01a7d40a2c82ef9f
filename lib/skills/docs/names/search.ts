import { decode } from '../../../base/text.ts';
import { languageOf } from '../../../languages/languages.ts';
import { readEach, type Snapshot } from '../../../repo/snapshot.ts';
import { declaresNames, LARGE } from './declarations.ts';

const partsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

/**
 * Gives the files of a snapshot that may declare one of some words, which are among `all`. Commits share most of their
 * files, so each version is read once, however many snapshots are asked about.
 */
export function declarerFinder(all: readonly string[]): (snapshot: Snapshot, words: readonly string[]) => string[] {
  const wanted = new Set(all.flatMap(partsOf));
  const partsById = new Map<string | undefined, ReadonlySet<string>>();
  return (snapshot, words) => {
    const paths = [...snapshot.files.keys()].filter(declaresNames);
    const unread = paths.filter((path) => !partsById.has(snapshot.files.get(path)));
    for (const [path, bytes] of readEach(snapshot, unread, LARGE.maxBytes)) {
      const [text, declaring] = [bytes ? decode(bytes) : '', languageOf(path)?.declaring];
      const parts = partsOf(declaring ? (text.match(declaring) ?? []).join(' ') : text);
      partsById.set(snapshot.files.get(path), new Set(parts.filter((part) => wanted.has(part))));
    }
    const sought = words.map(partsOf);
    return paths.filter((path) => {
      const present = partsById.get(snapshot.files.get(path));
      return sought.some((parts) => parts.every((part) => present?.has(part)));
    });
  };
}
