import { sortedUnique } from '../lib/base/collections.ts';
import { count, lines, sample, shortId } from '../lib/base/output/words.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../lib/graph/code-graph.ts';
import { filesUnder } from '../lib/repo/snapshot.ts';
import { describeSection, loadDocGraph } from '../lib/skills/docs/doc-graph.ts';
import { countEdges, DOCS_FILE, saveDocGraph } from '../lib/skills/docs/docs-file.ts';
import { type OutdatedSection, sectionsOutdatedBy } from '../lib/skills/docs/impact.ts';
import { initReference } from '../lib/skills/docs/reference/init.ts';
import { DOCS_MARKER, describeCause, type StaleSection, staleSections } from '../lib/skills/docs/stale.ts';
import { markDocsReviewed, type Rewrite, updateDocs } from '../lib/skills/docs/update.ts';
import { verifyDocs } from '../lib/skills/docs/verify.ts';
import { describeRecord } from '../lib/workers/record.ts';
import { CHANGED_FILES, openImpact } from './support/changed-files.ts';
import { type Command, gateResult, verb } from './support/cli/command.ts';
import { say } from './support/cli/print.ts';
import { runIfStarted } from './support/run-script.ts';
import { openPool, WORKER_OPTIONS } from './support/workers.ts';

const showStale = (section: StaleSection): string =>
  lines(
    `${describeSection(section)}  (last edited ${section.last_edit.date})`,
    section.causes.map((cause) => `  ${describeCause(cause)}`),
  );

const showOutdated = (section: OutdatedSection): string => lines(describeSection(section), `  ${section.why}`);

const showRewrite = ({ file, diff }: Rewrite): string =>
  lines(
    file,
    diff.map((line) => `  ${line}`),
  );

