import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, extname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { groupBy } from '../../lib/base/collections.ts';
import { outline } from '../support/outlines.ts';
import { findProgram, needs } from '../support/tools.ts';

// `TROTH_FUZZ=20000` makes that many edits in each language, and `TROTH_FUZZ_FOLDERS=a:b` takes the test files from there.
const EDITS = Number(process.env.TROTH_FUZZ ?? 400);
const EDITS_PER_FILE = 50;
const MAX_BYTES = process.env.TROTH_FUZZ ? 12_000 : 4000;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = (program, args, input = '') =>
  execFileSync(findProgram(program), args, { input, encoding: 'utf8', maxBuffer: 1e9 }).trim();
const oracle = (program, args) => (texts) =>
  JSON.parse(run(program, args, JSON.stringify(texts.map(({ text }) => text))));

/** esbuild keeps needless parentheses around a function, as a hint to engines. This drops those that hold one whole value. */
function withBareFunctions(code) {
  const pieces = code.match(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`(\\.|[^`\\])*`|./gs) ?? [];
  const open = [];
  for (const [at, piece] of pieces.entries()) {
    if ('([{'.includes(piece))
      open.push({ at, isFunction: /^(async ?)?function\b/.test(pieces.slice(at + 1, at + 16).join('')) });
    else if (piece === ',' && open.length > 0) open.at(-1).isList = true;
    else if (piece === '>' && pieces[at - 1] === '=' && open.length > 0) open.at(-1).isFunction = true;
    else if (')]}'.includes(piece)) {
      const { at: from, isFunction, isList } = open.pop() ?? {};
      if (piece === ')' && isFunction && !isList && /^[(,=:[>][,;)\]}]$/.test(pieces[from - 1] + pieces[at + 1]))
        pieces[from] = pieces[at] = '';
    }
  }
  return pieces.join('');
}

function printed({ text, file }) {
  const options = { minifyWhitespace: true, legalComments: 'none', logLevel: 'silent' } as const;
  try {
    const { code } = transformSync(text, { ...options, loader: extname(file).replace(/^\.[cm]?/, '') as never });
    // Empty statements say nothing.
    return withBareFunctions(code).replace(/(?<=^|[;{}]);+|;+(?=\})/g, '');
  } catch {
    return null;
  }
}

/** No oracle shares a parser with troth. Each gives null for a text that it refuses. */
const LANGUAGES = {
  JavaScript: {
    needs: [],
    name: /\.test\.[cm]?[jt]sx?$|\/test\/[^/]+\.js$/,
    home: () => here('..'),
    trees: (texts) => texts.map(printed),
  },
  Python: {
    needs: ['python'],
    name: /\/test_\w+\.py$/,
    home: () => run('python', ['-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))']),
    trees: oracle('python', ['-W', 'ignore', here('oracles/trees.py')]),
  },
  Go: {
    needs: ['go'],
    name: /_test\.go$/,
    home: () => join(run('go', ['env', 'GOROOT']), 'src'),
    trees: oracle('go', ['run', here('oracles/trees.go')]),
  },
};

function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (/^(\.|node_modules$|testdata$|__pycache__$)/.test(entry.name)) return [];
    return entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name);
  });
}

const INSERTS = [...',;:*!-.?&\n \\', '\n    ', '\\\n', 'r', 'b', 'f', '0', 'not ', 'await ', 'async ', '...', '()'];
const CLOSERS = { '(': ')', '[': ']', '{': '}' };

/** Where the bracket at `at` closes, or else `at`. */
function closerOf(pieces, at) {
  let depth = 0;
  const closes = (piece, index) => {
    if (index >= at) depth += Number(piece === pieces[at]) - Number(piece === CLOSERS[pieces[at]]);
    return index > at && depth === 0;
  };
  return Math.max(at, pieces[at] in CLOSERS ? pieces.findIndex(closes) : at);
}

const enclosed = (pieces, from, to) =>
  pieces.with(to, `${pieces[to]})`).with(from, from === to ? `(${pieces[to]})` : `(${pieces[from]}`);

/** Each names the pieces of text that it applies to, and edits the one at `at`. They aim at what a formatter may also touch. */
const KINDS = [
  [/./s, (pieces, at) => pieces.with(at, '')],
  [/^[,;\n]/, (pieces, at) => pieces.with(at, '')],
  [/./s, (pieces, at, n) => pieces.toSpliced(at, 0, INSERTS[n % INSERTS.length])],
  [/^[)\]}]/, (pieces, at) => pieces.toSpliced(at, 0, ',')],
  [/^[([{]/, (pieces, at) => pieces.with(closerOf(pieces, at), '').with(at, ' ')],
  [/^[([{]/, (pieces, at) => enclosed(pieces, at, closerOf(pieces, at))],
  [/^\(/, (pieces, at) => pieces.with(closerOf(pieces, at), '))').with(at, '((')],
  [/^\w/, (pieces, at, n) => enclosed(pieces, at, Math.min(at + (n % 9), pieces.length - 1))],
  [/^ /, (pieces, at, n) => pieces.with(at, ['\n', '  ', ''][n % 3])],
  [
    /^\n/,
    (pieces, at, n) => pieces.with(at, [`${pieces[at]}    `, pieces[at].replace(/ {4}|\t/, ''), '; ', ' '][n % 4]),
  ],
  [/^["'`]/, (pieces, at, n) => pieces.with(at, 'rbf '[n % 4] + pieces[at])],
  [/^\w/, (pieces, at) => pieces.with(at, pieces[at].toUpperCase())],
  [/\S/, (pieces, at) => pieces.with(at - 1, pieces[at]).with(at, pieces.at(at - 1))],
] as const;

