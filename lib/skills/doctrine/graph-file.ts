import { existsSync } from 'node:fs';
import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import { sample } from '../../base/output/words.ts';
import type { Wiring } from '../../base/vocabulary/doctrine.ts';
import type { Project } from '../../repo/project.ts';
import { folderOnDisk } from './folder.ts';
import { type Layer, readLayer } from './load.ts';
import { describeEdge } from './model.ts';

const EXTRACTED = 'troth-extract-';

function statements({ nodes, edges }: Wiring): string[] {
  return [...nodes.map(({ urn }) => urn), ...edges.map(describeEdge)];
}

/** Goes into `generated_by`, where it tells a later run whether a person has edited the graph since. */
export function signature({ nodes, edges }: Wiring): string {
  const facts = [
    ...nodes.map(({ urn, label }) => [urn, label]),
    ...edges.map((edge) => [describeEdge(edge), edge.when, edge.reason]),
  ];
  return `${EXTRACTED}${digest(JSON.stringify(facts)).slice(0, 12)}`;
}

export const wasExtracted = (layer: Layer): boolean => layer.generatedBy?.startsWith(EXTRACTED) ?? false;
export const isAsExtracted = (layer: Layer): boolean => layer.generatedBy === signature(layer);

export async function formatExtraction(project: Project, wiring: Wiring): Promise<string> {
  return (await project.schemas['doctrine-graph']()).formatGraph(wiring, signature(wiring));
}

/** The nodes and edges that writing an extraction over a layer would remove. */
export function droppedBy(wiring: Wiring, existing: Wiring): string[] {
  const kept = new Set(statements(wiring));
  return statements(existing).filter((statement) => !kept.has(statement));
}

export async function layerAt(project: Project, path: string): Promise<Layer | undefined> {
  return existsSync(path) ? readLayer(project, folderOnDisk(project, path)) : undefined;
}

export const wouldLoseEdits = (wiring: Wiring, existing: Layer): boolean =>
  !isAsExtracted(existing) && droppedBy(wiring, existing).length > 0;

/** The next step for a graph that differs from its files. It names `--force` only where `extract` would stop without it. */
export function howToExtract(wiring: Wiring, existing: Layer): string {
  return wouldLoseEdits(wiring, existing)
    ? 'Make the graph and the files agree by hand, or drop what only the graph states:  troth doctrine extract --force'
    : 'Write the graph, and commit it too:  troth doctrine extract';
}

/** What an earlier extraction wrote may go. What a person has added since may not. */
export function requireNothingLost(file: string, wiring: Wiring, existing: Layer): void {
  const dropped = droppedBy(wiring, existing);
  if (isAsExtracted(existing) || dropped.length + existing.problems.length === 0) return;
  throw new TrothError(
    `${file} holds what no reference states: ${sample(dropped, 3) || 'text that is not a graph'}`,
    'Add it to the artifact files, or give --force to drop it.',
  );
}
