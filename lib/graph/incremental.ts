import { FEW_FILES } from '../languages/contract.ts';
import { SETTINGS_FILE } from '../repo/settings.ts';
import { type Extraction, extractAll, extractInto, type Job } from './extraction.ts';
import { IGNORE_FILE } from './scope.ts';
import { type GraphSlot, readExtraction, storeExtraction } from './stored-extraction.ts';

/** The stored extraction with the edited files resolved again, unless an edit may reach the edges of other files. */
async function patchStored(job: Job, slot: GraphSlot): Promise<Extraction | undefined> {
  const stored = readExtraction(slot, job);
  if (!stored) return undefined;
  const { extraction, edited } = stored;
  const { nodes, consulted } = extraction;
  if (edited.some((path) => consulted.has(path) || path === SETTINGS_FILE || path === IGNORE_FILE)) return undefined;
  const sources = edited.filter((path) => nodes.has(path)).sort();
  if (sources.length === 0) return extraction;
  // So many are stored again, with the rows of all the others.
  if (sources.length > FEW_FILES && job.isBare) return patchStored({ ...job, isBare: false }, slot);
  // A broken configuration file is named only while some import rests on it.
  if ([...consulted.values()].some(Boolean)) return undefined;
  const declarations = (): string => sources.map((path) => nodes.get(path)?.declares ?? '').join('\n');
  const before = declarations();
  await extractInto(extraction, job, sources);
  if (declarations() !== before) return undefined;
  if (sources.length > FEW_FILES) storeExtraction(slot, job.snapshot, extraction);
  return extraction;
}

/** The same as `extractAll`, at the cost of the edited files where that is safe. */
export async function extractIncrementally(job: Job): Promise<Extraction> {
  // What exists under an outside root is not in the snapshot, so nothing stored could be known to be fresh.
  if (!job.backend.incremental || job.outside.length > 0) return extractAll(job);
  const slot: GraphSlot = job.project.cache.slot(
    `graph-${job.backend.name}-${job.snapshot.kind}${job.isWhole ? '-whole' : ''}`,
  );
  const patched = await patchStored(job, slot);
  if (patched) return patched;
  const extraction = await extractAll(job);
  storeExtraction(slot, job.snapshot, extraction);
  return extraction;
}
