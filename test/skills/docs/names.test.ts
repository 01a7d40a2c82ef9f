import assert from 'node:assert/strict';
import { test } from 'node:test';
import { declarerFinder } from '../../../lib/skills/docs/names/search.ts';
import { createRepo } from '../../support/repo.ts';
import { scriptedWorker } from '../../support/worker.ts';

const PACKAGE = {
  'src/shop/__init__.py': 'from .cart import Cart, add_item\n',
  'src/shop/json.py': 'def dumps(value):\n    return str(value)\n',
  'src/shop/cart.py': `DEFAULTS = {"MAX_ITEMS": 9}

class Base:
    def total(self, tax=0):
        return 1 + tax

class Cart(Base):
    def __init__(self, owner):
        self.owner_name = owner

def add_item(cart, item: str):
    return [cart, item]

parser.add_argument("-n", "--no-tax")
`,
};

async function linksOf(repo) {
  await repo.ok('docs', 'build');
  const { docs } = JSON.parse(repo.read('knowledge-base/.graph/docs.json'));
  const sections = Object.values(docs).flatMap(({ sections }) => sections);
  return sections.flatMap(({ title, edges }) => edges.map(({ name, line }) => `${title} ${line} ${name}`));
}

const causesOf = async (repo) =>
  (await repo.ok('docs', 'stale')).stdout.match(/^ {2}.*/gm)?.map((line) => line.trim()) ?? [];

const RST = `=====
Guide
=====

.. currentmodule:: shop

Adding
------

Call :func:\`add_item\`, and then :py:meth:\`the
total <shop.Cart.total>\` or :attr:\`~Cart.owner_name\`::

    \`\`MAX_ITEMS\`\`

.. a comment on \`\`MAX_ITEMS\`\`

API
---

.. autofunction:: add_item

\`\`MAX_ITEMS\`\`, :option:\`--no-tax\`, \`\`total\`\` and :class:\`other.Cart\`.
`;

test('reStructuredText is linked by roles, directives and literals, however it was saved', async () => {
  for (const text of [RST, `\uFEFF${RST.replaceAll('\n', '\r\n')}`])
    assert.deepEqual(await linksOf(createRepo({ ...PACKAGE, 'docs/guide.rst': text })), [
      'Adding 10 add_item',
      'Adding 10 Base.total',
      'Adding 11 Cart.owner_name',
      'API 20 add_item',
      'API 22 MAX_ITEMS',
      'API 22 --no-tax',
    ]);
});

test('Markdown is linked by MyST and mkdocstrings references', async () => {
  const forms = [
    '{py:func}`~shop.add_item`',
    '{func}`adding <shop.cart.add_item>`',
    '```{autofunction} shop.add_item\n```',
    '```{eval-rst}\n.. autofunction:: shop.add_item\n```',
    '::: shop.cart.add_item\n    options:\n      show_source: false',
    '[`Cart`][shop.add_item]',
    '[shop.add_item][]',
    '[`shop.add_item`][]',
  ];
  const repo = createRepo({ ...PACKAGE, 'README.md': forms.map((form, at) => `# ${at}\n\n${form}\n\n`).join('') });
  assert.deepEqual(
    (await linksOf(repo)).map((link) => link.replace(/ \d+/, '')),
    forms.map((_, at) => `${at} add_item`),
  );
});

test("a common or ambiguous word, another package's name and a changelog link to nothing", async () => {
  const repo = createRepo({
    ...PACKAGE,
    'src/a.js': 'export function readAll() {}\nexport function get() {}\nexport function start() {}\n',
    'src/b.js': 'export function readAll() {}\n',
    'test/a.test.js': 'function onlyInTests() {}\n',
    'README.md':
      '`readAll()` `get()` `start` `onlyInTests` `json.dumps` {func}`json.dumps` [`Cart`](https://example.com)',
    'CHANGES.rst': ':func:`shop.add_item`',
  });
  assert.deepEqual(await linksOf(repo), []);
});

test('a rename reaches stale, impact, status and context, and an edit to a body reaches none', async () => {
  const repo = createRepo({ ...PACKAGE, 'docs/guide.rst': RST }).commit();
  repo.replace('src/shop/cart.py', '1 + tax', '2 + tax').replace('src/shop/cart.py', 'item: str', '\n  item: int,\n');
  assert.deepEqual([await causesOf(repo), (await repo.json('docs', 'impact')).sections], [[], []]);
  repo.replace('src/shop/cart.py', 'add_item', 'put_item');
  const cause = 'src/shop/cart.py: add_item was renamed to put_item';
  assert.deepEqual(await causesOf(repo), [cause, cause]);
  assert.match(
    (await repo.ok('docs', 'impact')).stdout,
    /guide\.rst:7 {2}Adding\n {2}add_item was renamed to put_item/,
  );
  assert.match((await repo.ok('context', 'src/shop/cart.py')).stdout, /guide\.rst:7/);
  repo.commit();
  assert.match((await repo.ok('status')).stdout, /add_item was renamed to put_item/);
  assert.match((await repo.ok('docs', 'impact', '--base', 'HEAD~')).stdout, /renamed to put_item/);
  assert.deepEqual(await causesOf(repo.replace('docs/guide.rst', 'add_item', 'put_item')), [cause]);
  await repo.ok('docs', 'reviewed');
  assert.deepEqual(await causesOf(repo), []);
});

