import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outline } from '../../support/outlines.ts';

const scenario = (text) => outline('.feature', `Feature: F\nScenario: S\n${text}`).units[1];

test('a scenario has its Then steps for checks, and its examples for rows', () => {
  const { body } = scenario('Given a\nAnd b\nThen <c>\nBut d\nWhen e\nAnd f\nExamples:\n|c|\n|1|\n|2|');
  assert.deepEqual(body, { checks: [{ line: 5 }, { line: 6 }], rows: [{ line: 11 }, { line: 12 }], subtests: [] });
});

test("behave's steps in lower case and doc strings in single quotes are guarded", () => {
  assert.deepEqual(scenario('given a\nTHEN b').steps, ['a', 'b']);
  assert.notEqual(scenario('given a').digest, scenario('given b').digest);
  assert.notEqual(scenario("Given a\n'''\n# 1\n'''").digest, scenario("Given a\n'''\n# 2\n'''").digest);
});
