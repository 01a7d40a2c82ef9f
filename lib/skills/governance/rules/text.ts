import { digest } from '../../../base/digest.ts';
import { oneLine } from '../../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../../base/paths.ts';
import { decode, MAX_FILE_BYTES, readEach } from '../../../repo/snapshot.ts';
import type { Breach, Inspector } from './rules.ts';

/** For each megabyte of a file, and at least once. A sound pattern needs a thousandth of it. */
const TIME_LIMIT_SECONDS = 2;
const MAX_SHOWN = 200;

type Match = readonly [line: number, matched: string, wholeLine: string];

function matchLines(text: string, expressions: readonly RegExp[]): Match[] {
  if (text.includes('\0')) return [];
  return text.split(/\r\n?|\n/).flatMap((line, index): Match[] => {
    const found = expressions.map((expression) => expression.exec(line)).find((match) => match !== null);
    return found ? [[index + 1, found[0].slice(0, MAX_SHOWN), line.trim().slice(0, MAX_SHOWN)]] : [];
  });
}

/** Gives nothing when time runs out. Only a `vm` script can be stopped in the middle of a regular expression. */
async function limitedMatcher(patterns: readonly string[]): Promise<(text: string) => Match[] | undefined> {
  const { createContext, Script } = await import('node:vm');
  const expressions = patterns.map((source) =>
    source.startsWith('(?i)') ? new RegExp(source.slice('(?i)'.length), 'i') : new RegExp(source),
  );
  const [context, script] = [createContext({}), new Script('match()')];
  return (text) => {
    context.match = () => matchLines(text, expressions);
    try {
      return script.runInContext(context, { timeout: TIME_LIMIT_SECONDS * 1000 * Math.ceil((text.length + 1) / 1e6) });
    } catch {
      return undefined;
    }
  };
}

/** `forbid_text`, line by line. Records may speak of what they forbid, so they are never searched. */
export const inspectText: Inspector = async (project, snapshot, rule, paths, isCovered) => {
  const files = paths.filter((path) => path !== rule.source.file && !isWithin(path, KNOWLEDGE_BASE) && isCovered(path));
  if (files.length === 0) return { breaches: [], unchecked: [], unresolved: [] };
  const shelf = project.cache.shelf<Match[]>('forbidden-text');
  const patternsId = digest(JSON.stringify(rule.patterns));
  const keyOf = (path: string): string => `${patternsId}${snapshot.files.get(path)}`;
  const unseen = files.filter((path) => shelf.get(keyOf(path)) === undefined);
  const unchecked: { file: string; reason: string }[] = [];
  const match = unseen.length > 0 ? await limitedMatcher(rule.patterns) : undefined;
  for (const [file, bytes] of readEach(snapshot, unseen)) {
    if (!bytes) {
      unchecked.push({ file, reason: `it is over the limit of ${MAX_FILE_BYTES / 1e6} MB` });
      continue;
    }
    const matches = match?.(decode(bytes));
    if (!matches) {
      unchecked.push({ file, reason: 'its pattern ran out of time here, and later files were not searched' });
      break;
    }
    shelf.set(keyOf(file), matches);
  }
  const breaches = files.flatMap((file) =>
    (shelf.get(keyOf(file)) ?? []).map(
      ([line, matched, wholeLine]): Breach => ({
        file,
        line,
        subject: oneLine(matched),
        message: `holds "${oneLine(matched)}"`,
        text: wholeLine,
        detail: [wholeLine],
      }),
    ),
  );
  return { breaches, unchecked, unresolved: [] };
};
