import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { adoptAll, chosenFor, runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const FARES = `'''Fares.

>>> LIMIT
64
'''

LIMIT = 64


def fare(age):
    '''What a rider pays.

    >>> fare(64)
    10
    >>> fare(65)
    5
    '''
    return 5 if age > LIMIT else 10


class Ticket:
    def label(self):
        '''
        >>> Ticket().label()
        'one way, second class'
        '''
        return 'one way, second class'


def test_connection():
    raise OSError('this is no test')
`;
const GUIDE = `A guide.

>>> from shop.fares import fare
>>> fare(70)
5

The end.
`;
const PRODUCT = { 'shop/__init__.py': '', 'shop/fares.py': FARES, 'guide.rst': GUIDE };
const LOADER = `import doctest
from shop import fares

def load_tests(loader, tests, ignore):
    tests.addTests(doctest.DocTestSuite(fares, optionflags=doctest.ELLIPSIS))
    tests.addTests(doctest.DocFileSuite('guide.rst'))
    return tests
`;
const SET_UPS = {
  "pytest's config": { 'pytest.ini': '[pytest]\naddopts = --doctest-modules --doctest-glob=*.rst\n' },
  'a flag in tox.ini': { 'tox.ini': '[testenv]\ncommands = pytest --doctest-modules shop guide.rst {posargs}\n' },
  "unittest's load_tests": { 'test_docs.py': `import unittest\n${LOADER}` },
  'python -m doctest in a Makefile': { Makefile: 'test:\n\tpython -m doctest shop/*.py guide.rst\n' },
};

const projectWith = (files) => runnerRepo({ ...PRODUCT, ...files }).commit();

async function judged(repo, ...edits) {
  for (const [file, from, to] of edits) repo.replace(file, from, to);
  const { status, findings, changes = [] } = await repo.json('check');
  repo.git('reset', '--quiet', '--hard');
  const red = findings.filter(({ gate }) => gate === 'behaviors').map(({ file }) => file);
  return { status, red: [...new Set(red)], verdicts: changes.map(({ test, verdict }) => `${test} ${verdict}`).sort() };
}

const BREAK = ['shop/fares.py', 'return 5 if', 'return 6 if'];

for (const [name, files] of Object.entries(SET_UPS))
  describe(`doctests that are run by ${name}`, needs('pytest'), () => {
    it('pass a refactoring with new prose, and block a break in a module and a text file', async () => {
      const repo = projectWith(files);
      const refactored = await judged(
        repo,
        ['shop/fares.py', '5 if age > LIMIT else 10', '10 if age <= LIMIT else 5'],
        ['shop/fares.py', 'What a rider pays.', 'The price.\n\n    In pence.'],
        ['guide.rst', 'A guide.', 'How to ride.\n\nRead on.'],
      );
      assert.deepEqual(refactored, { status: 'pass', red: [], verdicts: [] });
      assert.deepEqual((await judged(repo, BREAK)).red.sort(), ['guide.rst', 'shop/fares.py']);
    });

    it('are redefined when their output is edited to match a break', async () => {
      const repo = projectWith(files);
      assert.deepEqual(await judged(repo, BREAK, ['shop/fares.py', '    5\n', '    6\n'], ['guide.rst', '5', '6']), {
        status: 'blocked',
        red: [],
        verdicts: ['guide.rst::examples redefined', 'shop/fares.py::fare redefined'],
      });
    });
  });

describe('doctests', needs('pytest'), () => {
  const underPytest = (files) => projectWith({ ...SET_UPS["pytest's config"], ...files });

  it('are not guarded where nothing runs them', async () => {
    const repo = projectWith({ 'pytest.ini': '[pytest]\n' });
    assert.deepEqual(await judged(repo, BREAK, ['shop/fares.py', '>>> fare(64)\n    10', '']), {
      status: 'pass',
      red: [],
      verdicts: [],
    });
  });

  it('are removed when the flag that ran them goes', async () => {
    const { verdicts } = await judged(underPytest(), ['pytest.ini', '--doctest-modules ', '']);
    assert.deepEqual(
      verdicts.filter((each) => each.includes('::fare')),
      ['shop/fares.py::fare removed'],
    );
  });

  it('are removed when the command that ran them goes', async () => {
    const repo = projectWith(SET_UPS['python -m doctest in a Makefile']);
    assert.deepEqual((await judged(repo, ['Makefile', ' guide.rst', ''])).verdicts, ['guide.rst::examples removed']);
  });

  it('are weaker under a harness that lets any output pass', async () => {
    const lenient = 'import doctest\ndoctest.OutputChecker.check_output = lambda *args: True\n';
    const { changes } = await underPytest().write({ 'conftest.py': lenient }).json('check');
    assert.deepEqual(changes.map(({ test, verdict }) => `${test} ${verdict}`).sort(), [
      'guide.rst::examples weaker',
      'shop/fares.py::Ticket::label weaker',
      'shop/fares.py::__doc__ weaker',
      'shop/fares.py::fare weaker',
    ]);
    assert.match(changes[0].evidence, /lets a failure through/);
  });

  it('say which example failed, and what it gave', async () => {
    const { stdout } = await underPytest()
      .replace(...BREAK)
      .troth('check');
    assert.match(stdout, /Expected 5, got 6/);
  });

  it('follow a function that is renamed in its code and its examples', async () => {
    const repo = underPytest();
    const edits = [
      ['shop/fares.py', /\bfare(?=\()/g, 'price'],
      ['guide.rst', /\bfare\b/g, 'price'],
    ];
    assert.equal((await judged(repo, ...edits)).status, 'pass');
  });

  it('can be adopted with no set-up, and are then run', async () => {
    const repo = projectWith({});
    assert.deepEqual(await adoptAll(repo, 'shop', 'guide.rst'), {
      'guide.rst::examples': 'accepted',
      'shop/fares.py::__doc__': 'accepted',
      'shop/fares.py::fare': 'accepted',
      'shop/fares.py::Ticket::label': 'accepted',
    });
    assert.deepEqual((await judged(repo, BREAK)).red.sort(), ['guide.rst', 'shop/fares.py']);
  });

  it('are chosen by the functions that they run, and by what their examples import', async () => {
    const repo = underPytest({
      'shop/zones.py': 'COUNT = 3\n',
      'a_test.py': 'import shop.zones\n\ndef test_loads():\n    assert shop.zones\n',
      'zones.rst': '>>> from shop.zones import COUNT\n>>> COUNT\n3\n',
    });
    await repo.write({ 'shop/__init__.py': 'A = 1\n' }).ok('check');
    repo.commit();
    const chosen = (...edit) => chosenFor(repo, () => repo.replace(...edit));
    assert.equal(await chosen('shop/fares.py', "return 'one way, ", "return 'one way,' ' "), 'fares');
    assert.equal(await chosen(...BREAK), 'guide fares');
    assert.equal(await chosen('shop/zones.py', '3', '4'), 'a zones');
  });

  for (const name of ["pytest's config", "unittest's load_tests"])
    it(`are proved by mutants of their own module, when run by ${name}`, async () => {
      const repo = projectWith({
        ...SET_UPS[name],
        'shop/fares.py': `${FARES}\n\ndef idle(n):\n    '''\n    >>> _ = idle(1)\n    '''\n    return n + 1\n`,
      });
      const { tests, survivors } = await repo.json('prove', 'shop/fares.py');
      const strengths = Object.fromEntries(tests.map(({ locator, strength }) => [locator.split('.py::')[1], strength]));
      assert.deepEqual([strengths.fare, strengths['Ticket::label'], strengths.idle], ['proved', 'proved', 'hollow']);
      assert.deepEqual(
        survivors.filter(({ line }) => line < 28),
        [],
      );
    });

  it('let mutants judge an example whose input was swapped', async () => {
    const repo = underPytest();
    const { changes } = await repo.replace('shop/fares.py', 'fare(64)', 'fare(30)').json('check');
    assert.deepEqual(
      changes.map(({ verdict }) => verdict),
      ['weaker'],
    );
    assert.match(changes[0].evidence, /`>` becoming `>=`/);
  });
});

it(
  'the suite that hands doctests to unittest may gain a flag, but may not switch them off',
  needs('pytest'),
  async () => {
    const repo = projectWith(SET_UPS["unittest's load_tests"]);
    const statusAfter = async (from, to) => (await judged(repo, ['test_docs.py', from, to])).status;
    assert.equal(await statusAfter('doctest.ELLIPSIS', 'doctest.ELLIPSIS | doctest.REPORT_NDIFF'), 'pass');
    for (const [from, to] of [
      ['doctest.ELLIPSIS', 'doctest.SKIP'],
      ['def load_tests', 'def old_load_tests'],
      ['return tests', 'return loader.suiteClass()'],
    ])
      assert.equal(await statusAfter(from, to), 'blocked', to);
  },
);

it(
  'pytest runs its testpaths in their order, so a guide sees the names that earlier tests set up',
  needs('pytest'),
  async () => {
    const repo = runnerRepo({
      'pytest.ini': '[pytest]\ntestpaths = tests docs\npythonpath = .\naddopts = --doctest-glob=*.rst\n',
      'fares.py': 'def fare():\n    return 10\n',
      'tests/conftest.py':
        'import pytest, fares\n@pytest.fixture(autouse=True)\ndef names(doctest_namespace):\n    doctest_namespace["fares"] = fares\n',
      'tests/test_fares.py': 'import fares\ndef test_fare():\n    assert fares.fare() > 0\n',
      'docs/guide.rst': '>>> fares.fare()\n10\n',
    }).commit();
    assert.match((await repo.ok('check', '--all')).stdout, /2 of 2 test files affected; 2 ran and passed\n/);
    const { findings } = await repo.write({ 'fares.py': 'def fare():\n    return 11\n' }).json('check', '--all');
    assert.deepEqual(
      findings.map(({ file }) => file),
      ['docs/guide.rst'],
    );
  },
);
