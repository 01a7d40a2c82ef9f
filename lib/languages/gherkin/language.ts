import type { Language } from '../language.ts';
import { tests } from './tests.ts';

export const gherkin: Language = {
  name: 'gherkin',
  extensions: { '.feature': 'gherkin' },
  tests,
};
