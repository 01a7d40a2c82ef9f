import { memoize, once, sortedUnique } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { isWithin } from '../../base/paths.ts';
import { languageOf } from '../../languages/languages.ts';
import { isProductCode } from '../../languages/product-code.ts';
import { isTestCode, mayHoldTests, testCodeMatcher } from '../../languages/test-files.ts';
import { unspecified } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { installedState } from '../../runners/shared/installed.ts';
import { environmentState, passingVariablesIn } from '../environment.ts';
import { readInputs, type TestFile } from '../inputs.ts';
import { isBuild, type Step, stepsAround } from '../script-steps.ts';
import { PROSE } from '../select-files.ts';
import { blindnessFinder } from '../unrecorded.ts';
import { readableMatcher, stateOfAll } from '../uses.ts';
import { canMutate } from './mutants.ts';

/** A test file, with all that its trials depend on. */
export interface Target extends TestFile {
  /** Where its runner starts. */
  readonly folder: string;
  /** The steps of its test script that build what it runs. */
  readonly builds: readonly Step[];
  /** The product code that it may run, and the files that it imports itself. */
  readonly product: readonly string[];
  readonly direct: readonly string[];
  /** Its own file and the test code that it loads. */
  readonly support: readonly string[];
  /** A digest of its inputs. */
  state(): string;
}

/** The same for the test files that one process can run. */
export const runnerOf = ({ adapter, folder }: Target): string => `${adapter.name}\0${folder}`;

const FOREIGN = /(^|\/)(node_modules|vendor|third_party|dist)\/|\.config\.\w+$/;
const STARTS_PROGRAMS = /child_process|execa|subprocess|os\/exec|cross-spawn|worker_threads|^zx/;

/** `files` maps each test file to its adapter. */
export async function targetsFor(
  project: Project,
  snapshot: Snapshot,
  files: ReadonlyMap<string, string>,
): Promise<Target[]> {
  const inputs = await readInputs(
    project,
    snapshot,
    [...files].map(([file, adapter]) => unspecified(adapter, file)),
  );
  const { imports } = inputs;
  const [{ runners }, isSupport] = [await readSettings(project, snapshot), await testCodeMatcher(project, [snapshot])];
  const [blindnessOf, isReadable] = [
    await blindnessFinder(project, snapshot, inputs),
    await readableMatcher(project, snapshot),
  ];
  const [environment, installed] = [environmentState(project.env), installedState(project, imports)];
  const productIn = memoize((folder: string) =>
    [...snapshot.files.keys()].filter(
      (path) => isWithin(path, folder) && canMutate(path) && isProductCode(path) && !isSupport(path),
    ),
  );
  const everything = once(() => stateOfAll(snapshot, isReadable));
  const data = once(() =>
    stateOfAll(snapshot, (path) => isReadable(path) && !languageOf(path) && (!PROSE.test(path) || isTestCode(path))),
  );

  return inputs.testFiles.map((target) => {
    const { adapter, file, code, configuration } = target;
    const own = runners?.[adapter.name];
    const folder = own?.cwd ?? adapter.packageOf(snapshot, file);
    const loaded = sortedUnique([...code, ...configuration]);
    // A mutant in what starts or configures the runner says nothing of a test.
    const sources = loaded.filter(
      (path) => canMutate(path) && !FOREIGN.test(path) && !adapter.launcher?.among.test(path),
    );
    const isShared = mayHoldTests(project, snapshot, [file]).length > 0;
    const support = sources.filter((path) => (path === file && !isShared) || isSupport(path));
    const imported = sources.filter((path) => !support.includes(path));
    // What a test starts as a program, or finds by itself, no import shows.
    const roams =
      imported.length === 0 || support.flatMap(imports.edges).some(({ specifier }) => STARTS_PROGRAMS.test(specifier));
    const product = roams ? sortedUnique([...imported, ...productIn(folder)]) : imported;
    const state = once(() =>
      digest(
        JSON.stringify([
          [target.key, process.version, own],
          [...loaded, ...product].map((path) => [path, snapshot.files.get(path)]),
          blindnessOf(target) === 'none' ? everything() : data(),
          environment(passingVariablesIn(project, snapshot, loaded)) + installed(target, [], own?.program?.[0]),
        ]),
      ),
    );
    const { preparing } = stepsAround(snapshot, folder, adapter);
    const direct = [...(isShared ? [file] : []), ...[file, ...target.companions].flatMap(imports.loadedBy)];
    return { ...target, folder, builds: preparing.some(isBuild) ? preparing : [], product, direct, support, state };
  });
}
