import type { RecordOf } from '../../schemas/index.ts';
import { TrothError } from '../base/errors.ts';
import { readRecords } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { BEHAVIOR_FILE, isAddition } from './generated.ts';

/** In the order in which they apply: a name starts with a number that is higher than any before it. */
export const additionsIn = ({ files }: Snapshot): string[] => [...files.keys()].filter(isAddition).sort();

/** `behavior.json` with its additions. They are generated, so damage to one costs a test run and is no error. */
function reader<F extends 'behavior-graph' | 'behavior-doubts'>(format: F, keys: readonly (keyof RecordOf<F>)[]) {
  return perSnapshot(async (project: Project, snapshot: Snapshot): Promise<RecordOf<F> & { notes: string[] }> => {
    const [records, notes] = [[] as RecordOf<F>[], [] as string[]];
    for (const [file, parsed] of await readRecords(project, snapshot, format, [
      BEHAVIOR_FILE,
      ...additionsIn(snapshot),
    ])) {
      const cause = parsed.ok ? '' : `${file}:${parsed.problems[0]?.line}  ${parsed.problems[0]?.message}`;
      if (cause.includes('format version')) throw new TrothError(cause);
      if (parsed.ok) records.push(parsed.value);
      else notes.push(`${cause}; rebuild it with: troth behavior-graph build`);
    }
    const merged = keys.map((key) => [key, Object.assign({}, ...records.map((record) => record[key]))]);
    return { ...Object.fromEntries(merged), notes };
  });
}

export const readFingerprints = reader('behavior-graph', ['fingerprints', 'inputs']);

export const readDoubts = reader('behavior-doubts', ['doubts', 'inputs']);

export const inputsKey = (adapter: string | undefined, file: string | undefined): string => `${adapter}:${file}`;
