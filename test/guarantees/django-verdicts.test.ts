import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { intentGate } from '../../lib/gates/intent.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { manage } from '../support/django.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';

const project = projectAt(createRepo().root);
const HEADER = `from unittest import skip
from django.test import TestCase, override_settings, skipUnlessDBFeature, tag
from shop.models import Book, total

`;
const FILES = {
  'knowledge-base/settings.json': '{ "gates": { "behaviors": "off" } }\n',
  'manage.py': manage('club.settings'),
  Makefile: 'test:\n\t./manage.py test --exclude-tag slow\nsmoke:\n\t./manage.py test --tag smoke\n',
  'shop/__init__.py': '',
  'shop/models.py': 'class Book: pass\ndef total(): return 30\n',
};

/** A row is the body of a class or, if it has no test, of one. `«old→new»` marks each edit. */
async function verdictOf(row, fixture = '[]') {
  const indented = (text) => text.replace(/^/gm, '    ');
  const [base, head] = ['$1', '$2'].map((side) => {
    const [text, books] = [row, fixture].map((each) => each.replace(/«(.*?)→(.*?)»/gs, side));
    const body = text.includes('def test_it')
      ? text
      : `def test_it(self):\n${indented(`r = self.client.get('/')\n${text}`)}`;
    return overlay(EMPTY_SNAPSHOT, {
      ...FILES,
      'shop/fixtures/books.json': books,
      'shop/tests.py': `${HEADER}class ShopTests(TestCase):\n${indented(body)}\n`,
    });
  });
  const { changes, free } = await intentGate(project, changeBetween(base, head), { readOnly: true });
  return (changes[0] ?? free[0])?.verdict ?? 'same';
}

const TEST = 'def test_it(self):\n    self.assertEqual(total(), 30)';
const COUNTED = 'with self.assertNumQueries(1):\n    self.assertEqual(total(), 30)';

/** Each pair asks for less and then for more, so it is also tried the other way round. */
const TIGHTENED = [
  "self.assertContains(r, '«Atlas→Atlas of birds»')",
  "self.assertContains(r, 'Atlas'«→, count=2»)",
  "self.assertNotContains(r, '«No books→books»')",
  "self.«assertEqual(r.status_code, 200)→assertContains(r, 'Atlas')»",
  "self.«assertEqual(r.status_code, 404)→assertNotContains(r, 'Atlas', status_code=404)»",
  "self.«assertIn(b'Atlas', r.content)→assertContains(r, 'Atlas')»",
  "self.«assertEqual(r.status_code, 302)→assertRedirects(r, '/in/')»",
  "self.assertRedirects(r, '/in/'«, fetch_redirect_response=False→»)",
  "self.assertTemplateUsed(r, 'a.html'«→, count=1»)",
  "self.assertQuerySetEqual(Book.objects.all(), ['a']«, ordered=False→»)",
  "self.assertMessages(r, ['a']«, ordered=False→»)",
  "self.assertInHTML('<b>a</b>', r.text«→, count=1»)",
  "self.assert«URL→»Equal(r.url, '/?a=1&b=2')",
  "with self.assertRaises«(ValueError)→Message(ValueError, 'no (such) book')»:\n    total()",
  "with self.assertRaisesMessage(ValueError, '«no→no book»'):\n    total()",
  '«→with self.assertNumQueries(1):\n    »self.assertEqual(total(), 30)',
  "«→with self.assertTemplateUsed('a.html'):\n    »self.assertEqual(total(), 30)",
  `${COUNTED}«→\n    self.assertEqual(r.status_code, 200)»`,
  `«@tag('slow')\n→»${TEST}`,
  `«@skipUnlessDBFeature('supports_json_field')\n→»${TEST}`,
];

const ROWS = {
  same: [
    `def setUp(self):\n    «→self.atlas = »Book.objects.create(title='Atlas')\n${TEST}`,
    "self.assertContains(r, «→text=»'Atlas'«→, status_code=200, html=False»)",
    "self.assertContains(r, 'Atlas'«→, msg_prefix='the list'»)",
    "self.assert«Contains(r, 'Atlas', count=0)→NotContains(r, 'Atlas')»",
    "self.assertRedirects(r, '/in/'«, 302, 200→»)",
    "self.assertQuery«s→S»etEqual(Book.objects.all(), ['a'])",
    "self.assertFormError(r.context['form'], «→field=»'title', «→errors=»'Required')",
    "self.assertContains(self.client.post('/', «→data=»{'a': 1}«→, follow=False»), 'Atlas')",
    `«→@tag('shop')\n»${TEST}`,
  ],
  stronger: [...TIGHTENED, "«@skip('to do')\n→»def test_it(self):\n    «pass→self.assertTrue(Book.objects.count())»"],
  weaker: [
    ...TIGHTENED.map((row) => row.replace(/«(.*?)→(.*?)»/gs, '«$2→$1»')),
    `${COUNTED}\n«    →»self.assertTrue(Book.objects.count())`,
    `fixtures = ['«books→others»']\n${TEST}`,
  ],
  unknown: [
    "self.assertContains(r, '«Atlas→Maps»')",
    "self.assertContains(r, '«Atlas→Atlas of birds»', count=2)",
    "self.assertContains(r, '<b>a</b>«→<i>b</i>»', html=True)",
    "self.assertContains(r, 'Atlas'«→, html=True»)",
    "self.assertContains(r, 'Atlas'«→, status_code=500»)",
    "self.assertContains(r, 'Atlas', count=«1→2»)",
    "self.assertRedirects(r, '/in/'«→, target_status_code=404»)",
    "self.assertQuerySetEqual(Book.objects.all(), ['a']«→, transform=lambda book: 'a'»)",
    "self.assertQuerySetEqual(Book.objects.all(), ['a'«→, 'b'»])",
    "self.assertJSONEqual(r.content, {'a': «1→2»})",
    COUNTED.replace('(1)', '(«1→9»)'),
    "self.assertEqual(self.client.get('/'«→, follow=True»).status_code, 200)",
    "«→self.client.force_login(Book.owner)\n»self.assertEqual(self.client.get('/').status_code, 200)",
    '«→with self.settings(RATE=0):\n    »self.assertEqual(total(), 30)',
    `«→@override_settings(RATE=0)\n»${TEST}`,
    `@override_settings(RATE=«1→0»)\n${TEST}`,
    `«@tag('smoke')\n→»${TEST}`,
    `«→fixtures = ['books']\n»${TEST}`,
    `@classmethod\ndef setUpTestData(cls):\n    Book.objects.create(price=«1→2»)\n${TEST}`,
    "«→def assertContains(self, *all):\n    pass\n»def test_it(self):\n    self.assertContains(total(), 'Atlas')",
  ],
};

for (const [verdict, rows] of Object.entries(ROWS))
  describe(`a Django test that is read as ${verdict}`, () => {
    for (const row of rows) it(row.replaceAll('\n', ' ⏎ '), async () => assert.equal(await verdictOf(row), verdict));
  });

it('a fixture is guarded for the tests that load it, but for its layout', async () => {
  assert.equal(await verdictOf(`fixtures = ['books']\n${TEST}`, '[{"price": «1→2»}]'), 'unknown');
  assert.equal(await verdictOf(`fixtures = ['books.json']\n${TEST}`, '[{"price":« →\n»1}]'), 'same');
  assert.equal(await verdictOf(TEST, '[{"price": «1→2»}]'), 'same');
});
