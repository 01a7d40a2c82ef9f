import { KNOWLEDGE_BASE } from '../../../base/paths.ts';
import { loadAdrs } from '../../../records/adrs.ts';
import { relatedFiles } from '../../../records/related-code.ts';
import { type Behavior, loadSpecs } from '../../../records/specs.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { readText, type Snapshot } from '../../../repo/snapshot.ts';
import { readFingerprints } from '../../../runs/behavior-graph.ts';
import { quoted } from '../../../workers/prompt.ts';
import type { Material } from './material.ts';

const OVERVIEWS = [
  `${KNOWLEDGE_BASE}/reference/SECURITY.md`,
  `${KNOWLEDGE_BASE}/reference/ARCHITECTURE.md`,
  `${KNOWLEDGE_BASE}/principles.md`,
  'SECURITY.md',
  'README.md',
];
/** In characters. */
const DOCUMENT_SIZE = 4000;
const OVERVIEW_SIZE = 12_000;
const INTENT_SIZE = 16_000;

/** What the project says of itself, for prompts. */
export interface Background {
  readonly overview: string;
  /** The specs, decisions and behaviors that bear on some files, the nearest first. */
  intent(files: readonly string[]): string;
  readonly notes: readonly string[];
}

/** Gives the accepted and confirmed behaviors whose fingerprint holds a file. */
export async function behaviorFinder(project: Project, snapshot: Snapshot): Promise<(file: string) => Behavior[]> {
  const { behaviors } = await loadSpecs(project, snapshot);
  const { fingerprints } = await readFingerprints(project, snapshot);
  const live = behaviors.filter(({ state }) => state === 'accepted' || state === 'confirmed');
  return (file) => live.filter(({ id, entry }) => entry === file || fingerprints[id]?.exercises.includes(file));
}

function within(size: number, sections: readonly string[]): string {
  let used = 0;
  const kept = sections.filter((section) => {
    used += section.length;
    return used <= size;
  });
  const omitted = sections.length - kept.length;
  return [...kept, ...(omitted > 0 ? [`(${omitted} more left out for length.)`] : [])].join('\n\n');
}

export async function readBackground(project: Project, snapshot: Snapshot, material: Material): Promise<Background> {
  const { specs, problems } = await loadSpecs(project, snapshot);
  const decisions = (await loadAdrs(project, snapshot)).adrs.filter((adr) => adr.status === 'accepted');
  const behaviorsOn = await behaviorFinder(project, snapshot);
  const document = (heading: string, text: string): string =>
    quoted(heading, material.redact(text).slice(0, DOCUMENT_SIZE));
  const overviews = OVERVIEWS.filter((file) => snapshot.files.has(file));

  function intent(files: readonly string[]): string {
    const behaviors = [...new Set(files.flatMap(behaviorsOn))];
    const records = [...specs.filter((spec) => spec.status !== 'deprecated'), ...decisions];
    const isNear = (record: (typeof records)[number]): boolean =>
      relatedFiles(record.related_code, files).length > 0 || behaviors.some(({ spec }) => spec === record);
    const listed = behaviors.map(({ id, state, title }) => `${id} (${state}): ${title}`).join('\n');
    const summaries = records.flatMap((record) => {
      const says = 'decision' in record ? record.decision || record.title : record.intentional_decisions.join('\n');
      return isNear(record) || says === '' ? [] : [document(record.id, `${record.title}\n${says}`)];
    });
    const sections = [
      ...(listed ? [document('Behaviors whose tests run this code', listed)] : []),
      ...records.filter(isNear).map(({ id, file }) => document(id, readText(snapshot, file) ?? '')),
      ...summaries,
    ];
    return within(INTENT_SIZE, sections) || 'No spec, decision or behavior is recorded for this code.';
  }

  const texts = overviews.map((file) => document(file, readText(snapshot, file) ?? ''));
  const isBare = specs.length === 0 && decisions.length === 0;
  return {
    overview: within(OVERVIEW_SIZE, texts) || 'The project has no overview.',
    intent,
    notes: [
      ...describeProblems(problems),
      ...(isBare ? ['there are no specs or decisions, so the worker cannot tell what is meant'] : []),
    ],
  };
}
