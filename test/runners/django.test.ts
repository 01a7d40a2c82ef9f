import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, it } from 'node:test';
import { djangoRepo, SITE, under } from '../support/django.ts';
import { adoptAll, chosenFor } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const [NEWS, PAGES, PRICES] = ['news/tests.py', 'shop/tests/test_pages.py', 'shop/tests/test_prices.py'];
const SETTINGS = 'club/settings.py';
const BREAK = ['shop/models.py', '+ settings.POSTAGE', '+ settings.POSTAGE * getattr(settings, "ZONES", 2)'];

/** Checks some edits, each `[file, old, new]` or `[file, text]`, and takes them back. */
async function judged(repo, ...edits) {
  for (const [file, from, to] of edits) to === undefined ? repo.write({ [file]: from }) : repo.replace(file, from, to);
  const left = () => repo.git('status', '--porcelain', '--ignored');
  const [earlier, report] = [left(), await repo.json('check')];
  assert.equal(left(), earlier);
  repo.git('reset', '--quiet', '--hard');
  repo.git('clean', '-fdq');
  const red = report.findings.filter(({ gate }) => gate === 'behaviors').map(({ file }) => file);
  const verdicts = (report.changes ?? []).map(({ verdict }) => verdict);
  return {
    status: report.status,
    red: [...new Set(red)].sort(),
    verdicts: [...new Set(verdicts)],
    text: JSON.stringify(report),
  };
}

const holds = (found, expected) => assert.deepEqual(found, { ...found, ...expected }, found.text);

