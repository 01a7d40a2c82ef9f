import type { Language } from '../language.ts';
import { tests as python } from '../python/tests.ts';
import { PROMPT, withoutProse } from './prompt.ts';

/** The examples in text files. Those in docstrings are read by the same code, as a part of Python. */
export const doctest: Language = {
  name: 'doctest',
  extensions: {},
  tests: {
    extensions: ['.txt', '.rst', '.md'],
    reader: async () => (await import('./documents.ts')).reader,
    meanings: async () => (await import('./meaning.ts')).meanings,
    failing: async () => (await import('./failing.ts')).failing,
    inline: { sign: PROMPT, load: async () => (await import('./documents.ts')).inline },
    withoutProse,
    surroundings: python.surroundings,
  },
};
