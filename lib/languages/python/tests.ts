import { folderOf, foldersAbove, joinPath, nameOf } from '../../base/paths.ts';
import { PROMPT, withoutProse } from '../doctest/prompt.ts';
import type { Tests } from '../tests.ts';
import type { PythonUnit } from './traits.ts';

const PLAIN_BASE = /^(object|(unittest\.)?\w*TestCase)$/;

export const tests: Tests = {
  extensions: ['.py'],
  failing: async () => (await import('./failing.ts')).failing,
  warning: async () => (await import('./failing.ts')).warning,
  functions: async () => (await import('./functions.ts')).rules,
  isSeenLoading: true,
  needsCompiling: true,
  instrumenter: async () => (await import('./mutation/instrumenter.ts')).instrumenter,
  generatedFile: /(_pb2(_grpc)?|(^|\/)migrations\/\d{4}_\w+)\.py$/,
  repeats: async () => (await import('./repeats.ts')).repeats,
  reader: async () => (await import('./outline/dialect.ts')).reader,
  meanings: async () => (await import('./meaning/reader.ts')).meanings,
  inline: { sign: PROMPT, load: async () => (await import('../doctest/docstrings.ts')).inline },
  withoutProse,
  namingOf: async (...args) => (await import('./naming.ts')).namingOf(...args),
  testFile: /(^|\/)test_[^/]*$/,
  supportFile: /(^|\/)conftest\.py$/i,
  stepHooksFile: /(^|\/)environment\.py$/,
  parseFragment(text) {
    const [, names = text, row] = /^([^[]*)\[(.*)\]$/.exec(text) ?? [];
    return { fragment: names.split(/::|\.| > /).join(' > '), row };
  },
  spellFragment: (titles) => `::${titles.join('::').replaceAll(' > ', '::')}`,
  titlesAreNames: true,
  // An `if` or a loop is no scope. A method does not see the names of its class, though its decorators do.
  isScope: ({ title }) => !!title,
  seesEveryScope: true,
  namesakeWarning: 'Python runs only the last that it defines: rename the others to have them run',
  // In `from shop import cart`, `cart` is a module of its own or a name in `shop`.
  moduleOf(loaded, { specifier, name }) {
    const parent = /\w*$/.exec(specifier)?.[0] ?? '';
    const asPath = (target: string): string => `/${target.replace(/(\/__init__)?\.pyi?$/, '')}`;
    const submodule = loaded.find((target) => asPath(target).endsWith(`${parent && `/${parent}`}/${name}`));
    const to = submodule ?? (loaded.toSorted((a, b) => asPath(a).length - asPath(b).length)[0] as string);
    return { name: submodule ? '*' : name, to, files: [to] };
  },
  hasNoAliases: true,
  stepsOfPointer: (pointer) => (pointer.includes('/') ? [pointer] : pointer.split('.')),
  surroundings({ snapshot, isSupport }, file, { setUp }) {
    const above = foldersAbove(file)
      .flatMap((folder) => [joinPath(folder, 'conftest.py'), joinPath(folder, '__init__.py')])
      .filter((path) => snapshot.files.has(path) && isSupport(path));
    return { loaded: [...above, ...setUp], standIns: [] };
  },
  ownMembersOf: ({ uses }) => uses.flatMap((name) => /^(?:self|super)\.(\w+)/.exec(name)?.[1] ?? []),
  // As syrupy stores them. An entry's name leaves out its parameters and its count.
  snapshots: {
    filesOf: (file) => [joinPath(folderOf(file), '__snapshots__', nameOf(file).replace(/\.py$/, '.ambr'))],
    head: /^# name: ([^[\n]*?)(?:\[.*|\.\d+)?$/gm,
    titleOf: (name) => name.replaceAll('.', ' '),
  },
  isEmptySuite: ({ bases }: PythonUnit) => !bases,
  basesOf: ({ bases }: PythonUnit) => bases,
  inheritsTests: ({ bases = [] }: PythonUnit) => bases.some((base) => !PLAIN_BASE.test(base)),
  scenarioOf: ({ scenario }: PythonUnit) => scenario,
  marksOf: ({ uses }) => uses.flatMap((name) => /(?:^|\.)mark\.(\w+)/.exec(name)?.[1] ?? []),
};