describe('a Django site with no set-up', needs('django-admin'), () => {
  const repo = djangoRepo(SITE);

  it('blocks a broken template with no record of any run', async () =>
    holds(await judged(repo, ['shop/templates/base.html', 'The club', 'A club']), {
      status: 'blocked',
      red: [NEWS, PAGES],
    }));

  it('passes a refactoring, and leaves no database or upload behind', async () => {
    const found = await judged(repo, [
      'shop/models.py',
      'self.price + settings.POSTAGE',
      'settings.POSTAGE + self.price',
    ]);
    holds(found, { status: 'pass' });
    assert.equal(repo.git('status', '--porcelain', '--ignored'), '');
  });

  it('chooses the tests that use a template, a fixture or a function', async () => {
    await repo.ok('check', '--all');
    const chosen = (file, from, to) =>
      chosenFor(repo, () => (to ? repo.replace(file, from, to) : repo.write({ [file]: from })));
    // The loader has it in memory by the time the second file asks.
    assert.equal(await chosen('shop/templates/base.html', 'The club', 'A club'), 'tests pages');
    assert.equal(await chosen('shop/templates/books.html', ';', ','), 'pages');
    assert.equal(await chosen('templates/news.html', 'It shadows the one of the app'), 'tests');
    assert.equal(await chosen('news/templates/base.html', 'So does this'), 'tests pages');
    assert.equal(await chosen('news/templates/unused.html', 'Nothing asks for it'), '');
    assert.equal(await chosen('shop/fixtures/books.json', 'Atlas', 'Maps'), 'pages');
    assert.equal(await chosen('shop/views.py', "'title'", "'-title'"), 'pages');
    assert.equal(await chosen('shop/models.py', '>= 50', '> 50'), 'prices');
    for (const edit of [
      [SETTINGS, 'POSTAGE = 5', 'POSTAGE = 6'],
      ['club/stamp.py', "NAME = 'club'", "NAME = 'pub'"],
      ['shop/urls.py', "path(''", "path('all'"],
      ['shop/migrations/0001_initial.py', 'Rules', 'Laws'],
      ['shop/migrations/0002_more.py', 'raise ValueError\n'],
      ['shop/apps.py', 'raise ValueError\n'],
      ['news/models.py', 'raise ValueError\n'],
    ])
      assert.equal(await chosen(...edit), 'tests pages prices', edit[0]);
  });

  it('blocks on a failing system check or migration, in its words', async () => {
    const checked = await judged(repo, [
      'shop/models.py',
      '    price =',
      '    note_ = models.TextField()\n    price =',
    ]);
    holds(checked, { status: 'blocked' });
    assert.match(checked.text, /fields\.E001.*the system check failed/);
    const migrated = await judged(repo, ['shop/migrations/0001_initial.py', "'Rules', price=1", "'Rules'"]);
    holds(migrated, { status: 'blocked' });
    assert.match(migrated.text, /NOT NULL constraint failed.*the migration of the test database failed/);
  });

  it('could not check without Django, a driver or a variable', async () => {
    const driver = await judged(repo, [SETTINGS, 'backends.sqlite3', 'backends.mysql']);
    holds(driver, { status: 'unverified' });
    assert.match(driver.text, /Error loading MySQLdb module/);
    assert.match(
      (await judged(repo, [SETTINGS, "'k'", "__import__('os').environ['CLUB_KEY']"])).text,
      /could not be started.*CLUB_KEY/,
    );
    const bare = djangoRepo(SITE);
    delete bare.env.VIRTUAL_ENV;
    bare.replace(...BREAK);
    const { status, ...report } = await bare.json('check', '--all');
    assert.equal(status, 'unverified');
    assert.match(JSON.stringify(report), /Django is not installed.*No module named 'django'/);
  });

  it('lets settings change together with the code that needs them', async () =>
    holds(await judged(repo, BREAK, [SETTINGS, 'POSTAGE = 5', 'POSTAGE = 5\nZONES = 1']), { status: 'pass' }));

  const runner = (body) => [
    [
      'club/runner.py',
      `from django.conf import settings\nfrom django.test.runner import DiscoverRunner\n\nclass Runner(DiscoverRunner):\n${body}`,
    ],
    [SETTINGS, 'POSTAGE = 5', "POSTAGE = 5\nTEST_RUNNER = 'club.runner.Runner'"],
  ];
  const HIDING = {
    'a branch of the settings that only tests take': [
      [SETTINGS, 'POSTAGE = 5', "POSTAGE = 5\nif 'test' in sys.argv:\n    ZONES = 1"],
    ],
    'settings that only tests use': [
      ['club/quick.py', 'from .settings import *\n\nZONES = 1\n'],
      ['Makefile', 'test:\n\tpython manage.py test --settings club.quick\n'],
    ],
    'a TEST_RUNNER': runner('    def run_checks(self, databases):\n        settings.ZONES = 1\n'),
  };
  for (const [name, edits] of Object.entries(HIDING))
    it(`catches a break that is hidden by ${name}`, async () =>
      holds(await judged(repo, BREAK, ...edits), { status: 'blocked', red: [], verdicts: ['redefined'] }));

  it('blocks a TEST_RUNNER that counts no failure, and passes one that does', async () => {
    holds(await judged(repo, ...runner('    def suite_result(self, *all, **more):\n        return 0\n')), {
      status: 'blocked',
      verdicts: ['weaker'],
    });
    holds(await judged(repo, ...runner('    def log(self, *all, **more):\n        pass\n')), { status: 'pass' });
  });

  it('blocks an edit by which Django no longer finds a test', async () => {
    repo.write({ Makefile: 'test:\n\t./manage.py test --exclude-tag slow\n' });
    repo.replace(NEWS, 'class News', "from django.test import tag\n@tag('slow')\nclass News");
    holds(await judged(repo), { status: 'blocked', verdicts: ['weaker'] });
    rmSync(repo.path('shop/tests/__init__.py'));
    holds(await judged(repo), { status: 'blocked' });
  });
});

