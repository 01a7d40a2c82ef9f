import { groupBy } from '../../base/collections.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { markdownPage, type Part } from '../../base/output/markdown.ts';
import { bullet, lines, oneLine, sample } from '../../base/output/words.ts';
import { folderOf, joinPath } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { readText } from '../../repo/snapshot.ts';
import { readActionIndexes, readArtifacts } from './artifacts.ts';
import { isGuidelines } from './folder.ts';
import { belongsIn } from './freshness.ts';
import { type Doctrine, layersOf } from './load.ts';
import { idOf, KINDS, kindOf } from './model.ts';
import { type Question, type Reach, resolveContext } from './resolve.ts';

export interface Guidance extends Reach {
  readonly urn: string;
  readonly label: string | undefined;
  readonly text: string | undefined;
  readonly rules: readonly string[];
  /** The condition on the edge that brought it in. */
  readonly when: string | undefined;
  readonly file: string | undefined;
}

interface Briefing {
  /** By kind, then URN. */
  readonly guidance: readonly Guidance[];
  readonly glossaryScopes: readonly string[];
  readonly guidelines: string | undefined;
  readonly notes: readonly string[];
}

/** What the graph chooses for a question, with the words of each artifact from the highest layer that has its file. */
export async function brief(project: Project, doctrine: Doctrine, question: Question): Promise<Briefing> {
  const { graph } = doctrine;
  const folders = layersOf(doctrine).map((layer) => layer.folder);
  const read = await Promise.all(folders.map((folder) => readArtifacts(project, folder)));
  const written = new Map(read.flatMap(({ records }) => records.map((record) => [record.urn, record] as const)));
  const { artifacts, glossaryScopes } = resolveContext(graph, question);
  const guidance = [...artifacts].map(([urn, reach]): Guidance => {
    const { label, text, rules = [], file } = written.get(urn) ?? {};
    const edge = graph.leaving
      .get(reach.via)
      ?.find(({ target, relation }) => target === urn && relation === reach.relation);
    return { urn, ...reach, label: graph.nodes.get(urn)?.label ?? label, text, rules, when: edge?.when, file };
  });
  const home = `missions/${idOf(question.action).replace('/', '/actions/')}`;
  const guidelines = folders
    .flatMap(({ snapshot, path, names }) =>
      names
        .filter((name) => folderOf(name) === home && isGuidelines(name))
        .map((name) => readText(snapshot, joinPath(path, name))),
    )
    .findLast(Boolean);
  const belongs = belongsIn(graph);
  const { folder } = doctrine.own;
  const unused = [
    ...(read.at(-1)?.records ?? []).filter(({ urn }) => belongs(urn) && !graph.nodes.has(urn)),
    ...(folder.graphFiles.length === 0 ? (await readActionIndexes(project, folder)).records : []),
  ].map(({ file }) => file);
  return {
    guidance: guidance.sort((a, b) => KINDS.indexOf(kindOf(a.urn)) - KINDS.indexOf(kindOf(b.urn))),
    glossaryScopes,
    guidelines: guidelines && withLineFeeds(guidelines).trim(),
    notes: [
      ...read.flatMap(({ problems }) =>
        problems.map(({ file, line, message }) => `${file}:${line}  ${message}; its text is left out`),
      ),
      ...(unused.length > 0 ? [`not in the graph, so left out: ${sample(unused, 3)}; run troth doctrine extract`] : []),
    ],
  };
}

export function detailsOf({ text, when, rules }: Guidance): string[] {
  return [text, when && `When: ${when}`, ...rules.map((rule) => `- ${rule}`)].flatMap((line) =>
    line ? oneLine(line) : [],
  );
}

function renderGuidance(guidance: Guidance): string {
  const { urn, label, relation } = guidance;
  const heading = [idOf(urn), label && oneLine(label)].filter(Boolean).join(': ');
  return bullet(`${heading}${relation === 'suggests' ? ' (suggested)' : ''}`, detailsOf(guidance));
}

function headingOf(kind: string): string {
  const plural = kind === 'glossary' ? 'glossaries' : `${kind.replaceAll('_', ' ')}s`;
  return plural.charAt(0).toUpperCase() + plural.slice(1);
}

export function renderBriefing({ action }: Question, { guidance, glossaryScopes, guidelines }: Briefing): string {
  const groups = [...groupBy(guidance, ({ urn }) => kindOf(urn))];
  const parts: Part[] = [
    `# Doctrine for ${idOf(action)}`,
    ...groups.map(([kind, members]): Part => [headingOf(kind), lines(members.map(renderGuidance))]),
    guidance.length === 0 && 'The graph gives this action no scope.',
    ['Vocabulary', lines(glossaryScopes.map((urn) => `- ${idOf(urn)}`))],
    ['Guidelines', guidelines],
  ];
  return markdownPage(parts, '\n');
}
