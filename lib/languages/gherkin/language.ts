import type { Language } from '../language.ts';

export const gherkin: Language = {
  name: 'gherkin',
  extensions: { '.feature': 'gherkin' },
};
