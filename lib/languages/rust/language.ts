import type { Language } from '../language.ts';
import { tests } from './tests.ts';

/** It has no `imports`: only the tree-sitter backend graphs it, and its tests are chosen by crate. */
export const rust: Language = {
  name: 'rust',
  extensions: { '.rs': 'rust' },
  treeSitter: () => import('./tree-sitter.ts'),
  signsOfTest: [/\bcfg!\((not\()?test\)/, /#\[cfg\(not\(test\)\)\]/],
  tests,
};
