// A seeded mix of git operations, concurrent committers and SIGKILL.
// For a long run:  TROTH_STRESS_ROUNDS=500 TROTH_STRESS_SEED=7 npx tsx scripts/dev/run-tests.ts stress
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { isGenerated } from '../../lib/records/generated.ts';
import { ARTIFACT, anotherSpec, priceText, shop } from '../support/hooked.ts';

const ROUNDS = Number(process.env.TROTH_STRESS_ROUNDS ?? 6);
const SEED = Number(process.env.TROTH_STRESS_SEED ?? 1);

/** A repository, with every file and commit subject that its user is owed. */
async function createWorld() {
  const repo = (await shop('node-test')).write({ 'draft.txt': '' }).commit('Draft');
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED, numRuns: ROUNDS * 20 });
  const world = {
    repo,
    files: {},
    subjects: [],
    serial: 1,
    tally: {},
    commitMs: 500,
    random: () => numbers.pop() / 10000,
    count(event) {
      world.tally[event] = (world.tally[event] ?? 0) + 1;
    },

    /** Writes a change and gives its paths. Most change the generated files, and some run a test. */
    edit({ code = true } = {}) {
      const serial = ++world.serial;
      const files = {
        [`notes/${serial}.txt`]: `note ${serial}`,
        ...(world.random() < 0.7 && anotherSpec(serial)),
        ...(code && world.random() < 0.15 && { 'src/price.js': priceText(`2 + 0 * ${serial}`) }),
      };
      Object.assign(world.files, files);
      repo.write(files);
      return Object.keys(files);
    },

    commit(options) {
      repo.git('add', '--', ...world.edit(options));
      const start = performance.now();
      repo.git('commit', '-m', `Change ${world.serial}`);
      world.commitMs = (world.commitMs + performance.now() - start) / 2;
      world.subjects.push(`Change ${world.serial}`);
    },

    start: (...args) => spawn('git', args, { cwd: repo.root, env: repo.env, detached: true, stdio: 'ignore' }),

    diverge() {
      repo.git('switch', '-C', 'side');
      world.commit({ code: false });
      repo.git('switch', 'main');
      world.commit({ code: false });
    },
  };
  return world;
}

const succeeds = async (child) => (await once(child, 'close'))[0] === 0;

async function killDuring(world, ...args) {
  world.repo.git('add', '--', ...world.edit());
  const child = world.start(...args);
  const ended = succeeds(child);
  await setTimeout(world.random() * world.commitMs * 1.1);
  if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
  if (!(await ended)) world.count('killed in time');
  await setTimeout(30);
  // Git's own message tells the user to do this. troth never does.
  for (const folder of ['.git', '.git/refs/heads'])
    for (const name of readdirSync(world.repo.path(folder)).filter((each) => each.endsWith('.lock'))) {
      world.repo.write({ [`${folder}/${name}`]: null });
      world.count('git locks left');
    }
  if (
    world.repo
      .git('status', '--short')
      .split('\n')
      .some((line) => isGenerated(line.slice(3)))
  )
    world.count('generated files left over');
}

const OPERATIONS = {
  commit: (world) => world.commit(),
  amend(world) {
    world.repo.git('add', '--', ...world.edit());
    world.repo.git('commit', '--amend', '--no-edit');
  },
  merge(world) {
    world.diverge();
    world.repo.git('merge', 'side');
  },
  rebase(world) {
    world.diverge();
    world.repo.git('rebase', '--autostash', 'side');
  },
  async 'two committers'(world) {
    const committer = async (paths, subject, delay) => {
      await setTimeout(delay);
      for (let tries = 0; tries < 200; tries++) {
        const isAdded = await succeeds(world.start('add', '--', ...paths));
        // Two commits in one work tree share git's message file, so they are told apart by author.
        const args = ['commit', '--allow-empty', '-m', 'Racing', '--author', `${subject} <racer@example.com>`];
        if (isAdded && (await succeeds(world.start(...args)))) return world.subjects.push(subject);
        await setTimeout(20 + delay / 10);
      }
      assert.fail(`"${subject}" could never be committed`);
    };
    const delays = [0, world.random() * world.commitMs];
    await Promise.all(delays.map((delay) => committer(world.edit({ code: false }), `Racing ${world.serial}`, delay)));
  },
  kill: (world) =>
    killDuring(world, ...(world.random() < 0.5 ? ['commit', '-m', 'Killed'] : ['commit', '--amend', '--no-edit'])),
};

async function assertWhole({ repo, files, subjects }, draft) {
  for (const [path, content] of Object.entries({ ...files, 'draft.txt': draft }))
    assert.equal(repo.read(path), content, path);
  assert.equal(repo.git('status', '--short'), ' M draft.txt');
  assert.equal((await repo.json('sync')).commit, null, 'the generated files are stale');
  const history = repo.git('log', '--format=%s%n%an').split('\n');
  assert.deepEqual(
    subjects.filter((subject) => !history.includes(subject)),
    [],
  );
}

test(`${ROUNDS} rounds lose nothing, put no code in an artifact commit, and heal on the next commit`, async (t) => {
  const world = await createWorld();
  const names = Object.keys(OPERATIONS);
  for (let round = 0; round < ROUNDS; round++) {
    // Every operation comes once, and then they come at random, with more of the kills.
    const name = names[round] ?? names[Math.floor(world.random() * (names.length + 2))] ?? 'kill';
    const draft = `unstaged in round ${round}`;
    world.repo.write({ 'draft.txt': draft });
    world.count(name);
    try {
      await OPERATIONS[name](world);
      if (['rebase', 'two committers', 'kill'].includes(name)) world.commit({ code: false });
      await assertWhole(world, draft);
    } catch (error) {
      t.diagnostic(`seed ${SEED}, round ${round}: ${name}\n${world.repo.git('reflog', '-8')}`);
      throw error;
    }
  }
  const artifacts = ['--all', '--reflog', '--no-merges', '-F', `--grep=${ARTIFACT}`, '--grep=Artifacts-For:'];
  const touched = world.repo.git('log', ...artifacts, '--name-only', '--format=').split('\n');
  assert.deepEqual(
    touched.filter((path) => !isGenerated(path)),
    [],
  );
  assert.equal(world.repo.tryGit('fsck', '--strict', '--no-dangling').output, '');
  t.diagnostic(JSON.stringify({ ...world.tally, 'files in artifact commits': touched.length }));
});
