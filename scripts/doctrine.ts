import { resolve } from 'node:path';
import { TrothError } from '../lib/base/errors.ts';
import { estimateTokens } from '../lib/base/output/budget.ts';
import { count, lines, table } from '../lib/base/output/words.ts';
import { pathFrom } from '../lib/base/paths.ts';
import { writeAtomically, writeProjectFile } from '../lib/repo/atomic-write.ts';
import { describeProblems } from '../lib/repo/derive.ts';
import { fileSnapshot, yamlFile } from '../lib/repo/disk-snapshot.ts';
import type { Project } from '../lib/repo/project.ts';
import { calibrate } from '../lib/skills/doctrine/calibrate.ts';
import { checkDoctrine } from '../lib/skills/doctrine/check.ts';
import { extract } from '../lib/skills/doctrine/extract.ts';
import { folderOnDisk } from '../lib/skills/doctrine/folder.ts';
import { droppedBy, formatExtraction, layerAt, requireNothingLost } from '../lib/skills/doctrine/graph-file.ts';
import { type Doctrine, doctrineSnapshot, layersOf, loadDoctrine, requireGraph } from '../lib/skills/doctrine/load.ts';
import { DOCTRINE_FOLDER, describeEdge, mergeLayers } from '../lib/skills/doctrine/model.ts';
import { checkParity, LEDGER_NAME, ledgerIn, readLedger } from '../lib/skills/doctrine/parity.ts';
import { brief, renderBriefing } from '../lib/skills/doctrine/render.ts';
import { DEFAULT_DEPTH, findAction, findProfile } from '../lib/skills/doctrine/resolve.ts';
import { doctrineFinding, findFaults, requireValid, validateDoctrine } from '../lib/skills/doctrine/validate.ts';
import { type Command, gateResult, type Input, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

const BASE = {
  'base-graph': {
    type: 'file',
    value: 'PATH',
    help: 'a graph to lay under it (default: doctrine.base in the settings)',
  },
} as const;
const GRAPH = {
  graph: { type: 'file', value: 'PATH', help: `a graph file, or a folder of them (default: ${DOCTRINE_FOLDER})` },
  ...BASE,
} as const;
const THRESHOLD = {
  threshold: {
    type: 'decimal',
    value: 'SHARE',
    help: "the share of implement's surface that review needs (default: 0.8)",
  },
} as const;
const FROM = {
  from: {
    type: 'file',
    value: 'DIR',
    help: 'the folder of artifact files and action indexes (default: that of the graph)',
  },
} as const;

async function open(project: Project, input: Partial<Input<typeof GRAPH & typeof THRESHOLD>>): Promise<Doctrine> {
  const { graph, 'base-graph': base, threshold } = input;
  return loadDoctrine(project, doctrineSnapshot(project), { graph, base, threshold });
}

export default {
  summary: 'The guidance that each kind of work needs, as a graph',
  verbs: {
    context: verb({
      summary: 'The directives, tactics and guides for one action, as text for a prompt',
      example: 'troth doctrine context --action implement',
      options: {
        action: { type: 'text', value: 'NAME', required: true, help: 'such as implement, or software-dev/implement' },
        depth: { type: 'number', value: 'N', help: `how many hops to follow "suggests" (default: ${DEFAULT_DEPTH})` },
        profile: { type: 'text', value: 'NAME', help: 'add what this agent profile requires and suggests' },
        ...GRAPH,
      },
      async run(project, input) {
        const doctrine = requireValid(project, await open(project, input));
        const question = {
          action: findAction(doctrine, input.action),
          profile: input.profile ? findProfile(doctrine.graph, input.profile) : undefined,
          depth: Math.floor(input.depth ?? DEFAULT_DEPTH),
        };
        const briefing = await brief(project, doctrine, question);
        const { guidance, glossaryScopes, notes } = briefing;
        const text = renderBriefing(question, briefing);
        const tokens = estimateTokens(text);
        return {
          data: {
            ...question,
            profile: question.profile ?? null,
            artifacts: guidance.map(({ urn }) => urn).sort(),
            glossary_scopes: glossaryScopes,
            reasons: Object.fromEntries(guidance.map(({ urn, relation, via }) => [urn, { relation, via }])),
            tokens,
            text,
            notes,
          },
          text: `${text}\n\n${count(guidance.length, 'artifact')}, about ${count(tokens, 'token')}.`,
          warnings: notes,
        };
      },
    }),
    check: verb({
      summary: 'Run the doctrine gate: the graph is sound, true to its files, and calibrated',
      example: 'troth doctrine check',
      options: GRAPH,
      async run(project, input) {
        const doctrine = await open(project, input);
        const judgment = await checkDoctrine(project, doctrine);
        if (judgment.findings.length === 0) requireGraph(doctrine);
        return gateResult(judgment, 'the graph is sound, true to its files, and calibrated');
      },
    }),
    validate: verb({
      summary: 'List each dangling reference, unknown relation, bad or repeated URN, and cycle',
      example: 'troth doctrine validate',
      options: GRAPH,
      async run(project, input) {
        const doctrine = requireGraph(await open(project, input));
        const nodes = doctrine.graph.nodes.size;
        const edges = new Set(layersOf(doctrine).flatMap((layer) => layer.edges.map(describeEdge))).size;
        const passed = `${count(nodes, 'node')} and ${count(edges, 'edge')}: the graph is sound`;
        return gateResult({ findings: validateDoctrine(doctrine), notes: [] }, passed, { nodes, edges });
      },
    }),
    extract: verb({
      summary: 'Write graph.yaml from the references in artifact files and action indexes',
      example: 'troth doctrine extract',
      writes: true,
      options: {
        ...FROM,
        out: {
          type: 'file',
          output: 'doctrine graph',
          value: 'FILE',
          help: `where to write (default: ${DOCTRINE_FOLDER}/graph.yaml)`,
        },
        ...BASE,
        ...THRESHOLD,
        strict: { type: 'flag', help: 'write nothing if a reference has no target' },
        force: { type: 'flag', help: 'replace a graph even though a person added to it' },
        'dry-run': { type: 'flag', help: 'report, and write nothing' },
      },
      async run(project, input) {
        const doctrine = await open(project, input);
        const folder = input.from ? folderOnDisk(project, input.from) : doctrine.own.folder;
        const extraction = await extract(project, folder, doctrine);
        const { nodes, edges, missing, skipped } = extraction;
        const layers = [...doctrine.bases, extraction];
        const graph = mergeLayers(layers);
        const loose = [...missing, ...skipped];
        const findings = [
          ...findFaults(layers, graph),
          ...(input.strict ? loose.map((problem) => doctrineFinding('missing-target', problem, problem.message)) : []),
        ];

        const file = input.out
          ? pathFrom(project.root, input.out)
          : yamlFile(project.root, `${DOCTRINE_FOLDER}/graph.yaml`);
        const existing = input.out ? await layerAt(project, input.out) : doctrine.own;
        const dropped = existing ? droppedBy(extraction, existing) : [];
        let written = false;
        if (findings.length === 0 && !input['dry-run']) {
          if (existing && !input.force) requireNothingLost(file, extraction, existing);
          const text = await formatExtraction(project, extraction);
          written = input.out ? writeAtomically(input.out, text) : writeProjectFile(project.root, file, text);
        }

        const calibrated = extraction.calibrated.map(describeEdge);
        const notes = [
          ...(input.strict ? [] : describeProblems(loose)),
          ...calibrated.map((edge) => `calibration added: ${edge}`),
          ...dropped.map((statement) => `no longer stated: ${statement}`),
          ...calibrate(graph, doctrine.threshold).findings.map(({ message }) => message),
        ];
        const outcome = written ? `wrote ${file}` : `${file} is left as it was`;
        const data = { file, written, nodes: nodes.length, edges: edges.length, calibrated, missing, skipped, dropped };
        return gateResult(
          { findings, notes },
          `${count(nodes.length, 'node')} and ${count(edges.length, 'edge')}; ${outcome}`,
          data,
        );
      },
    }),
    calibrate: verb({
      summary: 'Check that early stages get less guidance than late ones, and review nearly as much as implement',
      example: 'troth doctrine calibrate --threshold 0.9',
      options: { ...GRAPH, ...THRESHOLD },
      async run(project, input) {
        const { graph, threshold } = requireValid(project, await open(project, input));
        const { surfaces, checked, findings } = calibrate(graph, threshold);
        if (checked === 0)
          throw new TrothError('no mission has two of specify, plan, tasks, implement and review to compare');
        const passed = `${count(checked, 'inequality holds', 'inequalities hold')}`;
        const result = gateResult({ findings, notes: [] }, passed, { threshold, surfaces });
        const rows = Object.entries(surfaces).map(([action, size]) => [action, String(size)]);
        return { ...result, text: lines(table(rows), '', result.text) };
      },
    }),
    parity: verb({
      summary: 'Compare the graph with what the inline references reach, for each profile, action and depth',
      example: 'troth doctrine parity',
      options: {
        ...GRAPH,
        ...FROM,
        ledger: {
          type: 'file',
          value: 'FILE',
          help: `the accepted differences (default: ${LEDGER_NAME} beside the graph)`,
        },
        ...THRESHOLD,
      },
      async run(project, input) {
        const doctrine = requireValid(project, await open(project, input));
        const folder = input.from ? folderOnDisk(project, input.from) : doctrine.own.folder;
        const file = input.ledger ? pathFrom(project.root, input.ledger) : ledgerIn(doctrine.own.folder);
        const snapshot = fileSnapshot(resolve(project.root, file), file);
        if (input.ledger && snapshot.files.size === 0) throw new TrothError(`there is no ledger at ${file}`);
        const { ledger, faults } = await readLedger(project, snapshot, file);
        if (faults.length > 0) return gateResult({ findings: faults, notes: [] }, '');
        const parity = checkParity(doctrine, await extract(project, folder, doctrine), ledger);
        const { cases, differences } = parity;
        const passed = `${cases - differences.length} of ${count(cases, 'case')} agree, and ${differences.length} differ as the ledger accepts`;
        return gateResult(parity, differences.length > 0 ? passed : `all ${count(cases, 'case')} agree`, {
          cases,
          differences,
        });
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
