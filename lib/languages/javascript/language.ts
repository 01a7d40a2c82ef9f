import { isBuiltin } from 'node:module';
import type { Language } from '../language.ts';
import { SIGNS_OF_TEST } from './signs-of-test.ts';
import { tests } from './tests.ts';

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
  scripts: { program: /\b(node|nodejs|bun|deno)\b/, extension: '.js' },
  manifests: /^(package\.json|[jt]sconfig\.json|\.babelrc.*|\.swcrc)$/,
  ecosystem: 'npm',
  packageNames(name) {
    const bare = name.replace(/^(node|npm|jsr):/, '');
    return isBuiltin(name) ? [bare, `node:${bare}`] : [name, bare];
  },
  mayBeAlias: (specifier) => !specifier.startsWith('.') && !isBuiltin(specifier),

  imports: async () => (await import('./imports/imports.ts')).imports,
  treeSitter: () => import('./tree-sitter.ts'),
  resolverConfig: /^([jt]sconfig.*\.json|deno\.jsonc?|import_map\.json|pnpm-workspace\.yaml)$/,
  moduleSuffix: /(\/index)?\.([cm]?[jt]sx?|json)$/,
  tooling: /\.d\.[cm]?ts$/,
  signsOfTest: SIGNS_OF_TEST,
  declared: async () => (await import('./declared.ts')).declared,
  dangerousCalls: async () => (await import('./dangerous-calls.ts')).rules,
  tests,
};
