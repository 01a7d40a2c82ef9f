import { count, sample } from '../../../base/output/words.ts';
import { leavesProject } from '../../../base/paths.ts';
import { CATEGORIES, type Category, compareSeverity } from '../../../base/vocabulary/security.ts';
import type { Project } from '../../../repo/project.ts';
import type { Pool } from '../../../workers/pool.ts';
import { isNear, type Sighting } from '../sighting.ts';
import type { Background } from './background.ts';
import type { Batch } from './material.ts';
import { batchPacket, finderPrompt } from './prompts.ts';

/** A search is dry after this many rounds in a row bring nothing new. */
const DRY_ROUNDS = 2;

/** One category in one batch of files. */
interface Search {
  readonly category: Category;
  readonly batch: Batch;
  readonly label: string;
  readonly packet: string;
  emptyRounds: number;
}

export interface Gap {
  readonly category: Category;
  readonly files: readonly string[];
  readonly reason: string;
}

export interface Finds {
  readonly candidates: readonly Sighting[];
  /** The searches that did not finish. */
  readonly gaps: readonly Gap[];
}

/** Adds a candidate unless it repeats one, of which the graver stays. Says whether it was new. */
function merge(candidates: Sighting[], candidate: Sighting): boolean {
  const index = candidates.findIndex((other) => other.category === candidate.category && isNear(other, candidate));
  const twin = candidates[index];
  if (!twin) candidates.push(candidate);
  else if (compareSeverity(candidate.severity, twin.severity) < 0) candidates[index] = candidate;
  return !twin;
}

/** Runs the six finders over every batch: once or, given more rounds, each until it is dry. */
export async function runFinders(
  project: Project,
  pool: Pool,
  background: Background,
  batches: readonly Batch[],
  maxRounds: number | undefined,
): Promise<Finds> {
  const { finderAnswer } = await project.schemas['security-answers']();
  const candidates: Sighting[] = [];
  const gaps: Gap[] = [];
  let searches = batches.flatMap((batch): Search[] => {
    const packet = batchPacket(background, batch);
    const where = sample(batch.files, 1);
    return CATEGORIES.map((category) => ({
      category,
      batch,
      packet,
      label: `${category} in ${where}`,
      emptyRounds: 0,
    }));
  });
  for (let round = 1; round <= (maxRounds ?? 1) && searches.length > 0; round++) {
    const questions = searches.map(({ category, batch, packet, label }) => {
      const found = candidates.filter((each) => each.category === category && batch.files.includes(each.file));
      return {
        label: `find ${label}${round > 1 ? `, round ${round}` : ''}`,
        prompt: finderPrompt(packet, category, round, found),
      };
    });
    const answers = await pool.ask(questions, finderAnswer);
    const unfinished: Search[] = [];
    for (const [index, answer] of answers.entries()) {
      const search = searches[index] as Search;
      const { category, batch } = search;
      if (!answer.ok) {
        gaps.push({ category, files: batch.files, reason: answer.reason });
        continue;
      }
      const novelties = answer.value.findings.map(({ file, line, ...about }) => {
        const place = leavesProject(file) ? { file: '' } : { file, line };
        return merge(candidates, { ...about, ...place, source: 'worker', category });
      });
      search.emptyRounds = novelties.includes(true) ? 0 : search.emptyRounds + 1;
      if (maxRounds !== undefined && search.emptyRounds < DRY_ROUNDS) unfinished.push(search);
    }
    searches = unfinished;
  }
  const reason = `not dry after ${count(maxRounds ?? 1, 'round')} (--max-rounds)`;
  for (const { category, batch } of searches) gaps.push({ category, files: batch.files, reason });
  return { candidates, gaps };
}
