import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { placeFinder } from '../../lib/runners/django/find.ts';
import { rulingsOn } from '../../lib/runners/django/launcher.ts';
import { testFiles } from '../../lib/runners/guarded-files.ts';
import { manage, under } from '../support/django.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';

const project = projectAt(createRepo().root);
const CASE = 'from django.test import TestCase\nclass ShopTests(TestCase):\n    def test_it(self):\n        pass\n';
const BARE = 'def test_it():\n    assert 1\n';
const APP = { 'shop/__init__.py': '', 'shop/models.py': '', 'shop/tests.py': CASE };
const SITE = { ...APP, 'manage.py': manage('club.settings'), 'club/__init__.py': '', 'club/settings.py': 'RATE = 1\n' };
const REUSABLE = { 'tests/__init__.py': '', 'tests/settings.py': 'SECRET_KEY = 1\n', 'tests/test_shop.py': CASE };
const PYTEST_INI = '[pytest]\npython_files = tests.py\nDJANGO_SETTINGS_MODULE = club.settings\n';

const found = async (files) =>
  (await testFiles(project, overlay(EMPTY_SNAPSHOT, files))).map(
    ([file, adapter, isMain]) => `${file} ${adapter}${isMain ? '' : ' aside'}`,
  );

describe('the test files of a Django project', () => {
  it('are removed when their app stops being a package, so that Django finds them no more', async () => {
    const repo = createRepo({ ...SITE, 'knowledge-base/settings.json': { gates: { behaviors: 'off' } } }).commit();
    const { changes } = await repo.write({ 'shop/__init__.py': null }).json('verify-intent');
    assert.deepEqual(
      changes.map(({ test, verdict }) => `${test} ${verdict}`),
      ['shop/tests.py::ShopTests::test_it removed'],
    );
  });

  const OWN = 'shop/tests.py django';
  const ROWS = {
    'a new project': [SITE, [OWN]],
    'a project in a subfolder': [under('server', SITE), [`server/${OWN}`]],
    'a project in examples/': [under('examples/club', SITE), [`examples/club/${OWN} aside`]],
    "any name that fits Django's pattern": [
      { ...SITE, 'shop/tests_views.py': CASE, 'shop/testing.py': 'A = 1\n' },
      [OWN, 'shop/tests_views.py django'],
    ],
    'a folder that is no package': [
      { ...SITE, 'shop/more/test_a.py': CASE },
      ['shop/more/test_a.py django aside', OWN],
    ],
    'a folder that a label names': [
      { ...SITE, 'more/test_a.py': CASE, Makefile: 'test:\n\t$(PYTHON) manage.py test more -v 2\n' },
      ['more/test_a.py django', OWN],
    ],
    'a pattern': [
      { ...SITE, 'shop/a_spec.py': CASE, Makefile: 'test:\n\t./manage.py test -p "*_spec.py"\n' },
      ['shop/a_spec.py django', `${OWN} aside`],
    ],
    'tests that a package hands over': [
      {
        ...SITE,
        'shop/tests.py': undefined,
        'shop/tests/__init__.py': 'from .views import *\n',
        'shop/tests/views.py': CASE,
      },
      ['shop/tests/views.py django'],
    ],
    'settings that are named like tests': [{ ...SITE, 'club/test_settings.py': 'from .settings import *\n' }, [OWN]],
    'the plain tests of a script beside it': [
      { ...SITE, 'tools/test_a.py': 'import unittest\nclass A(unittest.TestCase):\n    def test_it(self): pass\n' },
      [OWN, 'tools/test_a.py unittest'],
    ],
    'functions, which only pytest runs': [{ ...SITE, 'shop/test_a.py': BARE }, ['shop/test_a.py pytest', OWN]],
    'pytest-django, set up': [{ ...SITE, 'pytest.ini': PYTEST_INI }, ['shop/tests.py pytest']],
    'pytest-django, installed': [
      { ...SITE, 'requirements.txt': 'pytest-django\n', 'shop/test_a.py': CASE },
      ['shop/test_a.py pytest', OWN],
    ],
    'pytest-django, installed and passed over': [
      { ...SITE, 'requirements.txt': 'pytest-django\n', Makefile: 'test:\n\tpython manage.py test\n' },
      [OWN],
    ],
    'pytest without that plug-in': [{ ...SITE, 'requirements.txt': 'pytest\n' }, [OWN]],
    "another framework's manage.py": [{ 'manage.py': 'import flask\n', 'test_a.py': BARE }, ['test_a.py pytest']],
    'a runtests.py': [{ ...REUSABLE, 'runtests.py': 'import django\n' }, ['tests/test_shop.py django']],
    'a runtests.py that starts pytest': [
      { ...REUSABLE, 'runtests.py': 'import django\nimport pytest\n' },
      ['tests/test_shop.py pytest'],
    ],
  };
  for (const [name, [files, expected]] of Object.entries(ROWS))
    it(name, async () =>
      assert.deepEqual(
        await found(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined))),
        expected,
      ),
    );
});

