import { join } from 'node:path';
import { fs } from 'zx';
import { BUNDLE } from '../sandbox/repo.ts';
import { TOOLS_PATH } from '../sandbox/tools.ts';
import { attempt, DOWNLOADS, run } from './measure.ts';

export interface Corpus {
  readonly commit: string;
  readonly sources: RegExp;
  /** A plain run that stops at its first failure: of some test files, or else of all that load a source file. */
  plain(source: string, tests: readonly string[]): string[];
}

const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs'];

export const CORPORA: Readonly<Record<string, Corpus>> = {
  hono: {
    commit: '28a9c128',
    sources: /^src\/(middleware|helper|utils|validator|client)\/(?!.*\.test\.).*\.ts$/,
    plain: (source, tests) => [
      ...VITEST,
      ...(tests.length > 0 ? ['run', ...tests] : ['related', '--run', source]),
      '--project=main',
      '--bail=1',
      '--coverage.enabled=false',
      '--passWithNoTests',
    ],
  },
  flask: {
    commit: '2ac89889',
    sources: /^src\/.*\.py$/,
    plain: () => ['.venv/bin/python', '-B', '-m', 'pytest', '-xq', '-p', 'no:cacheprovider'],
  },
  chi: {
    commit: '735ae2b',
    sources: /^(middleware\/)?\w+(?<!_test)\.go$/,
    plain: () => ['go', 'test', '-failfast', '-timeout=90s', './...'],
  },
};

export const ENV = { PATH: TOOLS_PATH };

/** A mutant as the shared report has it. */
export interface Reported {
  readonly file: string;
  readonly status: string;
  readonly replacement: string;
  readonly location: Readonly<Record<'start' | 'end', { readonly line: number; readonly column: number }>>;
}

/** The project at a commit, with nothing in troth's cache. */
export function freshAt(name: string, commit: string): string {
  const cwd = join(DOWNLOADS, name);
  run(cwd, 'git', 'checkout', '--quiet', '--force', '--detach', commit);
  fs.removeSync(join(cwd, '.git', 'troth', 'cache'));
  return cwd;
}

export function proved(cwd: string, ...args: string[]): { mutants: Reported[]; wall: number; peakMegabytes: number } {
  const [report, peak] = [join(cwd, '.git', 'report.json'), join(cwd, '.git', 'peak.cjs')];
  fs.writeFileSync(peak, "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));\n");
  const words = [process.execPath, '--require', peak, join(BUNDLE, 'troth.cjs'), 'prove', ...args, '--report', report];
  const { result, wall } = attempt(words, { cwd, env: ENV });
  if (result.exitCode !== 0) throw new Error(`prove exited ${result.exitCode}: ${result.stdall}`);
  const files = Object.entries<{ mutants: Reported[] }>(fs.readJsonSync(report).files);
  const mutants = files.flatMap(([file, own]) => own.mutants.map((mutant) => ({ ...mutant, file })));
  return { mutants, wall, peakMegabytes: Number(/^peak (\d+)/m.exec(result.stderr)?.[1]) / 1024 };
}
