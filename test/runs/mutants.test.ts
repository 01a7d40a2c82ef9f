import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withLab } from '../../lib/runs/mutants/lab.ts';
import { targetsFor } from '../../lib/runs/mutants/targets.ts';
import { FARES } from '../support/fares.ts';
import { projectAt } from '../support/overlay.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

test('a second lab gives the result of a mutant from the cache, with no run', needs('mocha'), async () => {
  const project = projectAt(runnerRepo(FARES.mocha.files, ['mocha']).commit().root);
  const snapshot = await project.workTree();
  const targets = await targetsFor(project, snapshot, new Map([['test/fare.test.js', 'mocha']]));
  async function attempt() {
    let runs = 0;
    const results = await withLab(project, snapshot, { targets, onRun: () => runs++ }, (lab) => {
      const [survey] = lab.surveys;
      return lab.attempt([{ survey, mutant: survey.reachedBy()[0] }]);
    });
    return { results: [...results.values()], runs };
  }
  const [first, second] = [await attempt(), await attempt()];
  assert.equal(first.results.length, 1);
  assert.ok(first.runs > 0);
  assert.deepEqual(second, { results: first.results, runs: 0 });
});
