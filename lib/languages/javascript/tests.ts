import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import { isInternal } from '../contract.ts';
import type { TestFiles } from '../test-code.ts';
import type { Tests } from '../tests.ts';
import type { ScriptUnit } from './traits.ts';

/** jest puts `__mocks__/axios.js` in the place of the package without being asked. */
async function packageMocks(code: TestFiles, file: string): Promise<string[]> {
  const mocks = foldersAbove(file).flatMap((folder) => {
    const mocksFolder = joinPath(folder, '__mocks__');
    return code.supportFiles().filter((path) => isWithin(path, mocksFolder));
  });
  if (mocks.length === 0) return [];
  const packages = await code.packagesOf(file);
  return mocks.filter((path) => packages.has(path.replace(/.*__mocks__\/|(\/index)?\.\w+$/g, '')));
}

function mocksOf(code: TestFiles, file: string, specifier: string, target: string): string[] {
  const stems = isInternal(target)
    ? [joinPath(folderOf(target), '__mocks__', nameOf(target).replace(/\.\w+$/, ''))]
    : foldersAbove(file).map((folder) => joinPath(folder, '__mocks__', specifier.replace(/^node:/, '')));
  return stems.flatMap((stem) =>
    code.supportFilesIn(folderOf(stem)).filter((path) => path.replace(/\.\w+$/, '') === stem),
  );
}

export const tests: Tests = {
  includes: ({ role, declares, calls = [] }) =>
    role === 'suite' || (role === 'effect' && !declares && calls.every((name) => name === 'require')),
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  failing: async () => (await import('./failing.ts')).failing,
  tripwire: async () => (await import('./failing.ts')).tripwire,
  functions: async () => (await import('./functions/rules.ts')).rules,
  takesText: /\.[cm]?[jt]sx?\?(raw|inline|url|worker)|\.glob\b[^)]*['"?]raw\b/,
  instrumenter: async () => (await import('./mutation/instrumenter.ts')).instrumenter,
  generatedFile: /\.(d\.[cm]?ts|min\.js)$/,
  repeats: async () => (await import('./repeats.ts')).repeats,
  reader: async () => (await import('./outline/dialect.ts')).reader,
  meanings: async () => (await import('./meaning/reader.ts')).meanings,
  packageFile: 'package.json',
  givesGlobals: /^(vitest|@jest\/globals|bun:test|mocha|(node:)?(buffer|url|perf_hooks))$/,
  async surroundings(code, file, { setUp, aliased, mocksPackages }) {
    const mocks = [...aliased.filter(code.isSupport), ...(mocksPackages ? await packageMocks(code, file) : [])];
    return { loaded: setUp, standIns: [...setUp, ...mocks] };
  },
  scopeJoinedBy: ({ hookScope }: ScriptUnit) => hookScope,
  tagLimitOf: ({ onlyFor }: ScriptUnit) => onlyFor,
  mocksOf,
  mockFile: /__mocks__\//,
  // As jest, vitest, Bun, node:test and Deno store them.
  snapshots: {
    filesOf: (file) => [joinPath(folderOf(file), '__snapshots__', `${nameOf(file)}.snap`), `${file}.snapshot`],
    head: /^(?:exports|snapshot)\[`(.*) \d+`\] = /gm,
    inline: /InlineSnapshot\(\s*(?=`)/g,
    titleOf: (name) => name.replace(/\\(.)/g, '$1'),
    // Until version 29, jest named plain arrays and objects.
    respelled: (entry) => entry.replace(/(?<=^ *|^ *"[^"\n]*": |`)(?:Array|Object) (?=[[{])/gm, ''),
  },
};
