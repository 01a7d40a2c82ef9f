import assert from 'node:assert/strict';
import { latestUsage } from '../../lib/runs/uses.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { createRepo } from './repo.ts';
import { TOOLS_PATH } from './tools.ts';

export const BEHAVIOR_JSON = 'knowledge-base/.graph/behavior.json';

/** A repository whose tests find the installed runners. */
export function runnerRepo(files, packages = []) {
  const repo = createRepo({ '.gitignore': 'node_modules\n', ...files }).install(...packages);
  repo.env.PATH = TOOLS_PATH;
  return repo;
}

/** Adopts and commits every test under `paths`. Gives each one's state by its locator. */
export async function adoptAll(repo, ...args) {
  const { stdout } = await repo.ok('spec', 'adopt', ...args, '--accept', '--format', 'json');
  await repo.ok('behavior-graph', 'build');
  assert.equal(repo.git('status', '--porcelain', '--ignored').match(/^!! (?!node_modules|\.env).*/m), null);
  repo.commit('Adopt');
  repo.adopted = JSON.parse(stdout).adopted;
  return Object.fromEntries(repo.adopted.map(({ locator, state }) => [locator, state]));
}

const adoptedAs = (repo, id) => repo.adopted.find((behavior) => behavior.id === id);

/** The files that the test with this title was seen to exercise, or else how its coverage is known. */
export function exercisedBy(repo, title) {
  const { id } = repo.adopted.find((behavior) => behavior.title === title);
  const { coverage, exercises } = JSON.parse(repo.read(BEHAVIOR_JSON)).behaviors[id];
  return coverage === 'observed' ? exercises.map(({ path }) => path) : coverage;
}

/** Checks the work tree with these changes, and then takes them back. Gives the files that ran, and the titles that failed. */
export async function afterChange(repo, changes) {
  const report = await repo.write(changes).json('behavior-graph', 'check');
  repo.git('reset', '--quiet', '--hard');
  repo.git('clean', '-fdq');
  const files = report.affected.map((id) => adoptedAs(repo, id).locator.replace(/(::|#).*/, ''));
  const failed = report.findings.map(({ rule, behavior, message }) =>
    rule === 'test-failed' && adoptedAs(repo, behavior) ? adoptedAs(repo, behavior).title : `${rule}: ${message}`,
  );
  return { files: [...new Set(files)], failed };
}

export const NOTHING = { files: [], failed: [] };

/** What no test of any fixture depends on. */
export const UNRELATED = { 'README.md': 'Hello\n', 'docs/notes.txt': 'Later\n' };

/** What a test file was last seen to use beyond its imports. */
export const usesOf = (repo, key) => latestUsage(openProject({ cwd: repo.root, env: repo.env })).get(key).uses;

/** The test files that troth would run with these changes, which are then taken back. */
export async function chosenFor(repo, edit) {
  edit(repo);
  const { files } = await repo.json('behavior-graph', 'choose');
  repo.git('reset', '--quiet', '--hard');
  repo.git('clean', '-fdq');
  return files
    .map(({ file }) => file.replace(/.*\/|^test_|(_test|\.test)?\.\w+$/g, '').replace(/^test_/, ''))
    .join(' ');
}
