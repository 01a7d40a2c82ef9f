import { lineFinder } from '../../graph/tokens.ts';
import { folderOf, joinPath, nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import { derive } from '../../store/derive.ts';
import { digest } from '../../store/digest.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { fitsTitle } from '../locator.ts';
import type { TestCase } from '../outline/outline.ts';
import type { GuardedPart } from './part.ts';

interface Entry {
  readonly name: string;
  readonly digest: string;
  readonly line: number;
  readonly endLine: number;
}

/** The entries of a jest, vitest, Bun or node:test snapshot file. */
function readEntries(raw: string): Entry[] {
  const text = raw.replaceAll('\r\n', '\n');
  const lineAt = lineFinder(text);
  const heads = [...text.matchAll(/^exports\[`(.*) \d+`\] = /gm)];
  return heads.map((head, index) => {
    const entry = text.slice(head.index, heads[index + 1]?.index).trimEnd();
    return {
      name: (head[1] as string).replace(/\\(.)/g, '$1'),
      digest: digest(entry),
      line: lineAt(head.index),
      endLine: lineAt(head.index + entry.length),
    };
  });
}

/** An entry is named by the test's titles, joined by a space or `>`, and perhaps a hint after them. */
function belongsTo(test: TestCase, name: string): boolean {
  return [' ', ' > '].some((separator) => {
    const parts = test.chain
      .map((unit) => (unit.titleParts ?? [unit.title]).join('\0'))
      .join(separator)
      .split('\0');
    const endings = ['', ': \0', ' > \0'].map((hint) => `${parts.join('\0')}${hint}`.split('\0'));
    return endings.some((titleParts) =>
      fitsTitle(
        { ...test.unit, title: titleParts[0], titleParts: titleParts.length > 1 ? titleParts : undefined },
        name,
      ),
    );
  });
}

/** The stored snapshots of one test or, without one, of a whole test file. */
export function snapshotParts(
  project: Project,
  snapshot: Snapshot,
  testFile: string,
  test: TestCase | undefined,
): GuardedPart[] {
  const candidates = [
    joinPath(folderOf(testFile), '__snapshots__', `${nameOf(testFile)}.snap`),
    `${testFile}.snapshot`,
  ];
  return [...derive(project.cache, snapshot, 'snapshot-entries', candidates, readEntries)].flatMap(([file, entries]) =>
    entries
      .filter((entry) => !test || belongsTo(test, entry.name))
      .map(({ digest, line, endLine }) => ({
        what: 'its snapshot',
        digest,
        ordered: false,
        targets: [],
        file,
        line,
        endLine,
      })),
  );
}
