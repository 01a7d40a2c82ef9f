import { memoize } from '../../../lib/base/collections.ts';
import type { Parser } from '../../../lib/syntax/tree.ts';

/** The grammars that have a parser of their own. Any other is one of tree-sitter's, which the build copies. */
const OWN: Readonly<Record<string, () => Promise<Parser>>> = {
  javascript: async () => (await import('./babel.ts')).parseScript,
  go: async () => (await import('./go.ts')).loadGo(),
  gherkin: async () => (await import('./gherkin.ts')).parseFeature,
};

export const loadParser = memoize(
  async (grammar: string): Promise<Parser> => OWN[grammar]?.() ?? (await import('./wasm.ts')).loadGrammar(grammar),
);
