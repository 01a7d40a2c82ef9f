import type { Language } from '../language.ts';

export const go: Language = {
  name: 'go',
  extensions: { '.go': 'go' },
  ecosystem: 'Go',
  importsFolders: true,

  imports: async () => (await import('./imports/imports.ts')).imports,
};
