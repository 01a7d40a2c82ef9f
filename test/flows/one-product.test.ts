import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, priceText, quick, redefine, TEST_TEXT } from '../support/hooked.ts';
import { createRepo } from '../support/repo.ts';

test('a scenario leads to a blocked commit, that to a record, the record to a lesson, and the lesson into the next context', async () => {
  const repo = quick(
    createRepo({
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'src/price.js': priceText(2),
      'src/stock.js': 'export const stock = 5;\n',
      'test/price.test.js': TEST_TEXT,
      'openspec/specs/shop/spec.md':
        '## Purpose\nSell.\n\n## Requirements\n\n### Requirement: Price\nIt SHALL have a price.\n\n#### Scenario: Costs two\n- **THEN** it costs 2\n',
    }),
  );
  await repo.ok('init', '--hooks', 'plain');
  repo.commit('Start');
  const contextOf = async (file) => (await repo.ok('context', file)).stdout;
  assert.match(
    await contextOf('src/price.js'),
    /^(?![\s\S]*tentative)[\s\S]*Proves shop\/price\/costs-two .*it costs 2/,
  );

  assertRefused(redefine(repo).tryCommit(), /costs two[\s\S]*openspec\/specs\/shop\/spec.md[\s\S]*troth intent new/);
  await repo.ok('intent', 'new', '--changed', '--rationale', 'The supplier now charges for packing');
  repo.commit('Raise the price');
  assert.match(repo.git('log', '-2', '--format=%B'), /Intent: INTENT-001/);

  const { stdout } = await repo.ok('wrap-up');
  assert.match(stdout, /Changed on purpose: costs two[\s\S]*troth wrap-up --learn/);
  assert.equal(repo.exists('knowledge-base/knowledge'), false);
  await repo.ok('wrap-up', '--learn');
  assert.equal(repo.git('status', '--short'), '');

  const learned = /Changed on purpose: costs two \(tentative\)[\s\S]*The supplier now charges for packing/;
  assert.match(await contextOf('src/price.js'), learned);
  assert.doesNotMatch(await contextOf('src/stock.js'), learned);
  await repo.ok('knowledge', 'audit');
});
