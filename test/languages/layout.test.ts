import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { LANGUAGES } from '../../lib/languages/languages.ts';
import { RUNNERS } from '../../lib/runners/runners.ts';

const LIB = fileURLToPath(new URL('../../lib/', import.meta.url));

/** The files that may name a language or a runner, and why. */
const EXCEPTIONS = {
  'languages/languages.ts': 'it is the table',
  'languages/product-code.ts': 'it lists source extensions, most of them of languages that troth cannot read',
  'gates/tags.ts': 'it is the gate on the tags of Gherkin features',
  'skills/specs/scaffold.ts': 'it writes Gherkin features',
  'flows/report/html.ts': "it reads troth's own script for the page",
  'runs/build.ts': 'it runs the build script of package.json',
  'runs/built-files.ts': 'it finds the built files that a package.json points at',
  'runs/copy/checkout.ts': "a copy redirects Python's editable installs, whichever runner uses it",
  'runs/copy/ignored-inputs.ts': '`cjs` is there the name of a build folder',
  'flows/report/gather.ts': "it takes the page's title from package.json",
  'flows/agents/install.ts': "it names troth's own script in an agent's hooks",
  'flows/agents/guard/programs.ts': 'it lists the programs and scripts through which a command can start git or troth',
  'flows/wrap-up/work.ts': 'features are among the records of the knowledge base',
  'skills/docs/reference/blocks.ts': 'it knows the file names of web frameworks',
  'skills/docs/reference/facts.ts': 'it lists the scripts and the package manager of package.json',
  'skills/knowledge/mirror.ts': 'stored ids leave out the extension of Python files alone',
  'skills/security/judgment/material.ts': 'it lists what may go to a worker, which a new language must not widen',
};

const SHARED = ['resolving', 'tree-sitter'];
const isAtHome = (path) => {
  const [row, folder, file] = path.split('/');
  return row === 'runners' || (row === 'languages' && file !== undefined && !SHARED.includes(folder));
};

const extensions = LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((each) => each.slice(1)));
const [languages, runners] = [LANGUAGES, RUNNERS].map((table) => table.map(({ name }) => name).join('|'));
const NAMING = new RegExp(
  [
    // An extension ends a string, or stands in a regular expression or a list.
    String.raw`\.(${extensions.join('|')})['"\`$]`,
    String.raw`(?<=\\\.|\\\.\(|\w\??\|)(${extensions.join('|')})(?=[|)?$/]|\\b)`,
    String.raw`\s\.(${extensions.join('|')})\s`,
    String.raw`\[jt\]s`,
    `'(${languages}|${runners})'`,
    `/(${languages}|${runners})/[\\w/-]+\\.ts'`,
  ].join('|'),
);

/** What a text names, outside its comments and the `.ts` of its imports. */
function namedIn(text) {
  const code = text.replace(/^\s*(\/\/|\/\*|\* ).*$/gm, '');
  const home = new RegExp(`/(${languages}|${runners})/`);
  const lines = code.replace(/(?<=from |import\()'\.[^']*'/g, (path) => (home.test(path) ? path : '')).split('\n');
  return lines.filter((line) => NAMING.test(line)).map((line) => line.trim());
}

describe('the layout of lib/', () => {
  const naming = readdirSync(LIB, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => path.endsWith('.ts') && !isAtHome(path))
    .map((path) => [path, namedIn(readFileSync(LIB + path, 'utf8'))])
    .filter(([, lines]) => lines.length > 0);

  it('names a language or a runner only in its own folder', () => {
    assert.deepEqual(Object.fromEntries(naming.filter(([path]) => !(path in EXCEPTIONS))), {});
  });

  it('keeps no exception that is not needed', () => {
    const unneeded = Object.keys(EXCEPTIONS).filter((path) => !naming.some(([each]) => each === path));
    assert.deepEqual(unneeded, []);
  });

  it('sees each way to name one, and passes over comments and plain imports', () => {
    const branches = [
      "file.endsWith('.py')",
      String.raw`/\.(rb|go)$/.test(path)`,
      String.raw`/\.[cm]?[jt]sx?$/`,
      "adapter === 'jest'",
      "language === 'python'",
      "import { go } from '../languages/go/language.ts';",
    ];
    assert.deepEqual(namedIn(branches.join('\n')), branches);
    assert.deepEqual(namedIn("// As in 'a.py'.\nimport { a } from './a.ts';\nconst copy = go(feature);"), []);
  });
});
