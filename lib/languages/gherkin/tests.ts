import type { Tests } from '../tests.ts';
import { FEATURE, findScenarios, guardedFolder, slugOf } from './features.ts';

export const tests: Tests = {
  extensions: [FEATURE],
  reader: async () => (await import('./outline.ts')).reader,
  meanings: async () => (await import('./meaning.ts')).meanings,
  testFile: /\.feature$/,
  parseFragment: (text, behaviorId) => ({ fragment: behaviorId ? `#${text} @${behaviorId}` : `#${text}` }),
  spellFragment: (titles) => `#${slugOf(titles.join(' '))}`,
  findTests(outline, fragment) {
    const [, slug, id] = /^#(.*?)(?: @(BEH-\d+))?$/.exec(fragment) ?? [];
    return slug === undefined ? undefined : findScenarios(outline, slug, id);
  },
  async surroundings(code, file, harness) {
    const steps = await (await import('./step-files.ts')).stepFiles(code, file, harness);
    return { loaded: [...new Set([...steps, ...harness.setUp])], standIns: [] };
  },
  servingFolder: guardedFolder,
  describe: ({ role, steps }) => (role === 'effect' && steps ? 'the background of its scenario' : undefined),
};
