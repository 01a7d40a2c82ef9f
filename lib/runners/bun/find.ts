import { type Finder, filters, firstFile, globs, parseArguments, setting, trees } from '../shared/discovery/start.ts';
import { isScript } from '../shared/javascript/runners.ts';

const VALUED = `-t --test-name-pattern --timeout -r --preload --reporter --reporter-outfile --coverage-reporter --coverage-dir
  --rerun-each --path-ignore-patterns --jsx-import-source --jsx-runtime --env-file --conditions --tsconfig-override -d --define`;

export const find: Finder = async (start) => {
  const { folder } = start;
  const args = parseArguments(start.args, VALUED);
  const entries = (await start.read(firstFile(start, folder, ['bunfig.toml']))).filter(
    ({ section }) => section === 'test',
  );
  const isNamed = globs(
    folder,
    args.paths.filter((path) => path.startsWith('./')),
  );
  const isInside = trees(folder, setting(entries, 'root', ['']));
  const isIgnored = trees(folder, [
    ...setting(entries, 'pathIgnorePatterns'),
    ...args.values('--path-ignore-patterns'),
  ]);
  const isAsked = filters(folder, args.paths);
  const isFound = (path: string): boolean => /[._](test|spec)\.\w+$/.test(path) && isInside(path) && isAsked(path);
  return (path) => isScript(path) && (isNamed(path) || isFound(path)) && !isIgnored(path);
};
