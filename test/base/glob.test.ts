import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileGlob } from '../../lib/base/glob.ts';
import { relatedFiles } from '../../lib/records/related-code.ts';
import { compilePatterns } from '../../schemas/patterns.ts';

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
  ['gitignore has classes and no braces', compilePatterns, ['[b-c][0-9]', '{a,b}'], ['b1', '{a,b}'], ['a1', 'a']],
  ['a glob is held against the whole path', glob, ['*.{ts,js}'], ['a.ts', '.a.js'], ['b/a.ts', 'a.tsx']],
  ['`**` in a glob is any number of folders', glob, ['a/**/[!x-z]?'], ['a/b1', 'a/b/c/d1'], ['a/y1', 'a/b']],
  ['a name in a glob also matches itself', glob, ['app/[id]/*'], ['app/[id]/a', 'app/i/a'], ['app/x/a']],
  ['related code is files, folders and patterns', related, ['a', '*.go', '!a/b'], ['a/c', 'x/y.go'], ['a/b/c', 'x/a']],
];

for (const [name, compile, patterns, matched, others] of MEANINGS as never[][])
  test(name, () => assert.deepEqual([...matched, ...others].filter(compile(patterns)), matched));
