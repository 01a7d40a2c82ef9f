import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { withLab } from '../../lib/runs/mutants/lab.ts';
import { failingIn } from '../../lib/runs/mutants/outcome.ts';
import { targetsFor } from '../../lib/runs/mutants/targets.ts';
import { FARES } from '../support/fares.ts';
import { projectAt } from '../support/overlay.ts';
import { createFolder } from '../support/repo.ts';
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

test('a mutant is tried again if its runs fail before they reach it', needs('mocha'), async () => {
  const failures = join(createFolder().root, 'failures');
  writeFileSync(failures, '0');
  const text = `const fs = require('node:fs');
const { fare } = require('../src/fare.js');
it('halves', () => {
  const left = Number(fs.readFileSync(${JSON.stringify(failures)}, 'utf8'));
  fs.appendFileSync(${JSON.stringify(`${failures}.runs`)}, 'x');
  if (fs.statSync(${JSON.stringify(`${failures}.runs`)}).size <= left) throw new Error('too busy');
  require('node:assert').equal(fare(65), 5);
});
`;
  const project = projectAt(runnerRepo({ ...FARES.mocha.files, 'test/fare.test.js': text }, ['mocha']).commit().root);
  const snapshot = await project.workTree();
  const targets = await targetsFor(project, snapshot, new Map([['test/fare.test.js', 'mocha']]));
  await withLab(project, snapshot, { targets }, async (lab) => {
    const [survey] = lab.surveys;
    const mutant = survey.reachedBy(survey.tests[0]).find(({ kind }) => kind === 'function');
    writeFileSync(`${failures}.runs`, '');
    writeFileSync(failures, '2');
    const [result] = (await lab.attempt([{ survey, mutant }])).values();
    assert.deepEqual([[...lab.untried], failingIn(result)], [[], ['test/fare.test.js::halves']]);
  });
});

test('a test that once runs out of time on a busy machine has not noticed a mutant', needs('mocha'), async (t) => {
  t.mock.method(os, 'loadavg', () => [1000, 1000, 1000]);
  syncBuiltinESMExports();
  const mark = JSON.stringify(join(createFolder().root, 'stalled'));
  const text = `const fs = require('node:fs');
const { fare } = require('../src/fare.js');
it('halves', async () => {
  if (fare(65) === 5 || fs.existsSync(${mark})) return;
  fs.writeFileSync(${mark}, '');
  await new Promise(() => setTimeout(() => {}, 3000));
});
`;
  const project = projectAt(runnerRepo({ ...FARES.mocha.files, 'test/fare.test.js': text }, ['mocha']).commit().root);
  const snapshot = await project.workTree();
  const targets = await targetsFor(project, snapshot, new Map([['test/fare.test.js', 'mocha']]));
  await withLab(project, snapshot, { targets }, async (lab) => {
    const [survey] = lab.surveys;
    const mutant = survey.reachedBy(survey.tests[0]).find(({ kind }) => kind === 'function');
    const [result] = (await lab.attempt([{ survey, mutant }])).values();
    assert.ok(existsSync(JSON.parse(mark)));
    assert.deepEqual([result.end, failingIn(result)], [undefined, []]);
  });
});
