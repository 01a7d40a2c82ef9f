import { extensionOf, folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { isInternal } from '../languages/contract.ts';
import { dialectOf } from '../languages/outlines.ts';
import { filesUnder } from '../repo/snapshot.ts';
import { aliasTargets, type Config, setUpFiles } from '../runners/config/configs.ts';
import { packageFiles } from './names.ts';
import type { TestCode } from './test-code.ts';

/** The files that a runner loads for a test file, though it imports none of them. */
export interface Surroundings {
  /** Their hooks apply, and their fixtures and step definitions can be asked for. The nearest come first. */
  readonly loaded: readonly string[];
  /** All that they export applies too: global set-up, and mocks that stand in for other modules. */
  readonly standIns: readonly string[];
}

function pythonSurroundings({ snapshot, isSupport }: TestCode, file: string): string[] {
  return foldersAbove(file)
    .flatMap((folder) => [joinPath(folder, 'conftest.py'), joinPath(folder, '__init__.py')])
    .filter((path) => snapshot.files.has(path) && isSupport(path));
}

/** The folder whose code is guarded for a feature. Unlike the runner's `featuresFolder`, it is none of the product's `src/features`. */
export function guardedFolder(file: string): string {
  return (
    foldersAbove(file).findLast((folder) => nameOf(folder) === 'features' && !/(^|\/)src\//.test(folder)) ??
    folderOf(file)
  );
}

/** pytest-bdd runs a feature from the test files that name it, or a folder above it. */
async function bindingFiles(code: TestCode, feature: string): Promise<string[]> {
  const candidates = code.supportFiles().filter((path) => extensionOf(path) === '.py');
  await code.load(candidates);
  const names = (text: string): boolean => {
    const tail = text.replace(/^(\.\.?(\/|$))+|\/$/g, '');
    return tail === '' || `/${feature}/`.includes(`/${tail}/`);
  };
  const binding = candidates.filter((path) =>
    code
      .outline(path)
      ?.units.some(({ uses, paths = [] }) => uses.some((name) => /(^|\.)scenarios?$/.test(name)) && paths.some(names)),
  );
  return binding.length > 0
    ? binding
    : candidates.filter((path) => code.outline(path)?.units.some((unit) => unit.stepPatterns));
}

async function stepFiles(code: TestCode, adapter: string | undefined, feature: string): Promise<string[]> {
  if (adapter === 'pytest-bdd') {
    const binding = await bindingFiles(code, feature);
    return [...binding, ...binding.flatMap((file) => pythonSurroundings(code, file))];
  }
  const language = adapter === 'behave' ? 'python' : 'javascript';
  const root = guardedFolder(feature);
  const isOwn = (path: string): boolean => nameOf(root) === 'features' || code.isSupport(path);
  const besideFeatures = filesUnder(code.snapshot, root).filter(isOwn);
  const home = foldersAbove(feature).find((folder) =>
    code.supportFiles().some((path) => isStepFile(path) && isWithin(path, folder)),
  );
  const inStepFolders = code
    .supportFiles()
    .filter((path) => home !== undefined && isStepFile(path) && isWithin(path, home));
  return [...besideFeatures, ...inStepFolders].filter((path) => dialectOf(path)?.name === language);
}

const isStepFile = (path: string): boolean =>
  /(^|\/)(steps|step[-_]?def(initions|s))\/|(^|\/)environment\.py$/.test(path);

/** jest puts `__mocks__/axios.js` in the place of the package without being asked. */
async function packageMocks(code: TestCode, file: string): Promise<string[]> {
  const mocks = foldersAbove(file).flatMap((folder) => {
    const mocksFolder = joinPath(folder, '__mocks__');
    return code.supportFiles().filter((path) => isWithin(path, mocksFolder));
  });
  if (mocks.length === 0) return [];
  const imports = await runTimeImports(code.project, code.snapshot, [file]);
  const edges = [...imports.closure(file).keys()].flatMap(imports.edges);
  const packages = new Set(edges.filter((edge) => !isInternal(edge.to)).map((edge) => edge.specifier));
  return mocks.filter((path) => packages.has(path.replace(/.*__mocks__\/|(\/index)?\.\w+$/g, '')));
}

export async function surroundingsOf(
  code: TestCode,
  adapter: string | undefined,
  file: string,
  configs: readonly Config[],
): Promise<Surroundings> {
  const setUp = setUpFiles(code.snapshot, configs);
  const language = dialectOf(file)?.name;
  if (language === 'go') return { loaded: packageFiles(code, file), standIns: [] };
  if (language === 'python') return { loaded: [...pythonSurroundings(code, file), ...setUp], standIns: [] };
  if (language === 'gherkin')
    return { loaded: [...new Set([...(await stepFiles(code, adapter, file)), ...setUp])], standIns: [] };
  const mocks = [
    ...aliasTargets(code.snapshot, configs).filter(code.isSupport),
    ...(adapter === 'jest' ? await packageMocks(code, file) : []),
  ];
  return { loaded: setUp, standIns: [...setUp, ...mocks] };
}

/** The files under `__mocks__` that may stand in for a mocked module. */
export function manualMocks(code: TestCode, file: string, specifier: string, target: string): string[] {
  const stems = isInternal(target)
    ? [joinPath(folderOf(target), '__mocks__', nameOf(target).replace(/\.\w+$/, ''))]
    : foldersAbove(file).map((folder) => joinPath(folder, '__mocks__', specifier.replace(/^node:/, '')));
  return stems.flatMap((stem) =>
    code.supportFilesIn(folderOf(stem)).filter((path) => path.replace(/\.\w+$/, '') === stem),
  );
}
