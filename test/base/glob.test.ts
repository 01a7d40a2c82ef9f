import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import ignore from 'ignore';
import { compileGlob, compilePatterns } from '../../lib/base/glob.ts';
import { relatedFiles } from '../../lib/records/related-code.ts';
import { pathTest } from '../../lib/skills/governance/rules/rules.ts';

const related = (entries) => (path) => relatedFiles(entries, [path]).length > 0;
const glob = ([pattern]) => compileGlob(pattern);

const MEANINGS = [
  ['a gitignore name holds at any depth', compilePatterns, ['lib'], ['lib', 'a/lib/b.ts'], ['Lib/a', 'libs/a']],
  ['a gitignore slash ties it to the root', compilePatterns, ['/lib', 'a/b'], ['lib/x', 'a/b'], ['x/lib', 'x/a/b']],
  ['a last slash names only folders', compilePatterns, ['out/'], ['out/', 'a/out/b'], ['out']],
  ['`a/**` is what lies in a folder', compilePatterns, ['a/**', '!a/keep'], ['a/b/c'], ['a', 'a/', 'a/keep']],
  ['a gitignore `!` does not reach into a folder', compilePatterns, ['a', '!a/b'], ['a/b'], []],
  ['comments, blank lines and last spaces say nothing', compilePatterns, ['#a', '', 'b  '], ['b'], ['#a', '']],
  [
    'a backslash takes a character as typed',
    compilePatterns,
    ['\\#a', '\\[id\\]', 'b\\ '],
    ['#a', '[id]', 'b '],
    ['i'],
  ],
  ['gitignore has classes and no braces', compilePatterns, ['[^a][[:digit:]]', '{a,b}'], ['b1', '{a,b}'], ['a1', 'a']],
  ['a rule takes braces', pathTest, ['src/**/*.{ts,js}', '!*.test.ts'], ['src/a.js', 'src/a/b.ts'], ['src/a.test.ts']],
  ['the `!` of a rule reaches into a folder', pathTest, ['lib', '!lib/a'], ['lib/b'], ['lib/a/c']],
  ['a glob is held against the whole path', glob, ['*.{ts,js}'], ['a.ts', '.a.js'], ['b/a.ts', 'a.tsx']],
  ['`**` in a glob is any number of folders', glob, ['a/**/[!x-z]?'], ['a/b1', 'a/b/c/d1'], ['a/y1', 'a/b']],
  ['a name in a glob also matches itself', glob, ['app/[id]/*'], ['app/[id]/a', 'app/i/a'], ['app/x/a']],
  ['related code is files, folders and patterns', related, ['a', '*.go', '!a/b'], ['a/c', 'x/y.go'], ['a/b/c', 'x/a']],
];

for (const [name, compile, patterns, matched, others] of MEANINGS as never[][])
  test(name, () => assert.deepEqual([...matched, ...others].filter(compile(patterns)), matched));

test('gitignore patterns mean what they mean to the `ignore` package', () => {
  const joined = (words, most, separator) =>
    fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: most }).map((parts) => parts.join(separator));
  const names = ['a', 'b', '*', '**', 'a*', '*.ts', '?', '[a-b]', '[!a]', '[^b]*', '[id]', '\\[id\\]', 'a**', '[]a]'];
  const pattern = fc
    .tuple(fc.constantFrom('', '', '!', '/', '!/'), joined(names, 3, '/'), fc.constantFrom('', '', '/', ' ', '/ '))
    .map((parts) => parts.join(''));
  const path = fc
    .tuple(joined(['a', 'b', 'ab', 'a.ts', '.b', '[id]', 'i', ']'], 4, '/'), fc.constantFrom('', '', '/'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(pattern, { maxLength: 4 }), fc.array(path, { minLength: 8 }), (patterns, paths) => {
      const theirs = ignore({ ignorecase: false }).add(patterns);
      assert.deepEqual(
        paths.filter(compilePatterns(patterns)),
        paths.filter((each) => theirs.ignores(each)),
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});
