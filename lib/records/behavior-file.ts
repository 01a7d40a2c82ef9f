import type { RecordOf } from '../../schemas/index.ts';
import { TrothError } from '../base/errors.ts';
import { readRecords } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { BEHAVIOR_FILE } from './generated.ts';

/** `behavior.json` is generated, so damage to it costs a test run and is no error. */
function reader<F extends 'behavior-graph' | 'test-inputs'>(format: F, empty: RecordOf<F>) {
  return perSnapshot(async (project: Project, snapshot: Snapshot): Promise<RecordOf<F> & { notes: string[] }> => {
    const parsed = (await readRecords(project, snapshot, format, [BEHAVIOR_FILE])).get(BEHAVIOR_FILE);
    if (!parsed || parsed.ok) return Object.assign({ notes: [] }, parsed?.value ?? empty);
    const cause = `${BEHAVIOR_FILE}:${parsed.problems[0]?.line}  ${parsed.problems[0]?.message}`;
    if (cause.includes('format version')) throw new TrothError(cause);
    return Object.assign({ notes: [`${cause}; rebuild it with: troth behavior-graph build`] }, empty);
  });
}

export const readFingerprints = reader('behavior-graph', { fingerprints: {}, inputs: {} });

export const readTestInputs = reader('test-inputs', { inputs: {}, doubts: {} });

export const inputsKey = (adapter: string | undefined, file: string | undefined): string => `${adapter}:${file}`;
