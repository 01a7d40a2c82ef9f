import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { routeFinder } from '../../../lib/skills/security/dependencies/chains.ts';
import { schemas } from '../../../schemas/index.ts';
import { CHECKOUT } from '../../support/repo.ts';

const fixture = (name) => readFileSync(join(CHECKOUT, 'test', 'fixtures', 'lockfiles', `${name}.txt`), 'utf8');
const parse = async (format, text) => (await schemas[format]()).parse(text);

const NPM = ['@web/server 2.0.0', 'parser 0.9.0', 'parser 1.0.0', 'parser 3.0.0'];
const PYPI = ['web-server 2.0', 'zope-parser 1.0'];
const GO = [
  'example.com/better 0.0.0-20240102030405-abcdef123456',
  'example.com/old 3.0.0+incompatible',
  'example.com/server/v2 2.0.0',
];

/** The fixture, its format, its releases, and the chain to one of them. Each also has a fork from no registry. */
const CASES = [
  ['npm-1', 'npm-lock', NPM, '@web/server > parser'],
  ['npm-3', 'npm-lock', NPM, 'shop > @web/server > parser'],
  ['pnpm-5', 'pnpm-lock', NPM, '. > @web/server > parser'],
  ['pnpm-6', 'pnpm-lock', NPM, '. > @web/server > parser'],
  ['pnpm-9', 'pnpm-lock', NPM, '. > @web/server > parser'],
  ['yarn-1', 'yarn-lock', NPM, '@web/server > parser'],
  ['yarn-4', 'yarn-lock', NPM, 'shop > @web/server > parser'],
  ['bun', 'bun-lock', NPM, 'shop > @web/server > parser'],
  ['poetry', 'poetry-lock', PYPI, 'web-server > zope-parser'],
  ['uv', 'uv-lock', PYPI, 'shop > web-server > zope-parser'],
  ['requirements', 'requirements', PYPI, 'web-server > zope-parser'],
  ['go', 'go-mod', GO, 'example.com/shop > example.com/server/v2'],
];

for (const [name, format, releases, chain] of CASES) {
  test(`${name}: its releases and their chains are read, with either line ending`, async () => {
    const parsed = await parse(format, fixture(name));
    assert.deepEqual(parsed.problems, undefined);
    const { packages } = parsed.value;
    const from = (wanted) => packages.filter(({ origin }) => origin === wanted);
    assert.deepEqual(
      from('registry')
        .map((each) => `${each.name} ${each.version}`)
        .sort(),
      releases,
    );
    assert.deepEqual(
      from('elsewhere').map((each) => each.name.split('/').at(-1)),
      ['fork'],
    );
    const end = from('registry').find((each) => chain.endsWith(each.name) && /^(1\.0|2\.0\.0)/.test(each.version));
    assert.equal(
      routeFinder(packages)([end])
        .chain.map((each) => each.name)
        .join(' > '),
      chain,
    );
    assert.deepEqual(await parse(format, fixture(name).replaceAll('\n', '\r\n')), parsed);
  });
}

test('a lockfile that is damaged, of another kind or too new is refused with its line', async () => {
  const refusals = [
    ['npm-lock', '', 1, /not an npm lockfile/],
    ['npm-lock', '{"lockfileVersion": 1, "dependencies": {"a": "^1.0.0"}}', 1, /not an npm lockfile/],
    ['npm-lock', '{"lockfileVersion": 4, "packages": {}}', 1, /version 4 is newer/],
    ['npm-lock', '{\n"packages": {\n"node_modules/a": {"version": 1}}}', 3, /"version" must be text/],
    ['pnpm-lock', '', 1, /must be a set of keys/],
    ['pnpm-lock', "lockfileVersion: '9.0'\n---\nlockfileVersion: '9.0'\npackages: [a]", 4, /"packages" must be/],
    ['pnpm-lock', "lockfileVersion: '10.0'", 1, /newer/],
    ['yarn-lock', '', 1, /empty/],
    ['yarn-lock', 'a@1:\n  version "1.0.0"\nsome words', 3, /not part of a Yarn lockfile/],
    ['yarn-lock', '# x\na@1:\n  resolved "x"', 2, /"version" is missing/],
    ['bun-lock', '{}', 1, /"lockfileVersion" is missing/],
    ['poetry-lock', '[[package]]\nname = ', 2, /not valid TOML/],
    ['uv-lock', 'version = 2', 1, /newer/],
    ['requirements', 'a==1\nflask 2.0', 2, /not a requirement/],
    ['requirements', 'a\0=\0=\x001\0', 1, /save it as UTF-8/],
    ['requirements', 'a==1\n<<<<<<< ours\nb==1\n=======\nb==2\n>>>>>>> theirs\n', 2, /merge conflict/],
    ['go-mod', 'module a\nrequire (\n b v1.0.0', 2, /never closed/],
    ['go-mod', 'module a\nrequire b', 2, /not complete/],
    ['go-mod', 'go 1.22', 1, /no module/],
  ];
  for (const [format, text, line, message] of refusals) {
    const [problem] = (await parse(format, text)).problems ?? assert.fail(`${format} took ${text}`);
    assert.match(problem.message, message);
    assert.equal(problem.line, line, problem.message);
  }
});

test('only an exact requirement has a version', async () => {
  const text = 'a>=1\nb==1.*\nc===1.0-x\nd (>=1, ==1.5)\ne\nf @ https://example.com/f.zip\ng-1.0.whl\n-r .\\dev.txt';
  const { packages, includes } = (await parse('requirements', text)).value;
  assert.deepEqual(
    packages.map(({ name, version, origin }) => `${name} ${version ?? origin}`),
    ['a registry', 'b registry', 'c 1.0-x', 'd 1.5', 'e registry', 'f elsewhere', 'g-1.0.whl elsewhere'],
  );
  assert.deepEqual(includes, ['dev.txt']);
});

test('no cut in a lockfile makes its reader throw', async () => {
  for (const [name, format] of CASES) {
    const [text, reader] = [fixture(name), await schemas[format]()];
    const cuts = fc.property(
      fc.nat(text.length),
      fc.nat(60),
      (start, length) => 'ok' in reader.parse(text.slice(0, start) + text.slice(start + length)),
    );
    fc.assert(cuts, { seed: 7, numRuns: 60 });
  }
});
