import { folderOf } from '../../base/paths.ts';
import { type Finder, firstFile, named, parseArguments, setting, trees } from '../shared/discovery/start.ts';
import { isScript } from '../shared/javascript/runners.ts';

const VALUED = '-c --config --filter --import-map --reporter --junit-path --seed --cert --location --ext --preload';
const BY_DEFAULT = /(^|[/._])test\.\w+$|(^|\/)__tests__\//;

export const find: Finder = async (start) => {
  const args = parseArguments(start.args, VALUED);
  const file = firstFile(start, start.folder, [...args.values('-c', '--config'), 'deno.json', 'deno.jsonc']);
  const home = file ? folderOf(file) : start.folder;
  const entries = (await start.read(file)).filter(({ section }) => /^(|test)$/.test(section));
  const isTest = (path: string): boolean => BY_DEFAULT.test(path);
  const isTaken =
    args.paths.length > 0
      ? named(start.folder, args.paths, isTest)
      : named(home, setting(entries, 'include', ['']), isTest);
  const isExcluded = trees(home, setting(entries, 'exclude'));
  const isIgnored = trees(
    start.folder,
    args.values('--ignore').flatMap((list) => list.split(',')),
  );
  return (path) => isScript(path) && isTaken(path) && !isExcluded(path) && !isIgnored(path);
};
