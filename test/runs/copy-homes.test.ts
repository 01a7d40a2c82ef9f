import assert from 'node:assert/strict';
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { keptFolder, withHome } from '../../lib/runs/copy/copy-homes.ts';
import { projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';

test('a folder that was made long ago is swept only if no run has used it since', async () => {
  const [used, idle] = [0, 1].map(() => projectAt(createRepo().root).repository);
  const folders = [used, idle].map(keptFolder);
  for (const folder of folders) utimesSync(join(folder, 'owner'), 1, 1);
  await withHome(used, async () => keptFolder(used));
  assert.deepEqual(folders.map(existsSync), [true, false]);
});
