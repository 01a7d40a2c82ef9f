// A commit that affects none of 5,000 tests, of which 500 are accepted behaviors, beside a bare Node and beside husky with lint-staged,
// one that adds a test, and one that edits five.
// `TROTH_BENCH_AGAINST` names the folder of another bundle, which takes turns with this one.
import assert from 'node:assert/strict';
import { join, resolve } from 'node:path';
import { specText } from '../sandbox/records.ts';
import { BUNDLE, CHECKOUT, createRepo, type Files, type Folder } from '../sandbox/repo.ts';
import { bareNode, medians, program, report, type Subject, troth } from './measure.ts';
import { TEST_FILES, type TestFile } from './test-files.ts';

const [SUITES, TESTS, ACCEPTED] = [50, 100, 10];
const AGAINST = process.env.TROTH_BENCH_AGAINST && resolve(process.env.TROTH_BENCH_AGAINST);

function sources(count: number) {
  const file = (index: number) =>
    `${index % 10 ? `import './m${index - 1}.js';\n` : ''}export function f(n) {\n  return n + ${index};\n}\n`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`src/p${Math.floor(index / 50)}/m${index}.js`, file(index)]),
  );
}

/** Each suite loads ten modules, so no test loads those past the first 500. */
function suite(number: number) {
  const [index, path] = [number * 10 + 9, `test/s${number}.test.js`];
  const cases = Array.from({ length: TESTS }, (_, each) => each);
  const tests = cases.map((each) => `test('adds ${each}', () => assert.equal(f(${each}), ${each + index}));`);
  const imports = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { f } from '../src/p${Math.floor(index / 50)}/m${index}.js';`;
  const id = `SPEC-${String(number + 1).padStart(3, '0')}`;
  return {
    [path]: [imports, ...tests, ''].join('\n'),
    [`knowledge-base/specs/${id}-part.md`]: specText(
      cases.slice(0, ACCEPTED).map((each) => `${path}::adds ${each}`),
      { id, first: number * ACCEPTED + 1 },
    ),
  };
}

const files = (): Files =>
  Object.assign(
    { 'package.json': { type: 'module' } },
    sources(900),
    ...Array.from({ length: SUITES }, (_, number) => suite(number)),
  );

let serial = 0;
const stageEdit = (repo: Folder) => () =>
  repo.write({ 'src/p17/m899.js': `export const serial = ${++serial};\n` }).git('add', 'src/p17/m899.js');

function gatedBy(bundle: string): Folder {
  const repo = createRepo(files());
  troth(['init'], { cwd: repo.root }, bundle)();
  stageEdit(repo.commit('Start'))();
  assert.match(repo.tryCommit().output, /0 of 500 accepted behaviors affected/);
  return repo;
}

const gated = gatedBy(BUNDLE);
const other = AGAINST ? gatedBy(AGAINST) : undefined;

const peer = createRepo({ ...files(), '.gitignore': 'node_modules\n', '.lintstagedrc.json': { '*.js': 'true' } });
peer
  .install('lint-staged')
  .commit('Start')
  .run(process.execPath, [join(CHECKOUT, 'node_modules/husky/bin.js')]);
peer.write({ '.husky/pre-commit': 'node node_modules/lint-staged/bin/lint-staged.js\n' });

const ABSENT: Subject = () => 0;
const inRepo = (repo: Folder) => ({ cwd: repo.root, before: stageEdit(repo) });
const hookIn = (repo?: Folder): Subject => (repo ? program('sh', ['.git/hooks/pre-commit'], inRepo(repo)) : ABSENT);
const commitIn = (repo?: Folder): Subject => (repo ? program('git', ['commit', '-qm', 'Edit'], inRepo(repo)) : ABSENT);

function measure(label: string, limits: { hook?: number; commit: number }): void {
  const times = medians({
    node: bareNode,
    hook: hookIn(gated),
    otherHook: hookIn(other),
    commit: commitIn(gated),
    otherCommit: commitIn(other),
    peer: commitIn(limits.hook ? peer : undefined),
  });
  report(`pre-commit / node -e 0, ${label}`, times.hook, times.node, limits.hook);
  if (other) report('  against the other bundle', times.hook, times.otherHook);
  report(`git commit / node -e 0, ${label}`, times.commit, times.node, limits.commit);
  if (other) report('  against the other bundle', times.commit, times.otherCommit);
  if (times.peer) report('  with husky and a no-op lint-staged in place of troth', times.peer, times.node);
}

const NUMBERS = Array.from({ length: 25 }, (_, number) => number);

/** Gives a file's tests as a round leaves them, and never the same text twice. */
type Edit = (file: TestFile) => string[];

const addTest: Edit = ({ test }) => [...NUMBERS, NUMBERS.length + ++serial].map((each) => test(each));
const editFive: Edit = ({ test, check }) => NUMBERS.map((each) => test(each, each < 5 ? check(++serial) : ''));

/** With the behaviors gate off, `verify-intent` starts no runner, so none need be installed. */
function editingTests(file: TestFile, edit: Edit, bundle: string): Subject {
  const { path, adapter, head, test, title } = file;
  const behaviors = NUMBERS.map((number) => ({ adapter, locator: `${path}::${title(number)}` }));
  const repo = createRepo({
    [path]: head + NUMBERS.map((number) => test(number)).join(''),
    'knowledge-base/specs/SPEC-001-cart.md': specText(behaviors),
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
  }).commit();
  const before = () => repo.write({ [path]: head + edit(file).join('') }).git('add', path);
  const subject = troth(['verify-intent', '--staged'], { cwd: repo.root, before }, bundle);
  // This fills the cache of the base and of the compiled code, as the commit before would have.
  subject();
  return subject;
}

measure('1,000 files', { hook: 3, commit: 3.5 });
for (const [language, file] of Object.entries(TEST_FILES)) {
  const times = medians({
    node: bareNode,
    added: editingTests(file, addTest, BUNDLE),
    // The five edits are not given to the other bundle, since one that has no verdicts by reading blocks them.
    other: AGAINST ? editingTests(file, addTest, AGAINST) : ABSENT,
    edited: editingTests(file, editFive, BUNDLE),
  });
  report(`verify-intent on a test added to a ${language} file / node -e 0`, times.added, times.node);
  if (AGAINST) report('  more than the other bundle / node -e 0', times.added - times.other, times.node, 2);
  report(`verify-intent on five tests edited in a ${language} file / node -e 0`, times.edited, times.node);
  report('  more than a test added / node -e 0', times.edited - times.added, times.node, 2);
}
for (const repo of [gated, other]) repo?.write(sources(19_900)).commit('Grow');
measure('20,000 files', { commit: 15 });
