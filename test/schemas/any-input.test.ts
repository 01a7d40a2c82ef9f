import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { readFrontmatter } from '../../schemas/frontmatter.ts';
import { schemas } from '../../schemas/index.ts';
import { readJson } from '../../schemas/json.ts';
import { readYaml } from '../../schemas/yaml.ts';
import { CHECKOUT } from '../support/repo.ts';

// Every format in the table is fuzzed with damaged copies of real records. For a long run: TROTH_FUZZ_RUNS=20000.
const RUNS = Number(process.env.TROTH_FUZZ_RUNS ?? 60);

const records = readdirSync(join(CHECKOUT, 'test/fixtures/stored'), { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
const debris = fc.constantFrom(
  '',
  '\n',
  '\r',
  '\t',
  ': ',
  '- ',
  '[',
  ']',
  '{',
  '}',
  '"',
  "'",
  '`',
  '#',
  '&a ',
  '*a',
  '!',
  '|',
  '---\n',
  'null',
  '__proto__',
  'constructor',
  '\\',
  '\u2028',
  '\ud800',
  '1e999',
);
const damaged = fc
  .tuple(fc.constantFrom(...records), fc.array(fc.tuple(fc.nat(), fc.nat(12), debris), { maxLength: 4 }))
  .map(([text, edits]) =>
    edits.reduce(
      (now, [at, length, put]) =>
        now.slice(0, at % (now.length + 1)) + put + now.slice((at % (now.length + 1)) + length),
      text,
    ),
  );

for (const [format, load] of Object.entries(schemas)) {
  const { parse } = await load();
  if (!parse) continue;
  test(`${format} gives a record or a problem with its line, whatever the text`, () => {
    const property = fc.property(damaged, (text) => {
      const { ok, problems } = parse(text);
      assert.ok(ok || (problems.length > 0 && problems.every(({ line, message }) => line >= 1 && message.length > 0)));
    });
    fc.assert(property, { seed: 7, numRuns: RUNS });
  });
}

const bomb = [
  'a0: &a0 [x, x, x]',
  ...Array.from({ length: 20 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`),
].join('\n');

for (const [name, read, text, message] of [
  ['deep JSON', readJson, '['.repeat(100_000), /nested more than 100 deep/],
  ['deep YAML brackets', readYaml, `a: ${'['.repeat(100_000)}`, /nested more than 100 deep/],
  ['deep YAML lists', readYaml, '- '.repeat(100_000), /nested more than 100 deep/],
  ['a long run of blanks in a record', readFrontmatter, `# a${' '.repeat(100_000)}b`, /over 2,000 spaces/],
  ['YAML keys without end', readYaml, 'a: '.repeat(30_000), /not valid YAML/],
  ['a YAML alias bomb', readYaml, bomb, /alias/],
  ['a huge YAML file', readYaml, `a: ${'x'.repeat(9e6)}`, /limit of 8 MB/],
]) {
  test(`${name} is refused by its limit`, () => assert.match(read(text).problems[0].message, message));
}