for (const [name, file, code, shown, from, to, cause] of [
  [
    'a new parameter',
    'a.ts',
    'export class A { sendMail(to: string) {} }',
    'a.sendMail()',
    'string',
    'string, cc?: string',
    'A.sendMail now takes (to, cc?), not (to)',
  ],
  [
    'a lost option',
    'a.ts',
    'export interface Options { maxAge: number }',
    'maxAge',
    'maxAge: number',
    '',
    'Options.maxAge is gone',
  ],
  [
    'a lost flag',
    'a.js',
    "cli.option('-k, --keep-going');",
    '--keep-going',
    'keep-going',
    'keep',
    '--keep-going is gone',
  ],
  [
    'a renamed class',
    'a.js',
    'class Mailer { send() { go(); } }',
    'Mailer#send',
    'Mailer',
    'Post',
    'Mailer.send was renamed to Post.send',
  ],
  [
    'a new default',
    'a.py',
    'def send_mail(tries=1):\n    pass\n',
    'send_mail',
    '1',
    '3',
    'send_mail now takes (tries=3), not (tries=1)',
  ],
  [
    'a renamed function',
    'a.go',
    'package mail\nfunc Send(to string) { go1() }\n',
    'mail.Send',
    'Send',
    'Post',
    'Send was renamed to Post',
  ],
  [
    'a new type',
    'a.go',
    'package mail\nfunc (m *Box) SendAll(a, b int) {}\n',
    'Box.SendAll',
    'int',
    'uint',
    'Box.SendAll now takes (uint, uint), not (int, int)',
  ],
  [
    'a lost flag',
    'a.go',
    'package main\nvar keep = flag.Bool("keep-going", false, "")\n',
    '--keep-going',
    '-going',
    '',
    '--keep-going is gone',
  ],
  ['a renamed parameter', 'a.js', 'export function sendMail(to) {}', 'sendMail', '(to)', '(whom)', undefined],
  ['a syntax error', 'a.js', 'export function sendMail() {}', 'sendMail', '{}', '{', undefined],
])
  test(`${name} in ${file} gives ${cause ?? 'no stale section'}`, async () => {
    const repo = createRepo({ [file]: code, 'README.md': `# Mail\n\nUse \`${shown}\`.\n` }).commit();
    assert.deepEqual(await causesOf(repo.replace(file, from, to).commit()), cause ? [`${file}: ${cause}`] : []);
  });

test('a function that moves to another file leaves its sections fresh', async () => {
  const code = 'export function sendMail(to) {}\n';
  const repo = createRepo({ 'a.js': code, 'README.md': '`sendMail`' }).commit();
  assert.deepEqual(await causesOf(repo.write({ 'a.js': null, 'b.js': code })), []);
});

test('a rename is told as one though the function has changed and moved since the section was written', async () => {
  const repo = createRepo({ 'a.js': 'export function sendMail() {}\n', 'README.md': '`sendMail`' }).commit();
  repo.write({ 'a.js': null, 'b.js': 'export function sendMail() { go(); }\n' }).commit();
  assert.deepEqual(await causesOf(repo.replace('b.js', 'sendMail', 'post')), ['b.js: sendMail was renamed to post']);
});

test('a draft for reStructuredText keeps the rules of its heading', async (t) => {
  const page = (name) => `~~~~~\nGuide\n~~~~~\n\n:func:\`shop.${name}\`\n`;
  const repo = createRepo({ ...PACKAGE, 'docs/guide.rst': page('add_item') }).commit();
  const worker = await scriptedWorker(t, () => ({ body: ':func:`shop.put_item`', reason: 'renamed' }));
  await repo.replace('src/shop/cart.py', 'add_item', 'put_item').ok('docs', 'update', '--apply', ...worker.flags);
  assert.match(worker.prompts[0], /add_item was renamed to put_item[\s\S]*in reStructuredText/);
  assert.equal(repo.read('docs/guide.rst'), page('put_item'));
});

test('of the past, only the Python files that may declare a name are parsed, and each version is read once', () => {
  const texts = {
    ...PACKAGE,
    'src/shop/till.py':
      'def ring(cart):\n    """See add_item."""\n    return add_item(cart, cart.owner_name, MAX_ITEMS)\n',
  };
  const read = [];
  const snapshot = {
    files: new Map(Object.keys(texts).map((path) => [path, `id of ${path}`])),
    read: (paths) => paths.map((path) => read.push(path) && Buffer.from(texts[path])),
  };
  const words = ['add_item', 'Cart', 'total', 'owner_name', 'DEFAULTS', 'MAX_ITEMS', 'no-tax'];
  const find = declarerFinder(words);
  for (const word of words) assert.deepEqual(find({ ...snapshot }, [word]), ['src/shop/cart.py'], word);
  assert.deepEqual(read, Object.keys(texts));
});
