import { type Finder, firstFile, from, globs, parseArguments, setting } from '../shared/discovery/start.ts';
import { isScript, withExtensions } from '../shared/javascript/runners.ts';

const DEFAULTS = { e2e: 'cypress/e2e/**/*.cy.{js,jsx,ts,tsx}', component: '**/*.cy.{js,jsx,ts,tsx}' };

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, '-C --config-file -P --project');
  const home = from(start.folder, args.values('-P', '--project')[0] ?? '');
  const names = [...args.values('-C', '--config-file'), ...withExtensions('cypress.config')];
  const entries = await start.read(firstFile(start, home, names));
  const kinds = Object.entries(DEFAULTS).filter(
    ([kind]) => kind === 'e2e' || entries.some(({ name }) => name === kind),
  );
  const matchers = kinds.map(([kind, pattern]) => {
    const own = entries.filter(({ section }) => section === kind);
    const excluded = setting(own, 'excludeSpecPattern').map((glob) => `!**/${glob}`);
    return globs(home, [...setting(own, 'specPattern', [pattern]), ...excluded]);
  });
  return (path) => isScript(path) && matchers.some((matches) => matches(path));
};
