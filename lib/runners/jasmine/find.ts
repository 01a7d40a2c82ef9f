import { type Finder, firstFile, from, globs, parseArguments, setting } from '../shared/discovery/start.ts';
import { isScript } from '../shared/javascript/runners.ts';

const CONFIGS = ['mjs', 'json', 'js'].map((extension) => `spec/support/jasmine.${extension}`);

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, '');
  const entries = await start.read(firstFile(start, start.folder, [...args.values('--config'), ...CONFIGS]));
  const paths = args.paths.filter((word) => !word.includes('='));
  const base = from(start.folder, setting(entries, 'spec_dir', entries.length > 0 ? [''] : ['spec'])[0] ?? '');
  const isSpec =
    paths.length > 0 ? globs(start.folder, paths) : globs(base, setting(entries, 'spec_files', ['**/*[sS]pec.?(m)js']));
  return (path) => isScript(path) && isSpec(path);
};
