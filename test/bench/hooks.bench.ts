// A commit that affects none of 500 accepted behaviors, beside a bare Node and beside husky with lint-staged.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { specText } from '../support/projects.ts';
import { CHECKOUT, createRepo } from '../support/repo.ts';
import { bareNode, medians, program, report } from './measure.ts';

const [SUITES, TESTS] = [50, 10];

function sources(count) {
  const file = (index) =>
    `${index % 10 ? `import './m${index - 1}.js';\n` : ''}export function f(n) {\n  return n + ${index};\n}\n`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`src/p${Math.floor(index / 50)}/m${index}.js`, file(index)]),
  );
}

/** Each suite loads ten modules, so no test loads those past the first 500. */
function suite(number) {
  const [index, path] = [number * 10 + 9, `test/s${number}.test.js`];
  const cases = Array.from({ length: TESTS }, (_, each) => each);
  const tests = cases.map((each) => `test('adds ${each}', () => assert.equal(f(${each}), ${each + index}));`);
  const imports = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { f } from '../src/p${Math.floor(index / 50)}/m${index}.js';`;
  const id = `SPEC-${String(number + 1).padStart(3, '0')}`;
  return {
    [path]: [imports, ...tests, ''].join('\n'),
    [`knowledge-base/specs/${id}-part.md`]: specText(
      cases.map((each) => `${path}::adds ${each}`),
      { id, first: number * TESTS + 1 },
    ),
  };
}

const files = () =>
  Object.assign(
    { 'package.json': { type: 'module' } },
    sources(900),
    ...Array.from({ length: SUITES }, (_, number) => suite(number)),
  );

let serial = 0;
const stageEdit = (repo) => () =>
  repo.write({ 'src/p17/m899.js': `export const serial = ${++serial};\n` }).git('add', 'src/p17/m899.js');

const gated = createRepo(files());
await gated.ok('init');
gated.commit('Start');
stageEdit(gated)();
assert.match(gated.tryCommit().output, /0 of 500 accepted behaviors affected/);

const peer = createRepo({ ...files(), '.gitignore': 'node_modules\n', '.lintstagedrc.json': { '*.js': 'true' } });
peer
  .install('lint-staged')
  .commit('Start')
  .run(process.execPath, [join(CHECKOUT, 'node_modules/husky/bin.js')]);
peer.write({ '.husky/pre-commit': 'node node_modules/lint-staged/bin/lint-staged.js\n' });

function measure(label, limits) {
  const inRepo = (repo) => ({ cwd: repo.root, before: stageEdit(repo) });
  const times = medians({
    node: bareNode,
    hook: program('sh', ['.git/hooks/pre-commit'], inRepo(gated)),
    commit: program('git', ['commit', '-qm', 'Edit'], inRepo(gated)),
    ...(limits.hook && { peer: program('git', ['commit', '-qm', 'Edit'], inRepo(peer)) }),
  });
  report(`pre-commit / node -e 0, ${label}`, times.hook, times.node, limits.hook);
  report(`git commit / node -e 0, ${label}`, times.commit, times.node, limits.commit);
  if (times.peer) report('  with husky and a no-op lint-staged in place of troth', times.peer, times.node);
}

measure('1,000 files', { hook: 3, commit: 6 });
gated.write(sources(19_900)).commit('Grow');
measure('20,000 files', { commit: 15 });
