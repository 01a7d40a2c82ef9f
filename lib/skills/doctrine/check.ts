import { digest } from '../../base/digest.ts';
import type { Finding, Judgment } from '../../base/finding.ts';
import { sample } from '../../base/output/words.ts';
import type { Project } from '../../repo/project.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import { readActionIndexes, readArtifacts } from './artifacts.ts';
import { calibrate } from './calibrate.ts';
import { extract } from './extract.ts';
import { missingFiles, staleGraph } from './freshness.ts';
import { isAsExtracted, wasExtracted } from './graph-file.ts';
import { type Doctrine, hasGraph, layersOf } from './load.ts';
import { checkParity, ledgerIn, readLedger } from './parity.ts';
import { doctrineFinding, validateDoctrine } from './validate.ts';

const only = (findings: readonly Finding[]): Judgment => ({ findings, notes: [] });

/** For a folder in which no artifact file and no action index was found. */
function withoutSources(doctrine: Doctrine): Judgment {
  const { snapshot, path } = doctrine.own.folder;
  if (wasExtracted(doctrine.own))
    return { findings: [], notes: [`${path} has a graph and no artifact files, so prompts get only its labels`] };
  const strays = hasGraph(doctrine)
    ? []
    : filesUnder(snapshot, path).filter((file) => /\.ya?ml$/i.test(file) && !file.includes('/_proposed/'));
  const note = `not read as doctrine, since artifacts belong in folders such as ${path}/directives: ${sample(strays)}`;
  return { findings: [], notes: strays.length > 0 ? [note] : [] };
}

/** Holds the project's graph against the files beside it. Each step stops the later ones, which would repeat its cause. */
async function checkSources(project: Project, doctrine: Doctrine): Promise<Judgment> {
  const { folder } = doctrine.own;
  const artifacts = await readArtifacts(project, folder);
  const indexes = await readActionIndexes(project, folder);
  const fix = 'Correct that line, then run: troth doctrine check';
  const problems = [...artifacts.problems, ...indexes.problems];
  if (problems.length > 0)
    return only(problems.map((at) => doctrineFinding('unreadable-artifact', at, at.message, fix)));
  if (artifacts.records.length + indexes.records.length === 0) return withoutSources(doctrine);

  const extraction = await extract(project, folder, doctrine);
  const missing = missingFiles(doctrine, artifacts.records, extraction);
  if (missing.length > 0) return only(missing);
  const { ledger, faults } = await readLedger(project, folder.snapshot, ledgerIn(folder));
  if (faults.length > 0) return only(faults);
  const hasParity = indexes.records.length > 0 && folder.graphFiles.length > 0;
  // Once every reference and index is deleted, the graph is the only place where the edges stand.
  const isExact = isAsExtracted(doctrine.own) && extraction.edges.length > 0 && ledger.entries.length === 0;
  const stale = staleGraph(doctrine, extraction, isExact ? 'all' : hasParity ? 'nodes' : 'additions');
  return only(stale.length > 0 || !hasParity ? stale : checkParity(doctrine, extraction, ledger).findings);
}

async function judge(project: Project, doctrine: Doctrine): Promise<Judgment> {
  const faults = validateDoctrine(doctrine);
  if (faults.length > 0) return only(faults);
  const sources = await checkSources(project, doctrine);
  if (sources.findings.length > 0) return sources;
  return { ...sources, findings: calibrate(doctrine.graph, doctrine.threshold).findings };
}

/** Whether the graph is sound, true to its files, and calibrated. The answer is kept until one of those files changes. */
export async function checkDoctrine(project: Project, doctrine: Doctrine): Promise<Judgment> {
  const contents = layersOf(doctrine).map(({ folder: { snapshot, path, graphFiles } }) => [
    graphFiles,
    filesUnder(snapshot, path).map((file) => [file, snapshot.files.get(file)]),
  ]);
  const key = digest(JSON.stringify([contents, doctrine.threshold]));
  const shelf = project.cache.shelf<Judgment>('doctrine-check');
  const stored = shelf.get(key);
  if (stored) return stored;
  const judgment = await judge(project, doctrine);
  shelf.set(key, judgment);
  return judgment;
}
