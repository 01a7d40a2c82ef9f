import { compileGlob } from '../../graph/glob.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import type { Project } from '../../project.ts';
import { derive } from '../../store/derive.ts';
import { digest } from '../../store/digest.ts';
import { filesUnder, type Snapshot } from '../../store/snapshot.ts';
import { findTests } from '../locator.ts';
import { readOutlines } from '../outline/dialects.ts';
import type { Behavior } from '../specs.ts';
import { namedPartsFinder } from './named-parts.ts';
import type { Guarantee, GuardedPart } from './part.ts';
import { snapshotParts } from './snapshots.ts';

/** The files that a behavior's `guards` list: each entry is a file, a folder or a glob. */
export function guardedFiles(snapshot: Snapshot, behavior: Behavior): string[] {
  return behavior.guards.flatMap((guard) => {
    const named = filesUnder(snapshot, guard);
    return named.length > 0 ? named : filesUnder(snapshot, '').filter(compileGlob(guard));
  });
}

/** Reads the guarded text of behaviors as it stands in one snapshot. */
export async function guaranteeReader(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
  isSupport: (path: string) => boolean,
): Promise<(behavior: Behavior) => Guarantee> {
  const testFiles = new Set(behaviors.flatMap((behavior) => behavior.test?.file ?? []));
  const imports = await runTimeImports(project, snapshot, testFiles);
  const support = [...testFiles].flatMap((file) => [...imports.closure(file).keys()].filter(isSupport));
  const outlines = readOutlines(project, snapshot, [...testFiles, ...support]);

  function wholeFile(file: string, what: string): GuardedPart {
    // Bytes that are not text all decode alike, so such a file goes by its content id.
    const ofText = (text: string): string | null =>
      text.includes('\ufffd') ? null : digest(text.replaceAll('\r\n', '\n'));
    const content =
      readOutlines(project, snapshot, [file]).get(file)?.digest ??
      derive(project.cache, snapshot, 'text-digest', [file], ofText).get(file);
    return {
      what,
      digest: content ?? snapshot.files.get(file) ?? 'absent',
      ordered: false,
      targets: [],
      file,
      line: 1,
      endLine: Number.MAX_SAFE_INTEGER,
    };
  }

  const namedParts = namedPartsFinder({ imports, outlines, isSupport, wholeFile });

  function testParts(file: string, fragment: string | undefined): Guarantee {
    const outline = outlines.get(file);
    if (!snapshot.files.has(file)) return { parts: [], notes: [] };
    if (!outline || outline.problem) {
      const cause = outline?.problem ?? 'its language has no outline';
      return {
        parts: [wholeFile(file, 'its test file')],
        notes: [`all of ${file} is guarded, since its tests cannot be told apart (${cause})`],
      };
    }
    if (fragment === undefined)
      return { parts: [...namedParts(file, 'all'), ...snapshotParts(project, snapshot, file, undefined)], notes: [] };
    const tests = findTests(outline, fragment);
    if (tests.length === 0) return { parts: [], notes: [] };
    const own = new Set(tests.flatMap((test) => test.chain));
    const focus = outline.units.filter((unit) => unit.focused && !own.has(unit)).slice(0, 1);
    return {
      parts: [
        ...namedParts(
          file,
          tests.map((test) => test.index),
        ),
        ...tests.flatMap((test) => snapshotParts(project, snapshot, file, test)),
        ...focus.map(({ line }) => ({
          what: 'an "only" that leaves its test out',
          digest: 'only',
          ordered: false,
          targets: [],
          file,
          line,
          endLine: line,
        })),
      ],
      notes: [],
    };
  }

  return (behavior) => {
    const { parts, notes } = behavior.test
      ? testParts(behavior.test.file, behavior.test.fragment)
      : { parts: [], notes: [] };
    return {
      parts: [...parts, ...guardedFiles(snapshot, behavior).map((file) => wholeFile(file, 'a file in its guards'))],
      notes,
    };
  };
}
