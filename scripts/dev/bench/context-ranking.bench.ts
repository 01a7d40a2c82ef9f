// Whether `context`, asked about the lines that a real commit went on to change, names the test files that it edited.
// A commit that broke a test also edited it. TROTH_BENCH_COLD=1 leaves out the run of the suite that comes first.
import { echo } from 'zx';
import { languageOf } from '../../../lib/languages/languages.ts';
import { isNamedAsTest } from '../../../lib/languages/test-files.ts';
import type { Folder } from '../sandbox/repo.ts';
import { guardedClone, plainClone, REAL_PROJECTS, type RealProject, trothIn } from './real-projects.ts';

const COMMITS = Number(process.env.TROTH_BENCH_COMMITS ?? 50);
const FIRST = 10;
/** A commit that edits more test files than this is a sweep, such as a new formatter, and is about none of them. */
const MAX_TESTS = 5;

const isTest = (file: string): boolean => !!languageOf(file) && (isNamedAsTest(file) || /^test\/[^/]+$/.test(file));

interface Case {
  readonly id: string;
  readonly places: readonly string[];
  readonly tests: readonly string[];
}

function caseOf(repo: Folder, { sources, leftOut }: RealProject, id: string): Case[] {
  const edited = repo.git('diff', '--name-only', '--diff-filter=M', `${id}^`, id).split('\n');
  const tests = edited.filter((file) => isTest(file) && !(leftOut && file.startsWith(leftOut)));
  const code = edited.filter((file) => sources.test(file) && !isNamedAsTest(file));
  if (tests.length === 0 || tests.length > MAX_TESTS) return [];
  const places = code.flatMap((file) =>
    [...repo.git('diff', '-U0', `${id}^`, id, '--', file).matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)].map(
      ([, line, length = 1]) => {
        const first = Math.max(1, Number(line));
        return `${file}:${first}-${first + Math.max(0, Number(length) - 1)}`;
      },
    ),
  );
  return places.length > 0 ? [{ id, places, tests }] : [];
}

for (const name of process.env.TROTH_BENCH_TESTS?.split(',') ?? ['hono', 'flask']) {
  const project = REAL_PROJECTS[name] as RealProject;
  const repo = (process.env.TROTH_BENCH_COLD ? plainClone : guardedClone)(name, project);
  const cases: Case[] = [];
  for (const id of repo.git('rev-list', '--no-merges', project.commit).split('\n'))
    if (cases.length < COMMITS) cases.push(...caseOf(repo, project, id));
  let [hits, longest] = [0, 0];
  for (const { id, places, tests } of cases) {
    repo.git('-c', 'core.hooksPath=/dev/null', 'checkout', '--quiet', '--force', '--detach', `${id}^`);
    const { items = [], tokens = 0 } = JSON.parse(trothIn(repo, 'context', ...places, '--format', 'json').stdout);
    const named: string[] = items.flatMap((item: { section: string; id: string }) =>
      item.section === 'tests' ? item.id : [],
    );
    const missed = tests.filter((file) => !named.slice(0, FIRST).includes(file));
    if (missed.length === 0) hits++;
    else echo(`  ${id.slice(0, 8)} missed ${missed.join(', ')}`);
    longest = Math.max(longest, tokens);
  }
  const met = hits >= 0.9 * cases.length ? 'met' : 'MISSED';
  echo(
    `${name}: all among the first ${FIRST} in ${hits} of ${cases.length} commits  target 90%: ${met}; at most ${longest} tokens`,
  );
}