export default {
  summary: 'Link sections of the docs to the code that they cite or name, and find the ones that it has outdated',
  verbs: {
    stale: verb({
      summary: 'List the sections whose cited code has changed since they were last edited',
      example: 'troth docs stale',
      options: {},
      async run(project) {
        const staleness = await staleSections(project, await project.workTree());
        const { stale, citing, notes } = staleness;
        const summary =
          citing > 0
            ? `${stale.length} of ${count(citing, 'section that cites', 'sections that cite')} code may be stale.`
            : 'No section cites a source file or names a declaration, so none can be judged.';
        const next = stale.length > 0 && 'Edit those that are wrong. If the rest still hold:  troth docs reviewed';
        return { data: staleness, text: lines(stale.map(showStale), summary, next), warnings: notes };
      },
    }),
    impact: verb({
      summary: 'List the sections that a change may outdate',
      example: 'troth docs impact src/auth.ts',
      options: CHANGED_FILES,
      async run(project, input) {
        const { snapshot, impact } = await openImpact(project, input);
        const [code, docs] = [await loadGraph(project, snapshot), await loadDocGraph(project, snapshot)];
        const isMade = input.files.length === 0;
        // The graph itself knows what has changed since HEAD.
        const { stale } = isMade && !input.base ? { stale: [] } : await staleSections(project, snapshot);
        const sections = sectionsOutdatedBy(docs, impact, { stale, isMade });
        const absent = input.files
          .filter((file) => filesUnder(snapshot, file).length === 0)
          .map((file) => `${file} is not a file of this project`);
        const notes = [...absent, ...docs.notes, ...describeBlindSpots(blindSpots(code))];
        const none = `No section of ${count(docs.files.length, 'document')} cites those files or their importers, or names what changed in them.`;
        return { data: { sections, notes }, text: lines(sections.map(showOutdated)) || none, warnings: notes };
      },
    }),
    verify: verb({
      summary: 'Find links that lead nowhere and cited paths that do not exist',
      example: 'troth docs verify',
      options: {},
      run: async (project) =>
        gateResult(await verifyDocs(project, await project.workTree()), 'every link and cited path holds'),
    }),
    init: verb({
      summary: 'Write the reference documents that apply, from what the code shows; a worker drafts their prose',
      example: 'troth docs init',
      writes: true,
      options: WORKER_OPTIONS,
      async run(project, input, io) {
        const [pool, dryRun] = [await openPool(project, input, io), input['dry-run']];
        const result = await initReference(project, await project.workTree(), { pool, dryRun });
        const text = lines(
          result.created.map((file) => `${dryRun ? 'would create' : 'created'}  ${file}`),
          result.drafted.map((file) => `drafted  ${file}`),
          result.kept.map((file) => `kept     ${file}`),
          result.not_applicable.length > 0 && `Nothing found for: ${result.not_applicable.join(', ')}.`,
          result.created.length > 0 && 'What only a person can add is marked TODO(person).',
          result.drafted.length > 0 && 'Check each draft against the code, and then remove its TODO(person) line.',
          pool && describeRecord(pool.record()),
        );
        const exit = result.unjudged > 0 && !dryRun ? 2 : 0;
        return { data: { ...result, workers: pool?.record() }, text, warnings: result.notes, exit };
      },
    }),
    update: verb({
      summary: 'Refresh the derived parts and, with a worker, draft the stale prose',
      example: 'troth docs update --agent claude',
      writes: true,
      options: {
        apply: { type: 'flag', help: 'also make the changes that replace hand-written text; they are still shown' },
        ...WORKER_OPTIONS,
      },
      async run(project, input, io) {
        const pool = await openPool(project, input, io);
        const approve = async (rewrite: Rewrite): Promise<boolean> => {
          if (input.apply || !io.confirm) return input.apply;
          say(io, 'stderr', showRewrite(rewrite));
          return io.confirm(`Make this change to ${rewrite.file}?`);
        };
        const update = await updateDocs(project, { dryRun: input['dry-run'], pool, approve });
        const { refreshed, rewrites, stale, unjudged, notes } = update;
        const text = lines(
          refreshed.map((file) => `${input['dry-run'] ? 'would refresh' : 'refreshed'} ${file}`),
          rewrites.map((rewrite) => `${rewrite.applied ? 'rewrote' : 'proposed for'} ${showRewrite(rewrite)}`),
          rewrites.some(({ applied }) => !applied) &&
            'Those would replace hand-written text. To make them, run this again with --apply.',
          stale.map(showStale),
          stale.length > 0 &&
            !pool &&
            `Not judged: no worker is set, so ${count(stale.length, 'stale section')} must be read by hand.`,
          pool && describeRecord(pool.record()),
        );
        return {
          data: { ...update, workers: pool?.record() },
          text: text || '✓ the docs are up to date',
          warnings: notes,
          exit: unjudged > 0 && !input['dry-run'] ? 2 : 0,
        };
      },
    }),
    reviewed: verb({
      summary: 'Record that the docs hold for the code at HEAD, which clears the stale list',
      example: 'troth docs reviewed',
      writes: true,
      options: {},
      async run(project) {
        const commit = markDocsReviewed(project);
        return {
          data: { file: DOCS_MARKER, commit },
          text: `${DOCS_MARKER}: the docs hold as of ${shortId(commit)}`,
        };
      },
    }),
    build: verb({
      summary: 'Write the graph from sections to code to docs.json',
      example: 'troth docs build',
      writes: true,
      options: {},
      async run(project) {
        const graph = await loadDocGraph(project, await project.workTree());
        saveDocGraph(project.root, graph);
        const data = {
          file: DOCS_FILE,
          documents: graph.files.length,
          sections: graph.sections.length,
          edges: countEdges(graph),
          ambiguous_citations: graph.ambiguous,
          notes: graph.notes,
        };
        const names = sortedUnique(graph.ambiguous.map(({ text }) => text));
        const unsure =
          names.length > 0 ? [`these names fit several files, so they give no edge: ${sample(names)}`] : [];
        return {
          data,
          text: `${DOCS_FILE}: ${count(data.documents, 'document')}, ${count(data.sections, 'section')}, ${count(data.edges, 'edge')}`,
          warnings: [...graph.notes, ...unsure],
        };
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
