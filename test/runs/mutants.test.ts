import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withLab } from '../../lib/runs/mutants/lab.ts';
import { targetsFor } from '../../lib/runs/mutants/targets.ts';
import { FARES } from '../support/fares.ts';
import { projectAt } from '../support/overlay.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

test('past its deadline a lab runs no mutant and says so, but still gives what is cached', needs('mocha'), async () => {
  const project = projectAt(runnerRepo(FARES.mocha.files, ['mocha']).commit().root);
  const snapshot = await project.workTree();
  const targets = await targetsFor(project, snapshot, new Map([['test/fare.test.js', 'mocha']]));
  const attempt = (deadline) =>
    withLab(project, snapshot, { targets, deadline }, async (lab) => {
      const [survey] = lab.surveys;
      const results = await lab.attempt([{ survey, mutant: survey.reachedBy()[0] }]);
      return [results.size, lab.isCutShort()];
    });
  assert.deepEqual(
    [await attempt(0), await attempt(undefined), await attempt(0)],
    [
      [0, true],
      [1, false],
      [1, false],
    ],
  );
});
