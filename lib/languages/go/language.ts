import type { Language } from '../language.ts';

export const go: Language = {
  name: 'go',
  extensions: { '.go': 'go' },
  manifests: /^go\.mod$/,
  ecosystem: 'Go',
  importsFolders: true,

  imports: async () => (await import('./imports/imports.ts')).imports,
};