describe('the command of a reusable app', () => {
  const [FLAG, ENV] = [{ flags: ['--settings=tests.settings'] }, { env: { DJANGO_SETTINGS_MODULE: 'tests.settings' } }];
  const ROWS = [
    ['tox.ini', '[testenv]\ncommands = coverage run -m django test --settings=tests.settings {posargs}\n', FLAG],
    [
      'tox.ini',
      '[testenv]\r\ncommands = django-admin test {posargs:tests} --settings tests.settings\r\n',
      { ...FLAG, labels: ['tests'] },
    ],
    [
      'tox.ini',
      '[testenv]\nsetenv =\n  PYTHONPATH={toxinidir}\n  DJANGO_SETTINGS_MODULE={env:S:tests.settings}\ncommands = {envbindir}/django-admin test --parallel auto --keepdb\n',
      { env: { ...ENV.env, PYTHONPATH: '.' }, labels: [], flags: [] },
    ],
    [
      'Makefile',
      'S ?= tests.settings\ntest:\n\tDJANGO_SETTINGS_MODULE=$(S) \\\n\t  python -Wa -m django test && echo done\n',
      { ...ENV, labels: [] },
    ],
    ['noxfile.py', 'session.run("django-admin", "test", "--settings=tests.settings")\n', FLAG],
    [
      '.github/workflows/ci.yml',
      'steps:\n  - run: python -m django test\n    env:\n      DJANGO_SETTINGS_MODULE: "tests.settings"\n',
      ENV,
    ],
    [
      'Makefile',
      'export DJANGO_SETTINGS_MODULE = tests.settings\nfast:\n\tdjango-admin test --exclude-tag slow --exclude-tag web\nall:\n\tdjango-admin test --exclude-tag=web --testrunner xmlrunner.Runner\n',
      { ...ENV, flags: ['--exclude-tag=web'] },
    ],
  ];
  for (const [file, text, expected] of ROWS)
    it(`${file}: ${text.split('\n').at(-2).trim()}`, () => {
      const { site, isFound } = placeFinder(
        project,
        overlay(EMPTY_SNAPSHOT, { ...REUSABLE, [file]: text }),
      )('tests/test_shop.py');
      assert.deepEqual([site, isFound], [{ ...site, ...expected }, true]);
    });
});

describe('whose a changed file is', () => {
  const rulings = async (before, after) => {
    const [base, head] = [before, { ...before, ...after }].map((files) =>
      overlay(EMPTY_SNAPSHOT, { ...SITE, ...files }),
    );
    return Object.fromEntries(await rulingsOn(project, changeBetween(base, head)));
  };
  const replayed = async (old, now) => {
    const ruling = (await rulings({ 'club/settings.py': old }, { 'club/settings.py': now }))['club/settings.py'];
    return ruling.head ?? ruling;
  };
  const FLAG = "TESTING = 'test' in sys.argv\n";

  it("keeps the product's settings and the tests' apart", async () => {
    const before = {
      'club/ci.py': 'from .settings import *\n',
      'tox.ini': 'commands = ./manage.py test --settings=club.ci\n',
    };
    const after = {
      'club/ci.py': `${before['club/ci.py']}A = 1\n`,
      'club/settings.py': 'RATE = 2\n',
      'tox.ini': `${before['tox.ini']}deps = a\n`,
    };
    assert.deepEqual(await rulings(before, after), { 'club/ci.py': 'harness', 'club/settings.py': 'product' });
  });

  it('replays the new settings with what the old ones did under test', async () => {
    assert.equal(
      await replayed(`${FLAG}A = 1\nif TESTING:\n    B = 1\n`, `${FLAG}A = 2\nif TESTING:\n    B = 1\n`),
      'product',
    );
    assert.equal(
      await replayed(`${FLAG}A = 1\nif TESTING:\n    B = 1\n`, `${FLAG}A = 2\nif TESTING:\n    B = 1\n    A = 1\n`),
      `${FLAG}A = 2\nif TESTING:\n    B = 1\n`,
    );
    assert.equal(await replayed('A = 1\n', `${FLAG}A = 1 if TESTING else 2\n`), `${FLAG}A = 1 if False else 2\n`);
    assert.equal(await replayed('A = 1\n', "A = 2 if 'test' not in sys.argv else 1\n"), 'A = 2 if True else 1\n');
    assert.equal(await replayed("A = 1\nTEST_RUNNER = 'a.B'\n", 'A = 2\n'), "A = 2\n\nTEST_RUNNER = 'a.B'\n");
    assert.equal(await replayed(FLAG, `${FLAG}if not TESTING:\n    APPS = ['toolbar']\n`), 'product');
  });

  it('takes a file of tests for one, whatever its name', async () =>
    assert.deepEqual(await rulings({}, { 'shop/tests_views.py': CASE }), { 'shop/tests_views.py': 'tests' }));
});
