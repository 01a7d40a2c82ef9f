import type { Language } from '../language.ts';
import { tests } from './tests.ts';

export const java: Language = {
  name: 'java',
  extensions: { '.java': 'java' },

  imports: async () => (await import('./imports/imports.ts')).imports,
  treeSitter: () => import('./tree-sitter.ts'),
  tests,
};
