// What a whole `git commit` costs on real projects, with every test guarded and no budget.
// TROTH_BENCH_TESTS=flask,chi picks projects, TROTH_BENCH_PARTS=edits,commits,stored picks parts, and
// TROTH_BENCH_COMMITS is the number of real commits.
import { echo } from 'zx';
import type { Folder } from '../sandbox/repo.ts';
import { medians, report } from './measure.ts';
import { chosenIn, guardedClone, pickedProjects, type RealProject, stage, timed, trothIn } from './real-projects.ts';

const COMMITS = Number(process.env.TROTH_BENCH_COMMITS ?? 50);

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] as number;
const commitIn = (repo: Folder) => timed(repo, ['git', 'commit', '--quiet', '--all', '--allow-empty', '-m', 'Change']);

function edits(name: string, project: RealProject): void {
  const repo = guardedClone(name, project);
  const [[leaf, after, line], [core, added]] = [project.leaf, project.core];
  let serial = 0;
  const committing = (edit: () => unknown) => (): number => {
    edit();
    const { exit, output, wall } = commitIn(repo);
    if (exit !== 0) throw new Error(output);
    return wall;
  };
  const editLeaf = () => repo.write({ [leaf]: repo.read(leaf).replace(after, (found) => found + line(++serial)) });
  const editCore = () => repo.write({ [core]: repo.read(core) + added(++serial) });
  const times = medians(
    {
      leaf: committing(editLeaf),
      related: () => (project.related ? timed(repo, project.related([leaf])).wall : 0),
      core: committing(editCore),
      // An edit of its own, so that no compiler has it from troth's run.
      plain() {
        editCore();
        const { wall } = timed(repo, project.plain([], repo.read));
        repo.git('restore', core);
        return wall;
      },
    },
    3,
  );
  report(`${name}: one leaf function edited / the plain suite`, times.leaf, times.plain, 0.35);
  if (project.related) report("  the same / its runner's related tests", times.leaf, times.related);
  report(`${name}: a change that every test feels / the plain suite`, times.core, times.plain, 1.3);
}

/** Where the runner has its own choice of tests, that is what is run to see whether a red file was left out. */
function commits(name: string, project: RealProject): void {
  const repo = guardedClone(name, project, `${project.commit}~${COMMITS}`);
  const ids = repo.git('rev-list', '--first-parent', '--reverse', '-n', String(COMMITS), project.commit).split('\n');
  const rounds = ids.map((id, round) => {
    stage(repo, project, id);
    const [chosen, changed] = [
      chosenIn(repo, '--staged'),
      repo.git('diff', '--cached', '--name-only', '--diff-filter=d').split('\n'),
    ];
    const runOther = () => timed(repo, project.related?.(changed) ?? project.plain([], repo.read));
    // Whichever goes first fills a compiler's cache for the other, so they take turns at that.
    const early = round % 2 === 0 ? runOther() : undefined;
    const { exit, wall } = commitIn(repo);
    if (exit !== 0) repo.git('commit', '--quiet', '--no-verify', '--allow-empty', '-m', 'Change');
    const other = early ?? runOther();
    const all = other.exit === 0 ? [] : [...chosenIn(repo, '--base', `${project.commit}~${COMMITS}`)];
    const missed = all.filter(
      (file) => !chosen.has(file) && other.output.includes(file) && failsOnlyNow(repo, project, file),
    );
    echo(
      `  ${id.slice(0, 8)} ${exit === 0 ? 'landed ' : 'blocked'} ${String(chosen.size).padStart(3)} files ${(wall / 1000).toFixed(1)} s / ${(other.wall / 1000).toFixed(1)} s ${missed.map((file) => `MISSED ${file}`)}`,
    );
    // Such a commit was replayed without those files. Whole, it is among the slowest, which is all that a median asks.
    const wide = project.feltByAll ? repo.git('diff', '--name-only', `${id}^`, id, '--', ...project.feltByAll) : '';
    return {
      wall: wide ? Infinity : wall,
      other: wide.includes('package.json') ? Infinity : other.wall,
      missed: missed.length,
    };
  });
  const [own, other] = [median(rounds.map(({ wall }) => wall)), median(rounds.map((each) => each.other))];
  const plain = project.related ? timed(repo, project.plain([], repo.read)).wall : other;
  report(`${name}: the median of ${COMMITS} real commits / the plain suite`, own, plain, 0.5);
  if (project.related) report("  the same / its runner's related tests", own, other, 0.6);
  echo(`  red files left out: ${rounds.reduce((sum, { missed }) => sum + missed, 0)}`);
}

function failsOnlyNow(repo: Folder, { plain }: RealProject, file: string): boolean {
  if (timed(repo, plain([file], repo.read)).exit === 0) return false;
  repo.git('restore', '--source', 'HEAD~1', '.');
  const { exit } = timed(repo, plain([file], repo.read));
  repo.git('restore', '.');
  repo.git('clean', '-fdq');
  return exit === 0;
}

function stored(name: string, project: RealProject): void {
  if (name !== 'express') return;
  const repo = guardedClone(name, project);
  const { adopted } = JSON.parse(trothIn(repo, 'spec', 'adopt', 'test', '--accept', '--format', 'json').stdout);
  repo.git('add', '-A');
  commitIn(repo);
  const sizes = repo.git(
    'ls-tree',
    '-r',
    '--format=%(objectsize)',
    'HEAD',
    'knowledge-base/.graph',
    'knowledge-base/BACKLOG.md',
  );
  const bytes = sizes.split('\n').reduce((sum, size) => sum + Number(size), 0);
  echo(
    `${name}: generated files at ${adopted.length} behaviors: ${(bytes / 1e6).toFixed(2)} MB  target 1 MB: ${bytes <= 1e6 ? 'met' : 'MISSED'}`,
  );
}

const PARTS = { edits, commits, stored };
for (const [name, project] of pickedProjects())
  for (const part of process.env.TROTH_BENCH_PARTS?.split(',') ?? Object.keys(PARTS))
    PARTS[part as keyof typeof PARTS](name, project);
