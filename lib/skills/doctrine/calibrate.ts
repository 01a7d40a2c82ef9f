import { sortedUnique } from '../../base/collections.ts';
import type { Finding } from '../../base/finding.ts';
import { count } from '../../base/output/words.ts';
import { folderOf } from '../../base/paths.ts';
import type { DoctrineEdge, DoctrineNode } from '../../base/vocabulary/doctrine.ts';
import { along, type DoctrineGraph, idOf, urnsOfKind } from './model.ts';
import { resolveContext } from './resolve.ts';
import { doctrineFinding } from './validate.ts';

/** Pairs of a lighter and a heavier action. An earlier stage of work needs less guidance than a later one. */
const LIGHTER = [
  ['specify', 'plan'],
  ['plan', 'implement'],
  ['tasks', 'implement'],
] as const;

const HOW = 'Edit the action indexes and run troth doctrine extract, or edit the graph; then: troth doctrine calibrate';

interface Calibration {
  /** The size of each action's scope with all that it requires, by `mission/action`. */
  readonly surfaces: Readonly<Record<string, number>>;
  readonly checked: number;
  readonly findings: readonly Finding[];
}

const missionsOf = (graph: DoctrineGraph): string[] =>
  sortedUnique(urnsOfKind(graph, 'action').map((urn) => folderOf(idOf(urn))));

/** Rounded first, because 0.8 × 15 is a little over 12 in floating point. */
const shareOf = (threshold: number, size: number): number => Math.ceil(Number((threshold * size).toFixed(6)));

/** Checks the inequalities within each mission, wherever it has both of the actions that one compares. */
export function calibrate(graph: DoctrineGraph, threshold: number): Calibration {
  const surfaces = new Map(
    urnsOfKind(graph, 'action').map((action) => [
      idOf(action),
      resolveContext(graph, { action, depth: 0 }).artifacts.size,
    ]),
  );
  const findings: Finding[] = [];
  let checked = 0;
  const report = (rule: string, action: string, message: string, fix: string): void => {
    findings.push(doctrineFinding(rule, graph.nodes.get(`action:${action}`) as DoctrineNode, message, `${fix} ${HOW}`));
  };
  for (const mission of missionsOf(graph)) {
    for (const [lighter, heavier] of LIGHTER) {
      const [small, large] = [surfaces.get(`${mission}/${lighter}`), surfaces.get(`${mission}/${heavier}`)];
      if (small === undefined || large === undefined || small + large === 0) continue;
      checked++;
      if (small < large) continue;
      const message = `${mission}/${lighter} has ${count(small, 'artifact')}, and must have fewer than ${heavier}, which has ${large}`;
      report(
        'surface-order',
        `${mission}/${lighter}`,
        message,
        `Narrow the scope of ${lighter}, or widen that of ${heavier}.`,
      );
    }
    const [review, implement] = [surfaces.get(`${mission}/review`), surfaces.get(`${mission}/implement`)];
    if (review === undefined || implement === undefined) continue;
    checked++;
    const needed = shareOf(threshold, implement);
    if (review >= needed) continue;
    const message = `${mission}/review has ${count(review, 'artifact')}, and needs ${needed}: ${threshold} of implement, which has ${implement}`;
    report('review-surface', `${mission}/review`, message, 'Give review more of the scope of implement.');
  }
  return { surfaces: Object.fromEntries(surfaces), checked, findings };
}

/** The scope edges that bring each mission's review up to its share of implement's direct scope, in order of URN. */
export function widenReview(graph: DoctrineGraph, threshold: number): DoctrineEdge[] {
  const scopeOf = along(graph, 'scope');
  return missionsOf(graph).flatMap((mission) => {
    const review = graph.nodes.get(`action:${mission}/review`);
    if (!review) return [];
    const [has, wanted] = [scopeOf(review.urn), scopeOf(`action:${mission}/implement`)];
    return wanted
      .filter((urn) => !has.includes(urn))
      .slice(0, Math.max(0, shareOf(threshold, wanted.length) - has.length))
      .map((target) => ({ source: review.urn, target, relation: 'scope', file: review.file, line: review.line }));
  });
}
