import type { Language } from '../language.ts';
import { SIGNS_OF_TEST } from './signs-of-test.ts';
import { tests } from './tests.ts';

export const go: Language = {
  name: 'go',
  extensions: { '.go': 'go' },
  manifests: /^go\.mod$/,
  ecosystem: 'Go',
  importsFolders: true,

  imports: async () => (await import('./imports/imports.ts')).imports,
  treeSitter: () => import('./tree-sitter.ts'),
  resolverConfig: /^go\.(mod|work)$/,
  passedOver: /(^|\/)(vendor\/|testdata\/|[_.])/,
  testInputs: /(^|\/)testdata\//,
  signsOfTest: SIGNS_OF_TEST,
  declared: async () => (await import('./declared.ts')).declared,
  dangerousCalls: async () => (await import('./dangerous-calls.ts')).rules,
  tests,
};
