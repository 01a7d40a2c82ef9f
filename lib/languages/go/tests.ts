import { folderOf } from '../../base/paths.ts';
import type { Tests } from '../tests.ts';

const PLATFORM =
  /_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)_test\.go$/;

export const tests: Tests = {
  extensions: ['.go'],
  failing: async () => (await import('./failing.ts')).failing,
  functions: async () => (await import('./functions.ts')).rules,
  // Outside `internal`, a package of helpers may be what the project ships.
  helpers: { among: /(^|\/)internal\//, sign: /^func .*\btesting\.(T|B|TB)\b/m },
  needsCompiling: true,
  instrumenter: async () => (await import('./mutation/instrumenter.ts')).instrumenter,
  generatedFile: /\.pb\.go$/,
  repeats: async () => (await import('./repeats.ts')).repeats,
  reader: async () => (await import('./outline/dialect.ts')).reader,
  meanings: async () => (await import('./meaning/reader.ts')).meanings,
  keepsBareReturns: true,
  parseFragment(text) {
    const [, fragment = text, row] = /^([^/]+)\/(.+)$/.exec(text) ?? [];
    return { fragment, row };
  },
  titlesAreNames: true,
  sharesFolder: true,
  moduleOf: (files, { name }) => ({ name, to: `${folderOf(files.at(-1) as string)}/`, files }),
  surroundings: (code, file) => ({
    loaded: code.supportFilesIn(folderOf(file)).filter((path) => path.endsWith('.go')),
    standIns: [],
  }),
  describe: ({ role }) => (role === 'suite' ? 'the build constraint of its test' : undefined),
  exclusionByPath(file) {
    if (!file.endsWith('_test.go') || /(^|\/)([_.]|testdata\/)/.test(file)) return 'the path of its file';
    const platform = PLATFORM.exec(file)?.[1];
    return platform && `the "${platform}" in the name of its file`;
  },
};
