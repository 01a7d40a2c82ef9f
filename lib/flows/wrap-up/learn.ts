import { count, lines, sample } from '../../base/output/words.ts';
import { requireRepository } from '../../repo/project.ts';
import { compile } from '../../skills/knowledge/compile.ts';
import { addNode } from '../../skills/knowledge/new-node.ts';
import { readSources } from '../../skills/knowledge/sources.ts';
import { findLessons } from './lessons.ts';
import { keep, type Lesson, recall } from './memory.ts';
import type { PhaseResult, Run } from './phase.ts';
import { branchOf } from './progress.ts';

interface Consent {
  readonly learn: boolean;
  /** Absent when nobody is there to answer. */
  readonly confirm: ((question: string) => Promise<boolean>) | undefined;
}

const describe = ({ title, summary, files }: Lesson): string[] => [
  `${title}${files.length > 0 ? ` (${sample(files, 3)})` : ''}`,
  `  ${summary}`,
];

/**
 * Offers each lesson once, and gives nothing when there is none. With nobody to ask, the lessons wait for `--learn`
 * until others are offered, since the next run no longer sees the work that they came from.
 */
export async function learnPhase(run: Run, { learn, confirm }: Consent): Promise<PhaseResult | undefined> {
  const { project, dryRun } = run;
  const branch = branchOf(requireRepository(project));
  const earlier = recall(project, 'offers');
  const found = (await findLessons(project, await run.change())).filter(
    ({ id }) => !earlier.some((offer) => offer.id === id),
  );
  const waiting = learn ? earlier.filter(({ waitsOn }) => waitsOn === branch) : [];
  if (found.length + waiting.length === 0) return undefined;
  const knowledge = compile(await readSources(project));
  const lessons = [...waiting, ...found].filter(({ id }) => !knowledge.nodes.has(id));
  if (lessons.length === 0) return undefined;
  const offered = { outcome: 'done', detail: lessons.flatMap(describe) } as const;
  if (dryRun) return { ...offered, summary: `would ${learn ? 'keep' : 'offer'} ${count(lessons.length, 'lesson')}` };

  const remember = (waitsOn?: string): void =>
    keep(project, 'offers', [
      ...earlier.map((offer) => (offer.waitsOn === branch ? { ...offer, waitsOn: undefined } : offer)),
      ...found.map((each) => ({ ...each, waitsOn })),
    ]);
  if (!learn && !confirm) {
    remember(branch);
    const command = 'to keep as tentative knowledge:  troth wrap-up --learn';
    return { ...offered, summary: `${count(lessons.length, 'lesson')} offered`, detail: [...offered.detail, command] };
  }
  const written: string[] = [];
  for (const lesson of lessons) {
    if (!learn && !(await confirm?.(lines(describe(lesson), 'Keep this as tentative knowledge?')))) continue;
    written.push((await addNode(project, knowledge, { ...lesson, tags: [lesson.kind], domain: 'lessons' })).file);
  }
  remember();
  const summary = `kept ${written.length} of ${count(lessons.length, 'lesson')} as tentative knowledge`;
  return { outcome: 'done', summary, detail: written, written };
}