/** A file, and versions of it that each have one edit inside a test. */
function versionsOf(file, seed) {
  const text = readFileSync(file, 'utf8');
  const tests = outline(extname(file), text).units.filter(({ role }) => role === 'test');
  const pieces = [...text.matchAll(/\w+|\n[ \t]*| +|./gsu)];
  const inTests = [...pieces.keys()].filter((at) =>
    tests.some(({ start, end }) => pieces[at].index > start && pieces[at].index < end),
  );
  const edits = fc.sample(fc.noBias(fc.tuple(fc.nat(), fc.nat(), fc.nat())), { seed, numRuns: EDITS_PER_FILE });
  const edited = edits.flatMap(([kind, place, n]) => {
    const [applies, edit] = KINDS[kind % KINDS.length];
    const places = inTests.filter((at) => applies.test(pieces[at][0]));
    return places.length > 0 ? edit(pieces.map(String), places[place % places.length], n).join('') : [];
  });
  return [...new Set([text, ...edited])].map((each) => ({ file, text: each, ...outline(extname(file), each) }));
}

/** What the gate compares: the whole file, or its units. */
const DIGESTS = [
  ({ digest }) => digest,
  ({ units }) =>
    JSON.stringify(
      units.map((unit) => [
        unit.role,
        unit.digest,
        unit.pointers,
        unit.modules,
        unit.titleParts ?? unit.title,
        unit.focused,
      ]),
    ),
];

function difference(a, b) {
  const [before, after] = [a.text.split('\n'), b.text.split('\n')];
  const at = before.findIndex((line, index) => line !== after[index]);
  return `${a.file}:${at + 1} ${JSON.stringify([before, after].map((lines) => lines.slice(at, at + 2).join('\n')))}`;
}

for (const [language, { name, home, trees, ...rest }] of Object.entries(LANGUAGES))
  test(
    `${language}: no two edits of a real test file have different trees and one digest`,
    needs(...rest.needs),
    (t) => {
      const folders = process.env.TROTH_FUZZ_FOLDERS?.split(delimiter) ?? [home()];
      const files = folders
        .flatMap(filesIn)
        .filter((file) => name.test(file.replaceAll('\\', '/')) && statSync(file).size < MAX_BYTES)
        .sort();
      assert.notEqual(files.length, 0, `there are no test files in ${folders}`);
      const picks = fc.sample(fc.noBias(fc.constantFrom(...files)), {
        seed: 13,
        numRuns: Math.ceil(EDITS / EDITS_PER_FILE),
      });
      let parsed = 0;
      const groups = picks.flatMap((file, seed) => {
        const versions = versionsOf(file, seed).filter(({ problem }) => !problem);
        parsed += versions.length;
        return DIGESTS.flatMap((digestOf) => [...groupBy(versions, digestOf).values()]).filter(
          (group) => group.length > 1,
        );
      });
      const alike = [...new Set(groups.flat())];
      const treeOf = new Map(trees(alike).map((tree, index) => [alike[index], tree]));
      const clashes = groups.flatMap((group) => {
        const [first, ...others] = group.filter((version) => treeOf.get(version) !== null);
        return others
          .filter((other) => treeOf.get(other) !== treeOf.get(first))
          .map((other) => difference(first, other));
      });
      const compared = alike.filter((version) => treeOf.get(version) !== null).length;
      t.diagnostic(`${new Set(picks).size} files, ${parsed} versions that parse, ${compared} that share a digest`);
      assert.deepEqual([...new Set(clashes)], []);
      assert.ok(compared > 0, 'no edit left a digest as it was, so nothing was compared');
    },
  );
