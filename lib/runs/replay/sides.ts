import { sortedUnique } from '../../base/collections.ts';
import { isMarkdown, isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { isNamedAsTest, mayHoldTests, testCodeMatcher } from '../../languages/test-files.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { rulingsOn } from '../../runners/launchers.ts';
import { RUNNERS } from '../../runners/runners.ts';
import { harnessCandidates, isInSourceFolder, isOwnConfig } from '../../runners/shared/harness/files.ts';
import { isManifest } from '../../runners/shared/harness/manifests.ts';
import { overlaid, takenFrom } from '../copy/overlay.ts';
import { type Division, ofInlineTests, ofManifest, ofRuling, type Side } from './divisions.ts';

/** The paths of a change by whose they are. */
export interface Sides {
  readonly change: Change;
  readonly product: readonly string[];
  /** Tests and their support files. */
  readonly tests: readonly string[];
  /** Each with the configs that lead to it. */
  readonly harness: ReadonlyMap<string, readonly string[]>;
  /** The files that have two owners. Each is among those above for the halves of it that changed. */
  readonly divided: ReadonlyMap<string, Division>;
  isSupport(path: string): boolean;
}

export const hasInlineTests = ({ divided }: Sides, path: string): boolean => divided.get(path)?.sharedWith === 'tests';

/** A config names source files for many reasons. One that is named like this is there to be loaded. */
const SERVES_TESTS = /set-?up|teardown|serializ|test|jest|mock|stub|polyfill|matcher|global|preload/i;

async function importedByTests(project: Project, snapshot: Snapshot): Promise<Set<string>> {
  const reached = new Set([...snapshot.files.keys()].filter(isNamedAsTest));
  const { loadedBy } = await runTimeImports(project, snapshot, reached);
  for (const path of reached) for (const next of loadedBy(path)) reached.add(next);
  return reached;
}

export async function splitChange(project: Project, change: Change): Promise<Sides> {
  const { base, head } = change;
  const [isTestCode, rulings] = [
    await testCodeMatcher(project, [base, head]),
    await rulingsOn(project, change, RUNNERS),
  ];
  const isSupport = (path: string): boolean => rulings.get(path) === 'tests' || isTestCode(path);
  const all = [...change.paths]
    .filter((path) => !rulings.has(path))
    .filter((path) => !isWithin(path, KNOWLEDGE_BASE) || path === SETTINGS_FILE)
    .filter((path) => !base.links.has(path) && !head.links.has(path));
  const ofProduct = all.filter((path) => !isSupport(path) && !isOwnConfig(path));
  const shared = sortedUnique([base, head].flatMap((side) => mayHoldTests(project, side, ofProduct)));
  const paths = all.filter((path) => !shared.includes(path) && (isSupport(path) || !isMarkdown(path)));
  const isOpen = (path: string): boolean =>
    isOwnConfig(path) || (!isNamedAsTest(path) && (!isInSourceFolder(path) || SERVES_TESTS.test(path)));
  const open = paths.filter((path) => isOpen(path) && !isManifest(path));
  const harness = new Map<string, readonly string[]>();
  for (const snapshot of open.length > 0 ? [base, head] : []) {
    const candidates = await harnessCandidates(project, snapshot);
    const named = open.filter((path) => candidates.has(path));
    const isSure = (path: string): boolean => isOwnConfig(path) || isSupport(path);
    const imported = named.every(isSure) ? undefined : await importedByTests(project, snapshot);
    // A config that starts to name a file of the product does not make it its own.
    const isProducts = (path: string): boolean =>
      !isSure(path) && (!!imported?.has(path) || (snapshot === head && base.files.has(path) && !harness.has(path)));
    for (const path of named.filter((each) => !isProducts(each)))
      harness.set(path, [...(harness.get(path) ?? []), ...(candidates.get(path) ?? [])]);
  }
  const product = paths.filter((path) => !harness.has(path) && !isSupport(path) && !isManifest(path));
  const tests = paths.filter((path) => !harness.has(path) && isSupport(path));
  for (const { loaders } of RUNNERS)
    for (const path of tests.some((each) => loaders?.among.test(each))
      ? ((await loaders?.filesIn(project, base)) ?? [])
      : [])
      if (tests.includes(path)) harness.set(path, []);
  const divided = new Map<string, Division>();
  for (const path of paths.filter((each) => isManifest(each) && !isSupport(each)))
    divided.set(path, await ofManifest(project, change, path));
  for (const path of shared) divided.set(path, await ofInlineTests(project, change, path));
  for (const [path, ruling] of rulings) {
    if (ruling === 'tests' || ruling === 'product') (ruling === 'tests' ? tests : product).push(path);
    else divided.set(path, ofRuling(change, path, ruling));
  }
  for (const [path, { sharedWith, changed }] of divided) {
    if (changed.product) product.push(path);
    if (changed.tests && sharedWith === 'tests') tests.push(path);
    else if (changed.tests) harness.set(path, [path]);
  }
  return { change, product, tests, harness, divided, isSupport };
}

/** The product code of one side of a change with the tests and harness of the other. */
export async function crossed(sides: Sides, productOf: Side): Promise<Snapshot> {
  const { change, product, tests, harness, divided } = sides;
  const edits = new Map(takenFrom(change.base, productOf === 'head' ? [...tests, ...harness.keys()] : product));
  for (const [path, division] of divided) edits.set(path, await division.crossed(productOf));
  return overlaid(change.head, edits);
}

/** The changed lines of some files on the side of the tests, each under its name. */
export async function diffOfFiles(
  project: Project,
  { change, divided }: Sides,
  paths: readonly string[],
): Promise<string[]> {
  const { lineDiff } = await project.schemas.patch();
  const linesIn = async (snapshot: Snapshot, path: string): Promise<string[]> => {
    const whole = readText(snapshot, path) ?? '';
    const own = (await divided.get(path)?.testsIn(whole)) ?? whole;
    return own.includes('\0') ? [] : own.split('\n').flatMap((line) => line.trim() || []);
  };
  const diffs: string[][] = [];
  for (const path of paths) {
    if (paths.length > 1) diffs.push([`${path}:`]);
    diffs.push(lineDiff(await linesIn(change.base, path), await linesIn(change.head, path)));
  }
  return diffs.flat();
}
