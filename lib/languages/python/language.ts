import type { Language } from '../language.ts';
import { SIGNS_OF_TEST } from './signs-of-test.ts';
import { tests } from './tests.ts';

export const python: Language = {
  name: 'python',
  extensions: { '.py': 'python', '.pyi': 'python' },
  scripts: { program: /\bpython[\d.]*\b/, extension: '.py' },
  manifests: /^pyproject\.toml$/,
  ecosystem: 'PyPI',
  importedAs: async () => (await import('./distributions.ts')).importedAs,
  indentMatters: true,
  packageMark: '__init__.py',

  imports: async () => (await import('./imports/imports.ts')).imports,
  treeSitter: () => import('./tree-sitter.ts'),
  moduleSuffix: /(\/__init__)?\.py$/,
  signsOfTest: SIGNS_OF_TEST,
  declared: async () => (await import('./declared.ts')).declared,
  declaring: /\b(?:def|class)[\s\\]+\w+|(?:^|[:;=])[ \t]*(?:self\.)?\w+(?=[ \t]*[:=])|["'](?:[A-Z][A-Z\d_]+["']|-.*)/gm,
  dangerousCalls: async () => (await import('./dangerous-calls.ts')).rules,
  tests,
};
