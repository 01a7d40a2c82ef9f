import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChange } from '../../lib/repo/change.ts';
import { lostWords } from '../../lib/skills/docs/names/lost-words.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { shop } from '../support/hooked.ts';

const CODE = {
  'src/tax.js': 'export function addTax(net) {\n  const rate = 2;\n  return net * rate;\n}\n',
  'src/cart.py':
    'class Cart:\n    def add_item(self, item):\n        """Like add_item of old."""\n        return item\n',
  'src/till.go': 'package till\n\ntype Till struct{}\n\nfunc (t *Till) OpenDrawer() int {\n\treturn 1\n}\n',
};
const GUIDE = '# Guide\n\n## Tax\n\nCall `addTax()`.\n\n## Cart\n\nCall `Cart.add_item` and `Till.OpenDrawer`.\n';

const documented = async () => (await shop()).write({ ...CODE, 'docs/guide.md': GUIDE }).commit('Document');

function toldBy(repo) {
  const { exit, output } = repo.tryCommit();
  assert.equal(exit, 0, output);
  return output.split('\n').filter((line) => line.includes('docs'));
}

test('the commit that renames what a section names says so in one line, and no later commit does', async () => {
  const repo = await documented();
  repo.git('switch', '--quiet', '--create', 'rename');
  const [line, ...more] = toldBy(repo.replace('src/tax.js', 'addTax', 'withTax'));
  assert.match(line, /^troth: addTax was renamed to withTax, which outdates docs\/guide.md:3\. .*troth docs stale$/);
  assert.deepEqual(more, []);
  assert.deepEqual(toldBy(repo.replace('src/tax.js', '2', '3')), []);
  repo.replace('src/cart.py', 'def add_item', 'def put_item').replace('src/till.go', 'OpenDrawer', 'PopDrawer');
  assert.match(toldBy(repo).join(), /Cart.add_item was renamed to Cart.put_item; Till.OpenDrawer was renamed .*md:7/);
  repo.git('switch', '--quiet', '-');
  const merge = repo.run('git', ['merge', '--no-ff', '--no-edit', 'rename']);
  assert.match(merge.output, /Merge made/);
  assert.doesNotMatch(merge.output, /outdates/);
});

test('nothing is said of a function that only moves, or of a section that the commit edits', async () => {
  const repo = await documented();
  assert.deepEqual(toldBy(repo.write({ 'src/tax.js': null, 'src/vat.js': CODE['src/tax.js'] })), []);
  repo
    .replace('src/vat.js', 'addTax', 'withTax')
    .replace('docs/guide.md', '`addTax()`', '`withTax()`, once `addTax()`');
  assert.deepEqual(toldBy(repo), []);
});

test('an edit within a function gives no reason to read the docs', async () => {
  const repo = await documented();
  repo.replace('src/tax.js', /rate/g, 'factor').replace('src/cart.py', 'return item', 'return [item]');
  repo.git('add', '--all');
  const project = openProject({ cwd: repo.root, env: repo.env, terminal: {}, stderr() {} });
  assert.deepEqual([...lostWords(project, await openChange(project, { staged: true }))], []);
});
