/** What a setting does to the choice of tests, or to the code that runs before them. */
export type Meaning =
  | 'only-globs'
  | 'skip-globs'
  | 'only-path-regex'
  | 'skip-path-regex'
  | 'only-title-regex'
  | 'skip-title-regex'
  | 'tags'
  | 'keywords'
  | 'skip-ids'
  | 'base-folder'
  | 'set-up'
  | 'aliases'
  | 'command-line';

export interface RunnerConfig {
  /** The names of its own config files, and of those that it shares with other tools. */
  readonly files?: RegExp;
  readonly sharedFiles?: readonly string[];
  /** The keys or sections that its settings stand in. '' is the top of one of its own files. */
  readonly sections?: RegExp;
  /** How a script in `package.json` starts it. */
  readonly command?: RegExp;
  /** Whether a glob may match at any depth. */
  readonly floats?: true;
  /** Whether a pattern for titles also sees the file's name and the tags. */
  readonly grepsTags?: true;
  /** Globs of the set-up files that it loads unasked. */
  readonly defaultSetUp?: readonly string[];
  /** Its keys and flags. */
  readonly settings: Readonly<Partial<Record<Meaning, readonly string[]>>>;
}

const PYTHON_FILES = ['pyproject.toml', 'tox.ini', 'setup.cfg'];

const pytest: RunnerConfig = {
  files: /^\.?pytest\.(ini|toml)$/,
  sharedFiles: [...PYTHON_FILES, 'conftest.py'],
  sections: /^(pytest|tool[.:]pytest(\.ini_options)?|conftest)$/,
  floats: true,
  settings: {
    'only-globs': ['testpaths', 'python_files'],
    'skip-globs': ['norecursedirs', 'collect_ignore', 'collect_ignore_glob', '--ignore', '--ignore-glob'],
    tags: ['-m'],
    keywords: ['-k'],
    'skip-ids': ['--deselect'],
    'set-up': ['-p'],
    'command-line': ['addopts'],
  },
};

/** By adapter. */
export const RUNNER_CONFIGS: ReadonlyMap<string, RunnerConfig> = new Map<string, RunnerConfig>([
  [
    'vitest',
    {
      files: /^vite(st)?\.(config|workspace)\.[cm]?[jt]s$/,
      sections: /^(test|resolve)$/,
      command: /\bvitest\b/,
      settings: {
        'only-globs': ['include'],
        'skip-globs': ['exclude', '--exclude'],
        'only-title-regex': ['testNamePattern', '--testNamePattern', '-t'],
        'base-folder': ['root', 'dir'],
        'set-up': ['setupFiles', 'globalSetup'],
        aliases: ['alias'],
      },
    },
  ],
  [
    'jest',
    {
      files: /^jest\.config\.([cm]?[jt]s|json)$/,
      sections: /^(|jest|projects)$/,
      command: /\bjest\b/,
      settings: {
        'only-globs': ['testMatch', 'roots'],
        'only-path-regex': ['testRegex'],
        'skip-path-regex': ['testPathIgnorePatterns', 'modulePathIgnorePatterns', '--testPathIgnorePatterns'],
        'only-title-regex': ['testNamePattern', '--testNamePattern', '-t'],
        'base-folder': ['rootDir'],
        'set-up': ['setupFiles', 'setupFilesAfterEnv', 'globalSetup', 'testEnvironment'],
        aliases: ['moduleNameMapper'],
      },
    },
  ],
  [
    'mocha',
    {
      files: /^\.mocharc\.([cm]?js|jsonc?|ya?ml)$/,
      sections: /^(|mocha)$/,
      command: /\bmocha\b/,
      settings: {
        'only-globs': ['spec'],
        'skip-globs': ['ignore', 'exclude', '--ignore', '--exclude'],
        'only-title-regex': ['grep', 'fgrep', '--grep', '--fgrep', '-g', '-f'],
        'set-up': ['require', 'file', '--require', '--file', '-r'],
      },
    },
  ],
  [
    'node-test',
    {
      command: /\s--test(\s|$)/,
      settings: {
        'only-title-regex': ['--test-name-pattern'],
        'skip-title-regex': ['--test-skip-pattern'],
        'set-up': ['--import', '--require', '-r', '--test-global-setup'],
      },
    },
  ],
  [
    'bun',
    {
      files: /^bunfig\.toml$/,
      sections: /^test$/,
      command: /\bbun test\b/,
      settings: {
        'only-globs': ['root'],
        'skip-globs': ['pathIgnorePatterns', '--path-ignore-patterns'],
        'only-title-regex': ['--test-name-pattern', '-t'],
        'set-up': ['preload', '--preload'],
      },
    },
  ],
  [
    'deno',
    {
      files: /^deno\.jsonc?$/,
      sections: /^(|test)$/,
      settings: { 'only-globs': ['include'], 'skip-globs': ['exclude', '--ignore'] },
    },
  ],
  [
    'playwright',
    {
      files: /^playwright\.config\.[cm]?[jt]s$/,
      sections: /^(|projects)$/,
      command: /\bplaywright test\b/,
      floats: true,
      grepsTags: true,
      settings: {
        'only-globs': ['testDir', 'testMatch'],
        'skip-globs': ['testIgnore'],
        'only-title-regex': ['grep', '--grep', '-g'],
        'skip-title-regex': ['grepInvert', '--grep-invert'],
        'set-up': ['globalSetup'],
      },
    },
  ],
  [
    'cypress',
    {
      files: /^cypress\.config\.[cm]?[jt]s$/,
      sections: /^e2e$/,
      defaultSetUp: ['cypress/support/e2e.*'],
      settings: { 'skip-globs': ['excludeSpecPattern'], 'set-up': ['supportFile'] },
    },
  ],
  ['jasmine', { defaultSetUp: ['spec/helpers/**'], settings: {} }],
  [
    'cucumber',
    {
      files: /^cucumber\.([cm]?js|json|ya?ml)$/,
      sections: /^(|default)$/,
      command: /\bcucumber-js\b/,
      settings: {
        'only-globs': ['paths'],
        'only-title-regex': ['name', '--name', '-n'],
        tags: ['tags', '--tags', '-t'],
        'set-up': ['require', 'import', '--require', '--import', '-r', '-i'],
        'command-line': ['default'],
      },
    },
  ],
  [
    'behave',
    {
      files: /^(behave\.ini|\.behaverc)$/,
      sharedFiles: PYTHON_FILES,
      sections: /^(tool\.)?behave$/,
      settings: {
        'only-globs': ['paths'],
        'only-path-regex': ['include_re', '--include', '-i'],
        'skip-path-regex': ['exclude_re', '--exclude', '-e'],
        'only-title-regex': ['name', '--name', '-n'],
        tags: ['tags', 'default_tags', '--tags', '-t'],
      },
    },
  ],
  ['pytest', pytest],
  ['pytest-bdd', pytest],
  ['go-test', { settings: { 'skip-title-regex': ['-skip'], 'only-title-regex': ['-run'] } }],
]);

export function meaningOf(runner: RunnerConfig, name: string): Meaning | undefined {
  return (Object.keys(runner.settings) as Meaning[]).find((meaning) => runner.settings[meaning]?.includes(name));
}
