import { type Matcher, parseArguments, trees } from '../shared/discovery/start.ts';
import { commandsIn } from '../shared/shell-words.ts';

/** The flags by which ava, tape, tap, uvu, QUnit and lab leave tests out. */
const FILTERS = '-m --match -g --grep -f --filter -i --ignore --ignore-pattern --exclude --id --only -O';
const VALUED = `${FILTERS.replace(' --only -O', '')} -r --require --import -R --reporter --config -T --timeout`;

export interface Reach {
  /** True of every file, where the command names none. */
  readonly names: Matcher;
  readonly filters: readonly string[];
}

/** What the arguments of a command, in which `start` matches the runner, say about the tests that it runs. */
export function reachOf(command: string, start: RegExp, folder: string, files: readonly string[]): Reach {
  const [words = []] = commandsIn(command, start);
  const args = parseArguments(words.slice(words.findIndex((word) => start.test(word)) + 1), VALUED);
  const paths = args.paths.filter((path) => files.some(trees(folder, [path])));
  return {
    names: paths.length > 0 ? trees(folder, paths) : () => true,
    filters: FILTERS.split(' ').flatMap((flag) => args.values(flag).map((value) => `${flag} ${value}`.trim())),
  };
}
