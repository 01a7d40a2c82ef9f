import type { RecordOf } from '../../schemas/index.ts';
import { TrothError } from '../errors.ts';
import { KNOWLEDGE_BASE } from '../paths.ts';
import type { Project } from '../project.ts';
import { readRecords } from '../store/derive.ts';
import { perSnapshot, type Snapshot } from '../store/snapshot.ts';

export const BEHAVIOR_FILE = `${KNOWLEDGE_BASE}/.graph/behavior.json`;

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
