import { groupBy } from '../base/collections.ts';
import { folderOf, foldersAbove, nameOf } from '../base/paths.ts';
import type { Behavior } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { needsBuild } from './build.ts';
import { readInputs, type TestFile } from './inputs.ts';
import { judgesCode, type Step, stepsAround } from './script-steps.ts';
import type { Usage } from './uses.ts';

/** What one package's test command does that running its tests one file at a time does not. */
export interface WholeSteps {
  /** They write what the others need. */
  readonly preparing: readonly Step[];
  /** Type checkers, linters, and the whole suite where a coverage threshold can fail it. In the command's order. */
  readonly judging: readonly Step[];
  readonly hasThreshold: boolean;
  /** The rest, which may act on more than the project's files. */
  readonly unrun: readonly Step[];
}

// A sign that is wrong only costs a run, since the command itself decides.
const THRESHOLD =
  /check-?coverage|(--|["'])100["']?(\s*:\s*true|\s|$)|coverage-?threshold|\bthresholds?\b|test-coverage-(lines|branches|functions)|fail[-_]under/i;
const MEASURES = /(^|[\s&;])(c8|nyc)\s|--cov|test-coverage|collectCoverage\b|\benabled\b|\bcoverage["']?\s*[=:]\s*true/;
const COVERAGE_CONFIG = /^(\.(c8|nyc|coverage)rc|\.?(c8|nyc)\.config\.)/;
const COVERAGE_REPORT = /^(npx )?(c8|nyc) (check-coverage|report)\b[^|]*$/;
const LOCKFILE = /[.-]lock|shrinkwrap/;

function hasThreshold(snapshot: Snapshot, { file, configuration }: TestFile, steps: readonly Step[]): boolean {
  const above = new Set(foldersAbove(file));
  const own = [...snapshot.files.keys()].filter(
    (path) => above.has(folderOf(path)) && COVERAGE_CONFIG.test(nameOf(path)),
  );
  const texts = [...configuration.filter((path) => !LOCKFILE.test(nameOf(path))), ...own].map((path) =>
    // Of the scripts, only those that the test command runs count.
    (readText(snapshot, path) ?? '').replace(/"scripts"\s*:\s*\{("(?:[^"\\]|\\.)*"|[^"}])*\}/, ''),
  );
  const all = [...steps.map(({ command }) => command), ...texts].join('\n');
  return THRESHOLD.test(all) && MEASURES.test(all);
}

export async function wholeSteps(
  project: Project,
  snapshot: Snapshot,
  observations: ReadonlyMap<Behavior, { readonly usage?: Usage | undefined }>,
): Promise<WholeSteps[]> {
  const { runners } = await readSettings(project, snapshot);
  const { testFiles } = await readInputs(project, snapshot, [...observations.keys()]);
  const folderFor = ({ adapter, file }: TestFile): string =>
    runners?.[adapter.name]?.cwd ?? adapter.packageOf(snapshot, file);
  const found: WholeSteps[] = [];
  for (const batch of groupBy(testFiles, (target) => `${target.adapter.name}\0${folderFor(target)}`).values()) {
    const [first, folder] = [batch[0] as TestFile, folderFor(batch[0] as TestFile)];
    const { preparing, others, runner } = stepsAround(snapshot, folder, first.adapter);
    const command = runner
      ? undefined
      : await first.adapter.plainCommand?.(project, folder, runners?.[first.adapter.name]);
    const suite = runner ?? (command && { folder, script: 'test', ...command });
    const reports = others.filter((step) => COVERAGE_REPORT.test(step.command));
    const measured = suite && hasThreshold(snapshot, first, [suite, ...reports]) ? [suite, ...reports] : [];
    const judging = [...others.filter((step) => judgesCode(snapshot, step)), ...measured];
    const usages = batch.flatMap(({ behaviors }) => behaviors.map((each) => observations.get(each)?.usage));
    const isBuilt = usages.some((usage) => needsBuild(preparing, usage));
    found.push({
      preparing: isBuilt ? preparing : [],
      judging,
      hasThreshold: measured.length > 0,
      unrun: [...(isBuilt ? [] : preparing), ...others.filter((step) => !judging.includes(step))],
    });
  }
  return found;
}
