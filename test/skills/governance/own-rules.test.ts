import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CHECKOUT, createRepo } from '../../support/repo.ts';

/** For each decision, edits that it must refuse. */
const BREACHES = [
  ['ADR-001', 'lib/new.ts', "import 'zod';"],
  ['ADR-001', 'lib/typed.ts', "import type { Io } from '../scripts/support/cli/command.ts';"],
  ['ADR-001', 'schemas/new.ts', "import '../scripts/support/build-info.ts';"],
  ['ADR-001', 'scripts/new.ts', "import './check.ts';"],
  ['ADR-001', 'hooks/new.ts', "import '../scripts/check.ts';"],
  ['ADR-001', 'schemas/deep.ts', "import type { Project } from '../lib/repo/project.ts';"],
  ['ADR-002', 'lib/base/errors.ts', "import '../repo/project.ts';"],
  ['ADR-003', 'lib/spawn.ts', "import 'child_process';"],
  ['ADR-003', 'scripts/shell.ts', "import 'zx/core';"],
  ['ADR-004', 'lib/gates/new.ts', "import 'node:fs/promises';"],
  ['ADR-005', 'lib/print.ts', 'console.log(1);'],
  ['ADR-006', 'lib/gates/judge.ts', "import '../workers/pool.ts';"],
  ['ADR-010', 'lib/repo/up.ts', "import type { Finding } from '../gates/check.ts';"],
  ['ADR-010', 'lib/runs/beside.ts', "import '../guarantees/changes.ts';"],
  ['ADR-010', 'lib/skills/docs/other.ts', "import '../security/scan.ts';"],
  ['ADR-009', 'package.json', '{ "dependencies": {} }'],
];

test("troth's own code keeps its own rules, and each of them blocks", async () => {
  const repo = createRepo();
  for (const path of ['lib', 'schemas', 'scripts', 'hooks', 'package.json', 'knowledge-base/decisions'])
    cpSync(join(CHECKOUT, path), repo.path(path), { recursive: true });
  const { status, violations, notes } = await repo.commit().json('adr', 'verify');
  assert.deepEqual([status, violations, notes.filter((note) => note.includes('matches no file'))], ['pass', [], []]);

  repo.write(Object.fromEntries(BREACHES.map(([, file, text]) => [file, `${text}\n`])));
  const blocked = (await repo.json('check')).findings.map(({ decision, file }) => `${decision} ${file}`);
  for (const [decision, file] of BREACHES) assert.ok(blocked.includes(`${decision} ${file}`), `${decision} ${file}`);
});

test('every folder of lib/ has its row', () => {
  const rules = readFileSync(join(CHECKOUT, 'knowledge-base/decisions/ADR-010-rows.md'), 'utf8');
  const inside = (folder) => readdirSync(join(CHECKOUT, folder)).map((name) => `${folder}/${name}`);
  const folders = [...inside('lib').filter((folder) => folder !== 'lib/skills'), ...inside('lib/skills')];
  assert.deepEqual([...rules.matchAll(/files: \/(.*)/g)].map(([, folder]) => folder).sort(), folders.sort());
});
