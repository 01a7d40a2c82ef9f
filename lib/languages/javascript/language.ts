import type { Language } from '../language.ts';

export const javascript: Language = {
  name: 'javascript',
  extensions: {
    '.ts': 'typescript',
    '.tsx': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.js': 'javascript',
    '.jsx': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.vue': 'vue',
    '.svelte': 'svelte',
    '.astro': 'astro',
  },

  imports: async () => (await import('./imports/imports.ts')).imports,
};
