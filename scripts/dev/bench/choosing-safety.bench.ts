// Seeds faults in real projects, and has a plain run show that no test file which troth leaves out fails by one.
// TROTH_BENCH_TESTS=flask,chi picks projects, and TROTH_BENCH_MUTANTS is the number for each.
import { echo } from 'zx';
import { groupBy } from '../../../lib/base/collections.ts';
import type { Folder } from '../sandbox/repo.ts';
import { type Mutation, mutations, withMutations } from './mutations.ts';
import { chosenIn, guardedClone, pickedProjects, type RealProject, timed } from './real-projects.ts';

const AMOUNT = Number(process.env.TROTH_BENCH_MUTANTS ?? 300);
const LIMIT_SECONDS = 90;

function withFaults<T>(repo: Folder, faults: readonly Mutation[], use: () => T): T {
  repo.write(withMutations(faults, repo.read));
  try {
    return use();
  } finally {
    repo.git('checkout', '--quiet', '.');
  }
}

/** A file runs once with all the faults that left it out, and alone, so no other can have worked out a result for it. */
function missedBy(repo: Folder, project: RealProject, file: string, faults: readonly Mutation[]): Mutation[] {
  const command = project.plain([file], repo.read);
  if (faults.length === 0 || withFaults(repo, faults, () => timed(repo, command, LIMIT_SECONDS).exit) === 0) return [];
  if (faults.length === 1) return [...faults];
  const half = faults.length >> 1;
  return [faults.slice(0, half), faults.slice(half)].flatMap((part) => missedBy(repo, project, file, part));
}

for (const [name, project] of pickedProjects()) {
  const repo = guardedClone(name, project);
  const suite = [
    ...withFaults(repo, [{ kind: '', file: 'knowledge-base/settings.json', text: '{"tests":{"timeout":601}}' }], () =>
      chosenIn(repo),
    ),
  ];
  const sources = repo
    .git('ls-files')
    .split('\n')
    .filter((file) => project.sources.test(file));
  const chosen = new Map(
    mutations(sources, repo.read, AMOUNT).map((each) => [each, withFaults(repo, [each], () => chosenIn(repo))]),
  );
  for (const [kind, own] of groupBy(chosen, ([{ kind: each }]) => each)) {
    const share = own.reduce((sum, [, files]) => sum + files.size, 0) / own.length / suite.length;
    echo(`  ${String(own.length).padStart(4)} × ${kind}: ${(100 * share).toFixed(0)}% of the files run`);
  }
  const missed = suite.flatMap((file) => {
    const faults = [...chosen].flatMap(([fault, files]) => (files.has(file) ? [] : fault));
    const command = project.plain([file], repo.read);
    if (faults.length === 0 || withFaults(repo, faults, () => timed(repo, command, LIMIT_SECONDS).exit) === 0)
      return [];
    if (timed(repo, command, LIMIT_SECONDS).exit !== 0) {
      echo(`  ${file} fails alone with no fault`);
      return [];
    }
    const found = missedBy(repo, project, file, faults);
    for (const { file: source, line = -1, text } of found)
      echo(`  MISSED ${file}: ${source}:${line + 1} ${text?.trim().slice(0, 80)}`);
    return found;
  });
  echo(`${name}: ${chosen.size} mutations, ${suite.length} test files, ${missed.length} missed`);
}
