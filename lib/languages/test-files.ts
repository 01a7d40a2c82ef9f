import { memoize } from '../base/collections.ts';
import { extensionOf } from '../base/paths.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { readSettingsOrNone } from '../repo/settings.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { isOutlined, LANGUAGES, testsOf } from './languages.ts';
import type { Linker, Linkers } from './linker.ts';

const TEST_FILE = /[._-](test|spec|cy)\.\w+$|(^|\/)tests?\.\w+$/;
const SUPPORT_FOLDER =
  /(^|\/)(tests?|e2e|(unit|integration|functional|acceptance|e2e)[-_]tests?|test[-_]?data|fixtures|mocks|step[-_]?def(initions|s)|test[-_]?(utils?|helpers?|support)|__\w*(tests?|mocks|fixtures|snapshots)__|[^/]*\.\w+-snapshots)\//i;
/** Names that product code uses too, so they count only outside its usual folders. */
const AMBIGUOUS_FOLDER = /(^|\/)(specs?\/|cypress\/|features\/(steps\/|support\/))/i;
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|bin|cmd|pkg|internal|scripts|docs|knowledge-base)\//;
/** Deeper in a library, a folder of this name is a part of the product. */
const TESTING_FOLDER = /(^|(^|\/)src\/)testing\//;
const SUPPORT_FILE =
  /(^|[/._-])(test[-_.]?(utils?|helpers?|setup)|setup[-_.]?tests?|fixtures?|mocks?)\.\w+$|\.(stub|fake)s?\.\w+$|\.(snap|snapshot|golden)$/i;

/** A file that a runner would take for one of tests, going by its name. */
export function isNamedAsTest(path: string): boolean {
  return TEST_FILE.test(path) || !!testsOf(path).testFile?.test(path);
}

/** Tests and what exists only for them, going by convention. */
export function isTestCode(path: string): boolean {
  const { testFile, supportFile, stepHooksFile } = testsOf(path);
  const patterns = [TEST_FILE, SUPPORT_FOLDER, TESTING_FOLDER, SUPPORT_FILE, testFile, supportFile];
  if (patterns.some((pattern) => pattern?.test(path))) return true;
  const inFolder = path.search(AMBIGUOUS_FOLDER);
  const ambiguous = inFolder === -1 && stepHooksFile?.test(path) ? path.search(/(^|\/)features\/[^/]*$/i) : inFolder;
  return ambiguous !== -1 && !PRODUCT_FOLDER.test(path.slice(0, ambiguous + 1));
}

/** Those of some files whose text suggests that they hold tests beside product code. No parser is loaded. */
export function mayHoldTests(project: Project, snapshot: Snapshot, paths: readonly string[]): string[] {
  const possible = paths.filter((path) => testsOf(path).inline && !(isOutlined(path) && isNamedAsTest(path)));
  if (possible.length === 0) return [];
  const shows = (text: string, extension: string): boolean => !!testsOf(`a${extension}`).inline?.sign.test(text);
  const found = derive(project.cache, snapshot, 'inline-signs', possible, shows, { maxBytes: 2e6, value: false });
  return possible.filter((path) => found.get(path));
}

/** Gives the linker of a file's language. None is loaded for a language that the snapshot has no file of. */
export const linkersOf = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Linkers> => {
  const found = new Map<string, Linker>();
  for (const { tests } of LANGUAGES) {
    if (!tests?.linker) continue;
    const isUsed = [...snapshot.files.keys()].some((path) => tests.extensions.some((each) => path.endsWith(each)));
    const linker = isUsed && (await tests.linker(project, snapshot, isTestCode));
    if (linker) for (const extension of tests.extensions) found.set(extension, linker);
  }
  return (file) => (found.size > 0 ? found.get(extensionOf(file)) : undefined);
});

const mayBeHelper = (path: string): boolean => !!testsOf(path).helpers?.among.test(path) && !isTestCode(path);

const helpersIn = perSnapshot((project: Project, snapshot: Snapshot): ReadonlyMap<string, boolean> => {
  const shows = (text: string, extension: string): boolean => !!testsOf(`a${extension}`).helpers?.sign.test(text);
  const possible = [...snapshot.files.keys()].filter(mayBeHelper);
  return derive(project.cache, snapshot, 'helper-signs', possible, shows, { maxBytes: 2e6, value: false });
});

async function matcherOf(project: Project, snapshot: Snapshot): Promise<(path: string) => boolean> {
  const linkerOf = await linkersOf(project, snapshot);
  const isKnown = (path: string): boolean =>
    isTestCode(path) ||
    !!linkerOf(path)?.isTestOnly(path) ||
    (mayBeHelper(path) && !!helpersIn(project, snapshot).get(path));
  const patterns = (await readSettingsOrNone(project, snapshot)).tests?.support ?? [];
  if (patterns.length === 0) return isKnown;
  const { compilePatterns } = await project.schemas.patterns();
  const isAdded = compilePatterns(patterns.filter((pattern) => !pattern.startsWith('!')));
  const isExempt = compilePatterns(
    patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
  );
  return (path) => (isKnown(path) || isAdded(path)) && !isExempt(path);
}

/** The same, as `tests.support` amends it in any of the snapshots: a changed pattern must not free a file at once. */
export async function testCodeMatcher(
  project: Project,
  snapshots: readonly Snapshot[],
): Promise<(path: string) => boolean> {
  const matchers = await Promise.all(snapshots.map((snapshot) => matcherOf(project, snapshot)));
  return memoize((path) => matchers.some((matches) => matches(path)));
}
