// Writes sampled mutants into the source of real projects, and compares a plain run of each with what `prove` said.
// Each project must stand under TROTH_BENCH_DOWNLOADS as a clone that can run its tests, and that holds no work of yours.
// TROTH_BENCH_PROVE=flask,chi picks projects, and TROTH_BENCH_MUTANTS is the number for each.
import { join } from 'node:path';
import { echo, fs } from 'zx';
import { groupBy } from '../../../lib/base/collections.ts';
import { attempt, DOWNLOADS, run } from './measure.ts';
import { seeded } from './mutations.ts';
import { CORPORA, type Corpus, ENV, freshAt, proved, type Reported } from './prove-projects.ts';

const { TROTH_BENCH_PROVE, TROTH_BENCH_MUTANTS = '70' } = process.env;
const [SIZE, LIMIT_SECONDS] = [Number(TROTH_BENCH_MUTANTS), '300'];
/** About this many lines hold one mutant, comments and types among them. */
const LINES_FOR_EACH = 3;

const random = seeded(1);
const sampled = <T>(items: readonly T[], size: number): T[] =>
  items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .slice(0, size)
    .map(({ item }) => item);

/** Commits a base in which some lines differ, so that `--base` takes just those for changed. */
function baseWithout(cwd: string, files: readonly string[]): void {
  const texts = new Map(files.map((file) => [file, fs.readFileSync(join(cwd, file), 'utf8').split('\n')]));
  const lines = [...texts].flatMap(([file, own]) =>
    own.flatMap((text, index) => (/^\s*(\/?\*|\/\/|#|\W*$)/.test(text) ? [] : { file, index })),
  );
  const chosen = groupBy(sampled(lines, SIZE * LINES_FOR_EACH), ({ file }) => file);
  for (const [file, own] of chosen)
    fs.writeFileSync(
      join(cwd, file),
      (texts.get(file) ?? [])
        .map((text, at) => (own.some(({ index }) => index === at) ? `${text} sampled` : text))
        .join('\n'),
    );
  run(cwd, 'git', 'commit', '--quiet', '--no-verify', '--all', '-m', 'Sample');
  run(cwd, 'git', 'checkout', '--quiet', 'HEAD~1', '--', '.');
}

function plainStatus(cwd: string, { plain }: Corpus, { file, location, replacement }: Reported): string {
  const text = fs.readFileSync(join(cwd, file), 'utf8');
  const offset = ({ line, column }: Reported['location']['start']): number =>
    text
      .split('\n')
      .slice(0, line - 1)
      .reduce((sum, each) => sum + each.length + 1, column - 1);
  fs.writeFileSync(
    join(cwd, file),
    text.slice(0, offset(location.start)) + replacement + text.slice(offset(location.end)),
  );
  // A file that fails would fail the suite, so the source's own tests go first.
  const own = [file.replace(/\.ts$/, '.test.ts')].filter((path) => path !== file && fs.existsSync(join(cwd, path)));
  let [exitCode, stdall] = [0 as number | null, ''];
  for (const tests of own.length > 0 ? [own, []] : [[]])
    if (exitCode === 0)
      ({ exitCode, stdall } = attempt(['timeout', LIMIT_SECONDS, ...plain(file, tests)], { cwd, env: ENV }).result);
  fs.writeFileSync(join(cwd, file), text);
  return exitCode === 0 ? 'green' : /\[build failed\]/.test(stdall) ? 'not built' : 'red';
}

const EXPECTED: Readonly<Record<string, string>> = {
  Killed: 'red',
  Timeout: 'red',
  Survived: 'green',
  NoCoverage: 'green',
  CompileError: 'not built',
};

for (const name of TROTH_BENCH_PROVE?.split(',') ?? Object.keys(CORPORA)) {
  const corpus = CORPORA[name] as Corpus;
  if (!fs.existsSync(join(DOWNLOADS, name))) {
    echo(`${name}: not measured, since it is not in ${DOWNLOADS}`);
    continue;
  }
  const cwd = freshAt(name, corpus.commit);
  // A suite that is red by itself would agree with every mutant that was killed.
  const files = run(cwd, 'git', 'ls-files')
    .split('\n')
    .filter((file) => corpus.sources.test(file));
  const green = attempt(['timeout', LIMIT_SECONDS, ...corpus.plain(files[0] as string, [])], { cwd, env: ENV }).result;
  if (green.exitCode !== 0) throw new Error(`the plain suite of ${name} is red:\n${green.stdall}`);
  baseWithout(cwd, files);
  const { mutants, wall } = proved(cwd, '--base', 'HEAD');
  const sample = sampled(mutants, SIZE);
  echo(
    `${name}: ${mutants.length} mutants in ${(wall / 1000).toFixed(0)} s; sampled ${[...groupBy(sample, ({ status }) => status)].map(([status, all]) => `${all.length} ${status}`).join(', ')}`,
  );
  const differing = sample.filter((mutant) => {
    const { file, location, replacement, status } = mutant;
    const plain = plainStatus(cwd, corpus, mutant);
    if (plain !== EXPECTED[status])
      echo(
        `  ${file}:${location.start.line}:${location.start.column} ${replacement.slice(0, 60)}: ${status}, and ${plain} in a plain run`,
      );
    return plain !== EXPECTED[status];
  });
  echo(`${name}: ${sample.length - differing.length} of ${sample.length} agree`);
  freshAt(name, corpus.commit);
}
