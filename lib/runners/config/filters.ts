import { memoize } from '../../base/collections.ts';
import { compileGlob } from '../../base/glob.ts';
import { cleanPath, foldersAbove, nameOf } from '../../base/paths.ts';
import { COMPUTED_TAG } from '../../syntax/outline.ts';
import { satisfies } from '../../syntax/tag-expression.ts';
import { shellWords } from '../shared/shell-words.ts';
import type { Config } from './configs.ts';
import { type Entry, PROJECT } from './entries.ts';
import { type Meaning, meaningOf, type RunnerConfig } from './meanings.ts';

/** What a runner's filters look at. */
export interface Candidate {
  readonly file: string;
  readonly titles: readonly string[];
  /** Gherkin's and Playwright's tags and pytest marks, without their `@`. */
  readonly tags: readonly string[];
}

/** Runners also take `+(a|b)` and `?(a|b)`. Each is read as a choice. */
export const matcherOf = memoize((glob: string) =>
  compileGlob(
    glob.replace(
      /([?*+@]?)\(([^()]*)\)/g,
      (_, mark, choices) => `{${/[?*]/.test(mark) ? ',' : ''}${choices.replaceAll('|', ',')}}`,
    ),
  ),
);

function matchesRegex(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern.replace('<rootDir>', '^')).test(text);
  } catch {
    // The runner will say what is wrong with it.
    return false;
  }
}

/** Whether a glob names a file or a folder above it. Each test of a file asks the same. */
const globTest = memoize((key: string) => {
  const pattern = cleanPath(key.slice(1).replace(/^<rootDir>\/?/, ''));
  const matches = matcherOf(key[0] === '*' ? `**/${pattern}` : pattern);
  return memoize((path: string) => pattern === '' || [path, ...foldersAbove(path)].some(matches));
});

const matchesGlob = (glob: string, path: string, floats: boolean): boolean =>
  globTest(`${floats ? '*' : ' '}${glob}`)(path);

function admits(config: Config, entry: Entry, test: Candidate): boolean {
  const { runner, folder, entries } = config;
  const meaning = entry.name === PROJECT ? 'project' : meaningOf(runner, entry.name);
  if (!meaning) return true;
  const { values, regexes = [], isPartial } = entry;
  const path = folder === '' ? test.file : test.file.slice(folder.length + 1);
  const floats = !!runner.floats || entries.some((other) => meaningOf(runner, other.name) === 'base-folder');
  const globs = values.flatMap((value) =>
    /\.(ini|cfg|toml)$/.test(config.file) ? [value, ...shellWords(value)] : value,
  );
  const inGlobs = (list: readonly string[]): boolean => list.some((glob) => matchesGlob(glob, path, floats));
  const inPathRegex = (list: readonly string[]): boolean => list.some((pattern) => matchesRegex(pattern, `/${path}`));
  const tags = runner.grepsTags ? test.tags.map((tag) => `@${tag}`) : [];
  const titles = [test.titles.join(' '), test.titles.at(-1) ?? ''];
  if (runner.grepsTags) titles.push([nameOf(path), ...test.titles, ...tags].join(' '));
  const inTitleRegex = (): boolean =>
    [...values, ...regexes].some((pattern) =>
      titles.some((title) => matchesRegex(pattern.replace(/^\/(.+)\/[gi]*$/, '$1'), title)),
    );
  const isUnknown = !!isPartial || values.length + regexes.length === 0;
  const isInverted = entries.some(
    (other) => /^(--)?invert$/.test(other.name) || (other.name === '-i' && !meaningOf(runner, '-i')),
  );
  const plain = globs.filter((glob) => glob[0] !== '!');
  const negated = globs.filter((glob) => glob[0] === '!').map((glob) => glob.slice(1));
  const nodeId = [path, ...test.titles].join('::');

  switch (meaning) {
    case 'project':
      return values.every((value) => matchesGlob(value.replace(/\/[^/]*\.\w+$/, ''), path, false));
    case 'only-globs':
      return !inGlobs(negated) && (!!isPartial || inGlobs(plain) || inPathRegex(regexes));
    case 'skip-globs':
      return !(inGlobs(plain) || inPathRegex(regexes)) || inGlobs(negated);
    case 'only-path-regex':
      return isUnknown || inPathRegex([...values, ...regexes]);
    case 'skip-path-regex':
      return !inPathRegex([...values, ...regexes]);
    case 'only-title-regex':
      return isUnknown || test.titles.length === 0 || tags.includes(COMPUTED_TAG) || inTitleRegex() !== isInverted;
    case 'skip-title-regex':
      return !inTitleRegex();
    case 'tags':
      return isUnknown || values.every((value) => satisfies(value, (tag) => test.tags.includes(tag.replace(/^@/, ''))));
    case 'keywords':
      return values.every((value) =>
        satisfies(value, (word) => [nodeId, ...test.tags].join(' ').toLowerCase().includes(word.toLowerCase())),
      );
    case 'skip-ids':
      return !values.some((id) => nodeId.startsWith(id.replace(/\[.*/, '')));
    default:
      return true;
  }
}

/** The setting by which a config leaves a test out. One that some project or script still runs is not left out. */
export function leavesOut(config: Config, test: Candidate): Entry | undefined {
  const refusing = config.entries.filter((entry) => !admits(config, entry, test));
  const projects = new Set(config.entries.flatMap(({ project }) => project ?? []));
  const isRunBySome =
    projects.size === 0 || [...projects].some((project) => !refusing.some((entry) => entry.project === project));
  if (isRunBySome) return refusing.find((entry) => entry.project === undefined);
  return (
    refusing.find(({ name }) => meaningOf(config.runner, name)?.startsWith('skip')) ??
    refusing.find(({ name }) => name !== PROJECT) ??
    refusing[0]
  );
}

const ONLY_TELLS = /^--(help|version)$/;

/** Whether a setting makes a runner succeed whatever its tests do. */
export function neverFailsBy(runner: RunnerConfig, { name, values: [value] }: Entry): boolean {
  const meaning = meaningOf(runner, name);
  if (meaning === 'exit-code') return value === '0';
  return (meaning === 'never-fails' || ONLY_TELLS.test(name)) && value !== 'false';
}

const BY_NAME: readonly (Meaning | undefined)[] = ['keywords', 'tags', 'only-title-regex', 'skip-title-regex'];

/** The filters of a config that can single out rows, whose names and marks only a run shows. */
export const rowFiltersOf = ({ runner, entries }: Config): string[] =>
  entries.flatMap(({ name, values, regexes = [] }) =>
    BY_NAME.includes(meaningOf(runner, name)) ? [name, ...values, ...regexes].join(' ') : [],
  );
