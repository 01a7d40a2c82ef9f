import { sortedUnique } from '../../base/collections.ts';
import { extensionOf, isMarkdown, isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { isOutlined } from '../../languages/languages.ts';
import { isNamedAsTest, mayHoldTests, testCodeMatcher } from '../../languages/test-files.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { rulingsOn } from '../../runners/launchers.ts';
import { RUNNERS } from '../../runners/runners.ts';
import { harnessCandidates, isInSourceFolder, isOwnConfig } from '../../runners/shared/harness/files.ts';
import { isManifest, openManifests } from '../../runners/shared/harness/manifests.ts';
import { overlaid, takenFrom } from '../copy/overlay.ts';

/** The paths of a change by whose they are. A manifest may be both the product's and the harness's. */
export interface Sides {
  readonly change: Change;
  readonly product: readonly string[];
  /** Tests and their support files. */
  readonly tests: readonly string[];
  /** The files that hold both product code and tests. Each is among those above for the halves of it that changed. */
  readonly shared: readonly string[];
  /** Each with the configs that lead to it. */
  readonly harness: ReadonlyMap<string, readonly string[]>;
  /** The files that a runner has itself told apart, each with its text for either side's product code. */
  readonly mixed: ReadonlyMap<string, Readonly<Record<'base' | 'head', string | undefined>>>;
  isSupport(path: string): boolean;
}

const inlineTests = () => import('../../languages/inline-tests.ts');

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
  for (const path of paths.filter((each) => isManifest(each) && !isSupport(each))) {
    const { partsOf } = await openManifests(project);
    const [old, now] = [base, head].map((side) => partsOf(readText(side, path) ?? '', extensionOf(path)));
    if (old?.harness !== now?.harness) harness.set(path, [path]);
    if (old?.product !== now?.product && path !== SETTINGS_FILE) product.push(path);
  }
  for (const path of shared) {
    const { halfDigests } = await inlineTests();
    const [old, now] = [await halfDigests(project, base, path), await halfDigests(project, head, path)];
    if (old.tests !== now.tests) tests.push(path);
    if (old.product !== now.product && !isMarkdown(path)) product.push(path);
  }
  const mixed = new Map<string, Record<'base' | 'head', string | undefined>>();
  for (const [path, ruling] of rulings) {
    if (ruling === 'tests' || ruling === 'product') {
      (ruling === 'tests' ? tests : product).push(path);
      continue;
    }
    const [old, now] = [readText(base, path), readText(head, path)];
    const texts = ruling === 'harness' ? { base: now, head: old } : ruling;
    if (texts.head !== old) product.push(path);
    harness.set(path, [path]);
    mixed.set(path, texts);
  }
  return { change, product, tests, shared, harness, mixed, isSupport };
}

/** The test code in a text of a shared file. */
export const testsIn = async (project: Project, path: string, text: string): Promise<string> =>
  (await (await inlineTests()).splitterFor(project, path)).halvesOf(text).tests;

/** The product code of a shared file as a snapshot has it, with the tests of some other text. They go with their file. */
export async function withTests(
  project: Project,
  code: Snapshot,
  path: string,
  tests: string | undefined,
): Promise<string | undefined> {
  if (!isOutlined(path)) return tests;
  const { join } = await (await inlineTests()).splitterFor(project, path);
  return code.files.has(path) ? join(readText(code, path) ?? '', tests ?? '') : undefined;
}

/** The product code of one side of a change with the tests and harness of the other. */
export async function crossed(project: Project, sides: Sides, productOf: 'base' | 'head'): Promise<Snapshot> {
  const { change, product, tests, shared, harness, mixed } = sides;
  const [code, judge] = productOf === 'head' ? [change.head, change.base] : [change.base, change.head];
  const edits = new Map(takenFrom(change.base, productOf === 'head' ? [...tests, ...harness.keys()] : product));
  for (const path of [...harness.keys()].filter(isManifest)) {
    const { join } = await openManifests(project);
    const isGone = !code.files.has(path) && !judge.files.has(path);
    edits.set(path, isGone ? undefined : join(path, readText(code, path) ?? '', readText(judge, path) ?? ''));
  }
  for (const path of shared) {
    const isAsCoded = !tests.includes(path);
    edits.set(
      path,
      isAsCoded ? takenFrom(code, [path]).get(path) : await withTests(project, code, path, readText(judge, path)),
    );
  }
  for (const [path, texts] of mixed) edits.set(path, texts[productOf]);
  return overlaid(change.head, edits);
}

/** The changed lines of some files on the side of the tests, each under its name. */
export async function diffOfFiles(
  project: Project,
  { change, shared, harness, mixed }: Sides,
  paths: readonly string[],
): Promise<string[]> {
  const [{ lineDiff }, { partsOf }] = [await project.schemas.patch(), await openManifests(project)];
  const linesIn = async (snapshot: Snapshot, path: string): Promise<string[]> => {
    const whole = readText(snapshot, path) ?? '';
    const text = shared.includes(path) ? await testsIn(project, path, whole) : whole;
    const own =
      isManifest(path) && harness.has(path) && !mixed.has(path) ? partsOf(text, extensionOf(path)).harness : text;
    return own.includes('\0') ? [] : own.split('\n').flatMap((line) => line.trim() || []);
  };
  const diffs: string[][] = [];
  for (const path of paths) {
    if (paths.length > 1) diffs.push([`${path}:`]);
    diffs.push(lineDiff(await linesIn(change.base, path), await linesIn(change.head, path)));
  }
  return diffs.flat();
}
