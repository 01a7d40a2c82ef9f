import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lineDiff } from '../../schemas/patch.ts';

test('only the lines that differ are shown, the old before the new', () => {
  assert.deepEqual(lineDiff(['a', 'b', 'c'], ['a', 'x', 'c', 'd']), ['- b', '+ x', '+ d']);
});

test('past the limit of edits, the lines that both sides have are still left out', () => {
  const numbered = (word) => Array.from({ length: 1500 }, (_, index) => `${word}${index}`);
  const diff = lineDiff(['same', ...numbered('old')], [...numbered('new'), 'same']);
  assert.deepEqual(diff, [...numbered('- old'), ...numbered('+ new')]);
});
