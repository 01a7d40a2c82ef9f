import { below, type Finder, named, parseArguments } from '../shared/discovery/start.ts';
import { isScript } from '../shared/javascript/runners.ts';

const VALUED = `--import -r --require --loader --experimental-loader --env-file -C --conditions --test-reporter
  --test-reporter-destination --test-name-pattern --test-skip-pattern --test-concurrency --test-timeout --test-shard
  --test-isolation --test-global-setup --test-coverage-include --test-coverage-exclude --disable-warning --tsconfig`;
const BY_DEFAULT = /(^|\/)(test\/.*|test(-[^/]*)?|[^/]+[._-]test)\.[cm]?[jt]s$/;

export const find: Finder = ({ folder, args }) => {
  const { paths } = parseArguments(args, VALUED);
  const isTest = (path: string): boolean =>
    BY_DEFAULT.test(below(folder, path)) && !/(^|\/)\./.test(below(folder, path));
  const isTaken = paths.length > 0 ? named(folder, paths, isTest) : isTest;
  return (path) => isScript(path) && isTaken(path);
};
