import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { faultyProject, isTooSlow, optionsFor, RUNNERS } from '../support/faulty.ts';

// TROTH_PROJECTS and TROTH_SEED make a longer or another run, and TROTH_SLOW adds the build tools of Java.
const PROJECTS = Number(process.env.TROTH_PROJECTS ?? 1);
const SEED = Number(process.env.TROTH_SEED ?? 1);
const EDITS = 3;

const aFunction = fc.integer({ min: 0, max: 3 });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const aSuite = (name) =>
  fc.record({
    name: fc.constant(name),
    tests: fc.array(aFunction, { minLength: 1, maxLength: 3 }),
    teardown: fc.constantFrom('all', 'each', undefined),
    setup: maybe(aFunction),
    rows: fc.boolean(),
  });

/** `added` is a test that nobody accepted. If it is red, it must not hide another cause for a red run. */
const anEdit = ({ faults }) => {
  const aFault = fc.constantFrom(...faults.filter((fault) => fault !== 'flaky'));
  return fc.record({
    faults: fc.dictionary(aFunction.map(String), aFault, { minKeys: 1, maxKeys: 2 }),
    load: fc.nat(9).map((number) => number === 9),
    added: maybe(aFunction),
  });
};

for (const [index, [name, runner]] of Object.entries(RUNNERS).entries())
  if (!isTooSlow(runner))
    test(`check --all is never silent where a plain run of ${name} is red`, optionsFor(name), async (context) => {
      const projects = fc.record({
        suites: fc.tuple(aSuite('cart'), aSuite('shop')),
        edits: fc.array(anEdit(runner), { minLength: EDITS, maxLength: EDITS }),
      });
      const seen = { red: 0, green: 0 };
      for (const { suites, edits } of fc.sample(projects, {
        seed: SEED * 100 + index,
        numRuns: PROJECTS,
        unbiased: true,
      })) {
        const { repo, runPlain } = await faultyProject(name, suites);
        for (const edit of edits) {
          const [first, second] = suites;
          const tests = edit.added === undefined ? first.tests : [...first.tests, edit.added];
          repo.write({ ...runner.code(edit), ...runner.tests([{ ...first, tests }, second]) });
          const plain = runPlain();
          const report = await repo.json('check', '--all');
          const story = JSON.stringify({ suites, edit, report, plain: plain.output.slice(-1500) }, null, 1);
          const isShown = report.status !== 'pass' || report.notes.some((note) => note.startsWith('failed, but'));
          seen[plain.exit === 0 ? 'green' : 'red']++;
          assert.deepEqual(
            report.findings.filter(({ gate }) => gate !== 'behaviors'),
            [],
            story,
          );
          if (plain.exit !== 0) assert.ok(isShown, story);
          if (plain.exit !== 0 && edit.added === undefined) assert.notEqual(report.status, 'pass', story);
        }
      }
      context.diagnostic(`${name}: ${seen.red} red and ${seen.green} green plain runs`);
    });
