import type { Vote } from '../../../../schemas/security-ledger.ts';
import { LENSES } from '../../../base/vocabulary/security.ts';
import { internalImports, loadWholeGraph } from '../../../graph/code-graph.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Pool } from '../../../workers/pool.ts';
import { citationFaults } from '../citations.ts';
import { type Claim, placeOf, type Sighting } from '../sighting.ts';
import type { Background } from './background.ts';
import type { Material } from './material.ts';
import { challengerPrompt } from './prompts.ts';

/** In characters. */
const FLAGGED_FILE_SIZE = 24_000;
const NEIGHBOUR_SIZE = 5000;
const MAX_NEIGHBOURS = 6;

interface Bench {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly pool: Pool;
  readonly material: Material;
  readonly background: Background;
}

export type Challenged = Sighting & { readonly votes: Vote[] };

export function votesFor({ votes }: Challenged, verdict: Vote['verdict']): number {
  return votes.filter((vote) => vote.verdict === verdict).length;
}

/** A challenger reads no files, so it is given the flagged one, those that import it and those that it imports. */
async function evidenceFinder({ project, snapshot, material, background }: Bench): Promise<(of: Sighting) => string> {
  const graph = await loadWholeGraph(project, snapshot);
  return ({ file, line = 1 }) => {
    const importers = (graph.dependents.get(file) ?? []).filter(material.isReviewable).slice(0, MAX_NEIGHBOURS / 2);
    const imported = internalImports(graph.files.get(file)).filter(material.isReviewable);
    const neighbours = [...new Set([...importers, ...imported])].slice(0, MAX_NEIGHBOURS);
    return [
      '## What the project means to do',
      background.intent([file]),
      '## The flagged code, and some of the files next to it',
      material.excerpt(file, line, FLAGGED_FILE_SIZE),
      ...neighbours.map((neighbour) => material.excerpt(neighbour, 1, NEIGHBOUR_SIZE)),
    ].join('\n\n');
  };
}

function claimOf(cites: string, reason: string): Claim {
  const behavior_ref = /\bBEH-\d+/i.exec(cites)?.[0].toUpperCase();
  const spec_ref = /\b(SPEC|ADR)-\d+/i.exec(cites)?.[0].toUpperCase() ?? cites;
  return { by: 'challenger', reason, ...(behavior_ref ? { behavior_ref } : { spec_ref }) };
}

/** Puts each candidate to the three challengers. A citation stays only if troth finds that its facts hold. */
export async function challenge(bench: Bench, candidates: readonly Sighting[]): Promise<Challenged[]> {
  if (candidates.length === 0) return [];
  const { project, snapshot, pool } = bench;
  const evidenceFor = await evidenceFinder(bench);
  const questions = candidates.flatMap((candidate) => {
    const evidence = evidenceFor(candidate);
    return LENSES.map((lens) => ({
      label: `challenge ${placeOf(candidate)} on ${lens}`,
      prompt: challengerPrompt(candidate, lens, evidence),
    }));
  });
  const answers = await pool.ask(questions, (await project.schemas['security-answers']()).challengerAnswer);

  const judged = candidates.map((candidate, position): Challenged => {
    let claim: Claim | undefined;
    const votes = answers.slice(position * LENSES.length, (position + 1) * LENSES.length).map((answer, index): Vote => {
      const lens = LENSES[index] as Vote['lens'];
      if (!answer.ok) return { lens, verdict: 'no-answer', reason: answer.reason };
      const { verdict, reason, cites } = answer.value;
      if (lens === 'spec-intentional' && verdict === 'refuted' && /\d/.test(cites ?? ''))
        claim = claimOf(cites as string, reason);
      return { lens, verdict, reason };
    });
    const review = votes.every((vote) => vote.verdict === 'upheld') ? 'confirmed' : 'needs-review';
    return { ...candidate, votes, review, claim, note: undefined };
  });
  const citing = judged.filter((candidate) => candidate.claim);
  const citations = citing.map(({ file, claim }) => ({ file, ...claim }));
  const faults = await citationFaults(project, snapshot, citations, pool.record().dry_run ? 'never' : 'unproved');
  return judged.map((candidate) => {
    const fault = faults[citing.indexOf(candidate)];
    return fault
      ? { ...candidate, claim: undefined, note: `a challenger holds it to be meant, but ${fault}` }
      : candidate;
  });
}
