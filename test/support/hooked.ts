import assert from 'node:assert/strict';
import { chmodSync, cpSync } from 'node:fs';
import { specText } from './projects.ts';
import { createFolder, createRepo } from './repo.ts';
import { findProgram } from './tools.ts';

export const ARTIFACT = 'chore(kb): update generated files';
export const GENERATED = 'knowledge-base/.graph/behavior.json';

export const TEST_TEXT = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { price } from '../src/price.js';
test('costs two', () => assert.equal(price(), 2));
`;

export const priceText = (expression) => `export function price() {\n  return ${expression};\n}\n`;

/** A spec whose behavior has no test to run. Adding one changes the generated files, at next to no cost. */
export function anotherSpec(number, folder = '') {
  const id = `SPEC-${String(number).padStart(3, '0')}`;
  const behavior = { state: 'confirmed', adapter: undefined, entry: 'src/price.js' };
  return { [`${folder}knowledge-base/specs/${id}-more.md`]: specText([behavior], { id, first: number }) };
}

/** A project with BEH-001 accepted. With the `manual` adapter its test is guarded but never run. */
export function shopFiles(adapter = 'manual', folder = '') {
  const files = {
    'package.json': { type: 'module' },
    'src/price.js': priceText(2),
    'test/price.test.js': TEST_TEXT,
    'knowledge-base/specs/SPEC-001-price.md': specText([{ adapter, locator: 'test/price.test.js::costs two' }]),
  };
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [folder + path, content]));
}

/** Node reads extra certificates each time that it starts. */
export function quick(repo) {
  Object.assign(repo.env, { NODE_EXTRA_CA_CERTS: undefined, GIT_EDITOR: 'true' });
  // To put any of these tests through another runtime:  TROTH_TEST_RUNTIME=deno npx tsx scripts/dev/run-tests.ts hooks/amend
  if (process.env.TROTH_TEST_RUNTIME) repo.env.TROTH_RUNTIME = findProgram(process.env.TROTH_TEST_RUNTIME);
  return repo;
}

/** Runs `action` with the coverage of its hooks measured. Each path through a hook needs that once. */
export function traced(repo, action) {
  repo.env.NODE_V8_COVERAGE = process.env.NODE_V8_COVERAGE ?? '';
  try {
    return action();
  } finally {
    repo.env.NODE_V8_COVERAGE = '';
  }
}

const templates = new Map();

/** The project, committed as "Start" and an artifact commit, with plain hooks on. */
export async function shop(adapter = 'manual') {
  if (!templates.has(adapter)) {
    const template = quick(createRepo(shopFiles(adapter)));
    await template.ok('init');
    templates.set(adapter, template.commit('Start'));
  }
  const repo = quick(createFolder());
  cpSync(templates.get(adapter).root, repo.root, { recursive: true });
  repo.git('update-index', '-q', '--refresh');
  return repo;
}

/** Changes what BEH-001 promises, with code to match. */
export function redefine(repo, price = 3) {
  return repo.write({ 'src/price.js': priceText(price), 'test/price.test.js': TEST_TEXT.replace('2)', `${price})`) });
}

export function declare(repo) {
  return repo.ok('intent', 'new', '--behavior', 'BEH-001', '--rationale', 'Prices went up');
}

/** The newest first. */
export const subjects = (repo, ...range) => repo.git('log', '--first-parent', '--format=%s', ...range).split('\n');

export const filesOf = (repo, commit) => repo.git('show', '--name-only', '--format=', commit).split('\n');

export function assertRefused(result, pattern = /✗ BEH-001/) {
  assert.notEqual(result.exit, 0, result.output);
  assert.match(result.output, pattern);
}

export function writeScript(repo, path, text) {
  chmodSync(repo.write({ [path]: text }).path(path), 0o755);
  return repo;
}

export function addRemote(repo) {
  const remote = createFolder();
  remote.git('init', '--quiet', '--bare', '--template=');
  repo.git('remote', 'add', 'origin', remote.root);
  return remote;
}

export function clone(from, ...options) {
  const repo = quick(createFolder());
  repo.git('clone', '--quiet', '--template=', ...options, `file://${from.root}`, '.');
  return repo;
}
