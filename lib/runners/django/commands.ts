import { folderOf, nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { parseArguments } from '../shared/discovery/start.ts';
import { commandLines, holdsCommands, isAtTheRoot } from '../shared/python/command-files.ts';
import { shellWords } from '../shared/shell-words.ts';

/** A line of tox.ini, a Makefile or the CI that runs Django's tests. */
export interface Command {
  readonly file: string;
  readonly folder: string;
  /** As it is written. Empty for `django-admin` and `python -m django`. */
  readonly script: string;
  /** Where a `cd`, `changedir` or `working-directory` leads. */
  readonly moves: string;
  readonly labels: readonly string[];
  /** The flags that say how the project loads, and those that choose among its tests. */
  readonly flags: readonly string[];
  readonly filters: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

const START =
  /(?:^|[\s"'=@/])(?:((?:[\w.-]+\/)*)(?:(manage\.py)\s+test|(run_?tests\.py))|(?:django-admin(?:\.py)?\)?|-m\s+django)\s+test)(?=$|[\s"'])(.*)/;
/** These take a script as a file to read. */
const NO_RUN = /\b(flake8|isort|black|ruff|mypy|pylint|chmod|omit|exclude|include)\b(?!-tag)|^\s*(- )?name:/;
const LOADING = ['--settings', '--pythonpath', '--configuration', '--pattern', '--top-level-directory', '--testrunner'];
const FILTERS = ['--tag', '--exclude-tag', '-k'];
const VALUED = [...LOADING, ...FILTERS, '-p -t -v --verbosity --durations'].join(' ');
const VARIABLES = ['DJANGO_SETTINGS_MODULE', 'DJANGO_CONFIGURATION', 'PYTHONPATH'];
const ROOT = /\{tox_?(inidir|root)\}|\$[({]?(CURDIR|PWD|pwd|GITHUB_WORKSPACE)[)}]?|\$\{\{ *github\.workspace *\}\}/g;

const isSpelledOut = (word: string): boolean => !/[${}%*<>]/.test(word);

/** Puts in what make and tox would, where the file itself says what that is. */
function expanded(line: string, text: string): string {
  const assigned = (whole: string, name: string): string =>
    new RegExp(`^(?:export +)?${name} *[:?]?= *(.*)`, 'm').exec(text)?.[1]?.trim() ?? whole;
  return line
    .replace(ROOT, '.')
    .replace(/\$[({](\w+)[)}]/g, assigned)
    .replace(/\$\{\{.*?\}\}/g, '$')
    .replace(/\{(?:posargs|env:\w+):([^{}]*)\}|\$\{\w+:-([^{}]*)\}/g, '$1$2');
}

/** The value that is set last before a command, or else first after it. */
function valueAround(lines: readonly string[], at: number, name: string): string | undefined {
  const setting = new RegExp(`\\b${name}["']?\\]? *(?:[:?]?=|:) *["']?([^\\s"',]+)`);
  const nearestFirst = [...lines.slice(0, at + 1).reverse(), ...lines.slice(at + 1)];
  return nearestFirst.map((line) => setting.exec(line)?.[1]).find(Boolean);
}

function commandsIn(text: string): Omit<Command, 'file' | 'folder'>[] {
  if (!/manage\.py|run_?tests\.py|django/.test(text)) return [];
  const lines = commandLines(text).map((line) => expanded(line, text));
  return lines.flatMap((line, at) => {
    const found = NO_RUN.test(line) ? null : START.exec(line);
    if (!found) return [];
    const [, above = '', manage, runtests, rest = ''] = found;
    const own = (rest.split(/&&|[;|]|\s\d?>|\s#/)[0] as string).replace(/["']/g, '').replace(/[\]),\s]+$/, '');
    const words = shellWords(own.replace(/--parallel\s+(auto|\$\S*)/, ''));
    const args = parseArguments(words, VALUED);
    const spell = (flag: string, ...aliases: string[]): string[] =>
      args
        .values(flag, ...aliases)
        .filter((value) => isSpelledOut(value.replaceAll('*', '')))
        .map((value) => (flag === '-k' ? `-k${value}` : `${flag}=${value}`));
    const short: Record<string, string> = { '--pattern': '-p', '--top-level-directory': '-t' };
    const variables = VARIABLES.flatMap((name) => {
      const parts = valueAround(lines, at, name)?.split(':').filter(isSpelledOut) ?? [];
      return parts.length > 0 ? [[name, parts.join(':')] as const] : [];
    });
    const entered = /\bcd +([\w./-]+) *(&&|;)/.exec(line.slice(0, found.index + 1))?.[1];
    return {
      script: manage || runtests ? above + (manage ?? runtests) : '',
      moves: entered ?? valueAround(lines, at, '(?:change_?dir|working-directory)') ?? '',
      labels: args.paths.filter(isSpelledOut),
      flags: LOADING.flatMap((flag) => spell(flag, ...(short[flag] ? [short[flag]] : []))),
      filters: FILTERS.flatMap((flag) => spell(flag)),
      env: Object.fromEntries(variables),
    };
  });
}

/** What developers run comes before what only the CI does, which often needs a server. */
const rankOf = (file: string): number => (isAtTheRoot(file) ? 2 : nameOf(file).startsWith('tox.') ? 0 : 1);

export function djangoCommands(project: Project, snapshot: Snapshot, paths: readonly string[]): Command[] {
  const files = paths.filter(holdsCommands).sort((a, b) => rankOf(a) - rankOf(b) || (a < b ? -1 : 1));
  const found = derive(project.cache, snapshot, 'django-commands', files, commandsIn, { maxBytes: 2e6, value: [] });
  return files.flatMap((file) =>
    (found.get(file) ?? []).map((command) => ({ ...command, file, folder: isAtTheRoot(file) ? '' : folderOf(file) })),
  );
}