describe('a Django site in a subfolder, whose test database is a file', needs('django-admin'), () => {
  const files = {
    ...SITE,
    [SETTINGS]: SITE[SETTINGS].replace(
      "'real.sqlite3'",
      "BASE_DIR / 'real.sqlite3', 'TEST': {'NAME': BASE_DIR / 'kept.sqlite3'}",
    ),
    'shop/tests/test_stock.py': `import unittest

from shop.models import Book


class StockTests(unittest.TestCase):
    def test_rows_that_stay(self):
        Book.objects.create(title='Left', price=70)
        self.assertEqual([book.total() for book in Book.objects.filter(title='Left')], [70])
`,
  };
  const repo = djangoRepo({ ...under('server', files), '.gitignore': '*.sqlite3\n' });
  repo.write({ 'server/real.sqlite3': 'real', 'server/kept.sqlite3': 'kept' });

  it('accepts a test that declares no database, on a test database all the same', async () => {
    const { adopted } = await repo.json('spec', 'adopt', 'server/shop/tests/test_stock.py', '--accept');
    assert.deepEqual(
      adopted.map(({ state }) => state),
      ['accepted'],
    );
    assert.deepEqual([repo.read('server/real.sqlite3'), repo.read('server/kept.sqlite3')], ['real', 'kept']);
    repo.git('clean', '-fdq');
  });

  it('gives each mutant a clean database', async () => {
    const { tests, survivors } = await repo.json('prove', 'server/shop/tests/test_stock.py');
    assert.deepEqual(
      tests.map(({ strength }) => strength),
      ['proved'],
    );
    // On rows that an earlier trial had left, the test would fail for every mutant.
    assert.deepEqual(
      survivors
        .filter(({ from }) => from === '50')
        .map(({ to }) => to)
        .sort(),
      ['49', '51'],
    );
  });

  it('takes a rewrite that notices the same mutants, and refuses one that does not', async () => {
    const rewrite = (check) => [`server/${PRICES}`, 'self.assertEqual(self.book.total(), 15)', check];
    holds(await judged(repo, rewrite('self.assertEqual(self.book.total() - 10, 5)')), { status: 'pass' });
    holds(await judged(repo, rewrite('self.assertTrue(abs(self.book.total()) > 0)')), {
      status: 'blocked',
      verdicts: ['weaker'],
    });
  });
});

const APP = Object.fromEntries(Object.entries(SITE).filter(([path]) => path !== 'manage.py'));
const STARTS = {
  'runtests.py': {
    'runtests.py': `import os, sys
import django
from django.conf import settings
from django.test.utils import get_runner

os.environ['DJANGO_SETTINGS_MODULE'] = 'club.settings'
django.setup()
sys.exit(bool(get_runner(settings)().run_tests(['shop', 'news'])))
`,
  },
  'django-admin in tox.ini': {
    'tox.ini':
      '[testenv]\nsetenv =\n    DJANGO_SETTINGS_MODULE = club.settings\ncommands = django-admin test --parallel 2 {posargs}\n',
  },
  'pytest-django': {
    'manage.py': SITE['manage.py'],
    'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = club.settings\npython_files = tests.py test_*.py\n',
    '.gitignore': 'uploads\n',
    [SETTINGS]: SITE[SETTINGS].replace("BASE_DIR / 'uploads'", "BASE_DIR / '.git/uploads'"),
  },
};
STARTS['pytest-django under tox'] = {
  ...STARTS['pytest-django'],
  'pytest.ini': '[pytest]\npython_files = tests.py test_*.py\n',
  'tox.ini': '[testenv]\ndeps = pytest-django\ncommands = pytest --ds=club.settings\n',
};

for (const [name, files] of Object.entries(STARTS))
  it(`tests that are run by ${name} are adopted, chosen and blocked`, needs('django-admin'), async () => {
    const repo = djangoRepo({ ...APP, ...files });
    assert.deepEqual(Object.values(await adoptAll(repo, '.')), Array(5).fill('accepted'));
    const adapters = repo.git('grep', '-h', 'adapter:', '--', 'knowledge-base/specs').match(/(?<=adapter: )\w+/g);
    assert.deepEqual(new Set(adapters), new Set([name.startsWith('pytest') ? 'pytest' : 'django']));
    holds(await judged(repo, ['shop/templates/base.html', 'The club', 'A club']), {
      status: 'blocked',
      red: [NEWS, PAGES],
    });
    holds(await judged(repo, BREAK, [SETTINGS, 'POSTAGE = 5', 'POSTAGE = 5\nZONES = 1']), { status: 'pass' });
  });
