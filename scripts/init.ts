import { groupBy } from '../lib/base/collections.ts';
import { count, lines, sample, shellWord, table } from '../lib/base/output/words.ts';
import { LAUNCHER } from '../lib/base/vocabulary/hooks.ts';
import { AGENT_NAMES, AGENTS } from '../lib/flows/agents/agents.ts';
import { installAgentFiles } from '../lib/flows/agents/install.ts';
import { installHooks } from '../lib/flows/hooks/install.ts';
import { HOOK_MANAGERS } from '../lib/flows/hooks/managers.ts';
import { vendor } from '../lib/flows/hooks/vendor.ts';
import { scaffoldKnowledgeBase } from '../lib/flows/starter-files.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../lib/graph/code-graph.ts';
import { saveGraph } from '../lib/graph/graph-file.ts';
import { summarize } from '../lib/graph/summary.ts';
import { languageOf } from '../lib/languages/languages.ts';
import { writeMergeRules } from '../lib/records/merge-rules.ts';
import { readSettingsOrNone } from '../lib/repo/settings.ts';
import { testFiles } from '../lib/runners/guarded-files.ts';
import { writeStarterDoctrine } from '../lib/skills/doctrine/starter.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Set up knowledge-base/, the git hooks and the first graph; safe to repeat',
  example: 'troth init',
  writes: true,
  options: {
    hooks: {
      type: 'text',
      value: 'KIND',
      choices: [...HOOK_MANAGERS, 'none'],
      help: 'how to install the hooks (default: join what the project has)',
    },
    agents: {
      type: 'flag',
      help: 'also write instructions, skills, hooks and the MCP entry for the coding agents that the project uses',
    },
    for: {
      type: 'texts',
      value: 'AGENT',
      choices: AGENT_NAMES,
      help: 'do that for these agents too, though the project shows no sign of them',
    },
    doctrine: { type: 'flag', help: 'write a small starter doctrine, unless the project has one' },
    vendor: { type: 'flag', help: 'copy troth into .troth/, so that a clone needs no npm and no network' },
    yes: { type: 'flag', help: 'accept the defaults; init never asks, so this changes nothing' },
  },
  async run(project, input) {
    if (input.vendor) vendor(project);
    const hooks =
      input.hooks === 'none' || (!project.repository && !input.hooks) ? undefined : installHooks(project, input.hooks);
    const created = scaffoldKnowledgeBase(project.root);
    const agents = input.agents || input.for.length > 0 ? await installAgentFiles(project, input.for) : undefined;
    if (input.doctrine) created.push(...(await writeStarterDoctrine(project)));
    writeMergeRules(project.root);
    const snapshot = await project.workTree();
    const graph = await loadGraph(project, snapshot);
    saveGraph(project.root, graph);
    const { languages, edges } = summarize(graph);
    // The tests of such a language are guarded and chosen without the graph.
    const ungraphed = [...groupBy(snapshot.files.keys(), languageOf)].flatMap(([language, files]) =>
      language?.tests?.linker && !(language.name in languages)
        ? `${language.name} (${count(files.length, 'file')}; its tests need no graph)`
        : [],
    );
    const found = await testFiles(project, snapshot);
    const runners = Object.fromEntries(
      [...groupBy(found, ([, adapter]) => adapter)].map(([name, files]) => [name, files.length]),
    );
    const isNarrowed = (await readSettingsOrNone(project, snapshot)).tests?.guard !== undefined;
    const promise = isNarrowed
      ? 'The tests that specs name are guarded, and those that tests.guard takes.'
      : 'Every test is guarded from now on, new ones too.';
    const written = ['knowledge-base', ...(input.vendor ? ['.troth'] : []), ...(agents?.written ?? [])];
    const tally = (counts: Readonly<Record<string, number>>, noun: string, more: readonly string[] = []): string =>
      Object.entries(counts)
        .map(([name, files]) => `${name} (${count(files, noun)})`)
        .concat(more)
        .join(', ') || 'none found';
    return {
      data: {
        created,
        agent_files: agents?.written ?? [],
        agents: agents?.hooked ?? [],
        hooks: hooks ? { manager: hooks.manager, folder: hooks.folder } : null,
        vendored: input.vendor,
        languages,
        edges,
        runners,
        ...blindSpots(graph),
      },
      text: lines(
        table([
          ['Knowledge base', created.length > 0 ? `created ${sample(created, 3)}` : 'kept as it was'],
          ['Hooks', hooks ? `${hooks.manager}, in ${hooks.folder}` : 'none'],
          ...(agents
            ? [
                ['Agents', agents.written.length > 0 ? `wrote ${sample(agents.written, 3)}` : 'kept as they were'],
                ['Agent hooks', agents.hooked.map((name) => AGENTS[name].title).join(', ') || 'none'],
              ]
            : []),
          ...(input.vendor ? [['Vendored', `commit .troth/; in each clone, run: sh ${LAUNCHER} init`]] : []),
          ['Languages', tally(languages, 'file', ungraphed)],
          ['Graph', count(edges.internal, 'internal edge')],
          ['Test runners', tally(runners, 'test file')],
        ]),
        '',
        found.length > 0 && promise,
        `Next:  ${found.length > 0 ? `git add ${written.map(shellWord).join(' ')} && git commit` : 'troth spec new --title "…"'}`,
      ),
      warnings: [
        ...(project.repository
          ? []
          : ['this is not a git repository, so there are no hooks; run git init, then troth init']),
        ...(hooks?.notes ?? []),
        ...(agents?.notes ?? []),
        ...describeBlindSpots(blindSpots(graph)),
      ],
    };
  },
});

runIfStarted(import.meta.url);
