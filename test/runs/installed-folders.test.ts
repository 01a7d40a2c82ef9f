import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { findProgram, needs } from '../support/tools.ts';

for (const folder of ['.venv', 'venv'])
  test(
    `a ${folder} that git does not ignore is no part of the change, and serves the replay`,
    needs('pytest'),
    async () => {
      const repo = runnerRepo({
        'pytest.ini': '[pytest]\n',
        'shop.py': 'def days():\n    return 30\n',
        'test_shop.py': 'from shop import days\n\ndef test_days():\n    assert days() == 30\n',
      }).commit();
      mkdirSync(repo.path(`${folder}/bin`), { recursive: true });
      symlinkSync(findProgram('python'), repo.path(`${folder}/bin/python`));
      repo.write({ [`${folder}/lib/tests/test_theirs.py`]: 'def test_theirs():\n    assert False\n' });
      assert.match((await repo.ok('check')).stdout, /0 of 1 test file affected/);

      const { changes } = await repo.replace('shop.py', '30', '60').replace('test_shop.py', '30', '60').json('check');
      assert.deepEqual(
        changes.map(({ verdict }) => verdict),
        ['redefined'],
      );
    },
  );
