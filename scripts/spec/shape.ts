import { lines } from '../../lib/base/output/words.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../lib/graph/code-graph.ts';
import { shapeOf } from '../../lib/graph/shape.ts';
import { verb } from '../support/cli/command.ts';

const NEXT_STEPS = {
  greenfield: 'Write specs as you build:  troth spec new',
  brownfield: 'Start from the tests that it has:  troth spec adopt',
  unknown: 'See what the graph reads:  troth code-graph build',
};

export const shape = verb({
  summary: 'Tell a new project from a grown one, by its internal edges',
  example: 'troth spec shape',
  options: {},
  async run(project) {
    const graph = await loadGraph(project, await project.workTree());
    const found = shapeOf(graph);
    const spots = blindSpots(graph);
    return {
      data: { ...found, ...spots },
      text: lines(`${found.shape}: ${found.reason}`, `  ${NEXT_STEPS[found.shape]}`),
      warnings: describeBlindSpots(spots),
    };
  },
});
