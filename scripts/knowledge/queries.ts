import { count, lines, oneLine, table } from '../../lib/base/output/words.ts';
import { audit } from '../../lib/skills/knowledge/audit.ts';
import { blindSpotsOf, lackingSummary, openKnowledge } from '../../lib/skills/knowledge/compile.ts';
import { graphPath } from '../../lib/skills/knowledge/graph-file.ts';
import { assessHealth, describeHealth } from '../../lib/skills/knowledge/health.ts';
import { findMirrors } from '../../lib/skills/knowledge/mirror-search.ts';
import { DEFAULT_DEPTH, pitfallsAround, query, unknownTags } from '../../lib/skills/knowledge/query.ts';
import { readRoutes } from '../../lib/skills/knowledge/routes.ts';
import { openIndex } from '../../lib/skills/knowledge/search-index.ts';
import { readOnly, readSources } from '../../lib/skills/knowledge/sources.ts';
import { DATE_OPTION, gateResult, verb } from '../support/cli/command.ts';
import { DEFAULT_ROLE, DERIVING, RANKING, ROUTES, seedTags, VAULT } from './options.ts';

export const queryVerb = verb({
  summary: 'Rank the nodes around some tags. A ranking, which proves nothing about what is required',
  example: 'troth knowledge query billing retries --role code_reviewer',
  options: {
    tags: {
      type: 'texts',
      value: 'TAG',
      positional: true,
      help: 'where to start; also the name of a mirrored file or symbol',
    },
    ...DERIVING,
    ...RANKING,
    ...VAULT,
  },
  async run(given, input) {
    const project = readOnly(given);
    const tags = await seedTags(project, () => openKnowledge(project, input.vault), input);
    const index = await openIndex(project, input.vault);
    const role = input.role ?? DEFAULT_ROLE;
    const ranked = query(index, { tags, role, depth: input.depth ?? DEFAULT_DEPTH });
    const words = [...input.tags, ...(input.text?.match(/[\p{L}\p{N}_]+([./-][\p{L}\p{N}_]+)*/gu) ?? [])];
    const { mirrors, known } = findMirrors(index, words, role);
    const selected = [...ranked, ...mirrors.filter(({ node }) => !ranked.some((other) => other.node.id === node.id))];
    const pitfalls = pitfallsAround(index.pitfalls, selected);
    const gaps = [
      ...index.notes,
      ...unknownTags(
        index,
        tags.filter((tag) => !known.has(tag)),
      ),
    ];
    const rows = selected.map(({ node, reasons }) => [
      node.id,
      node.confidence.toFixed(2),
      node.origin,
      oneLine(node.title),
      `(${reasons.join('; ')})`,
    ]);
    return {
      // With nothing to add, these are exactly the keys of AKMS.
      data: {
        count: selected.length,
        graph_path: graphPath(index),
        nodes: selected.map(({ node: { confidence, domain, id, origin, tags, title }, kind }) => ({
          confidence,
          domain,
          id,
          node_origin: origin,
          tags: tags.toSorted(),
          title,
          ...(kind === 'coactivated' && { coactivated: true }),
        })),
        ...(pitfalls.length > 0 && { pitfalls }),
        ...((input.text || input['task-json']) && { tags }),
        ...(gaps.length > 0 && { notes: gaps }),
      },
      text: lines(
        table(rows) ||
          `None of ${count(index.ids.length, 'node')} ranks for that. This does not show that none applies.`,
        pitfalls.map(({ source, note, target }) => `! pitfall at ${source}: ${oneLine(note) || target}`),
      ),
      warnings: [...gaps, ...lackingSummary(selected.map(({ node }) => node))],
    };
  },
});

export const status = verb({
  summary: 'What needs a person: doubted, tentative, stale and unlinked nodes',
  example: 'troth knowledge status',
  options: { ...ROUTES, ...VAULT, date: { ...DATE_OPTION, help: 'the day to count idle time to (default: today)' } },
  async run(given, input) {
    const project = readOnly(given);
    const knowledge = await openKnowledge(project, input.vault);
    const health = assessHealth(
      knowledge,
      await readRoutes(project, knowledge.sources.place, input.routes),
      input.date,
    );
    return {
      data: health,
      text: describeHealth(health),
      warnings: blindSpotsOf({ ...knowledge, skipped: [], collisions: [] }),
    };
  },
});

export const auditVerb = verb({
  summary: 'Report what breaks an invariant of AKMS v2, by its id',
  example: 'troth knowledge audit',
  options: { ...ROUTES, ...VAULT },
  async run(given, input) {
    const project = readOnly(given);
    const judgment = await audit(project, await readSources(project, input.vault), input.routes);
    return gateResult(judgment, `${count(judgment.nodes, 'node')}: no invariant is broken`);
  },
});
