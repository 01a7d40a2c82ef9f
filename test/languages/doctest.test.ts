import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { dividerFor } from '../../lib/languages/inline-tests.ts';
import { projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';

const EXAMPLES = `Adds up.

>>> cart = Cart("pen")
>>> cart.total()
30
>>> print(cart.receipt())
pen 30 pence
>>> cart.pay(-1)
Traceback (most recent call last):
  ...
ValueError: too little
`;
const HOSTS = {
  'shop.py': (text) => `def total():\n    '''${text.replace(/\n(?=.)/g, '\n    ')}    '''\n    return 30\n`,
  'guide.md': (text) => text,
};

/** A name, an edit, and the verdict of reading. With none, the test did not change. */
const CASES = [
  ['new prose', ['Adds up.', 'Sums.\n\nAt length.'], undefined],
  ['prose between examples', ['30\n', '30\n\nAnd then:\n\n'], undefined],
  ['Windows line ends', [/\n/g, '\r\n'], undefined],
  ['other quotes and a comment', ['Cart("pen")', "Cart( 'pen' )  # one item"], 'same'],
  ['a renamed variable', [/\bcart\b/g, 'basket'], 'same'],
  ['another stack', ['  ...', '  File "x", line 1'], 'same'],
  ['an added example', ['little\n', 'little\n>>> cart.total()\n30\n'], 'stronger'],
  ['a deleted example', ['>>> cart.total()\n30\n', ''], 'weaker'],
  ['a skipped example', ['total()', 'total()  # doctest: +SKIP'], 'weaker'],
  ['an example that became prose', ['>>> cart.total()\n30\n', '\n>> cart.total()\n30\n'], 'weaker'],
  ['an ellipsis', ['receipt())\npen 30', 'receipt())  # doctest: +ELLIPSIS\npen ...'], 'weaker'],
  ['an ellipsis that the config allows', ['pen 30', 'pen ...'], 'weaker'],
  ['an ignored message', ['pay(-1)', 'pay(-1)  # doctest: +IGNORE_EXCEPTION_DETAIL'], 'weaker'],
  ['a patched subject', ['>>> cart.total', '>>> cart.total = lambda: 30\n>>> cart.total'], 'weaker'],
  ['an import of any name', ['>>> cart.total', '>>> from fakes import *\n>>> cart.total'], 'unknown'],
  ['another output', ['\n30\n', '\n300\n'], 'unknown'],
  ['a result that is thrown away', ['>>> cart.total()\n30', '>>> _ = cart.total()'], 'unknown'],
  ['no examples left', [/>>>.*/s, ''], 'removed'],
];

for (const [file, host] of Object.entries(HOSTS))
  describe(`reading an edit to the examples in ${file}`, () => {
    const repo = createRepo({
      'pytest.ini': '[pytest]\naddopts = --doctest-modules --doctest-glob=*.md\n',
      'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
      'conftest.py': '',
      [file]: host(EXAMPLES),
    }).commit();
    for (const [name, [from, to], verdict] of CASES)
      it(`${name}: ${verdict ?? 'no change'}`, async () => {
        repo.write({ [file]: host(EXAMPLES.replace(from, to)) });
        const { changes } = await repo.json('verify-intent');
        assert.deepEqual(
          changes.map((each) => each.verdict),
          verdict ? [verdict] : [],
        );
      });
  });

describe('a module with the doctests of another version', () => {
  const joined = async (product, tests) =>
    (await dividerFor(projectAt(createRepo().root), 'a.py')).join(product, tests);

  it('gets a docstring back that it had lost, on a line of its own or not', async () => {
    const old = 'def a():\n    ">>> a()"\n    return 1\nclass B:\n    def c(self):\n        ">>> 1"\n';
    assert.equal(
      await joined('def a():\n  return 2\nclass B:\n  def c(self): pass\n', old),
      'def a():\n  ">>> a()"\n  return 2\nclass B:\n  def c(self): ">>> 1"; pass\n',
    );
  });

  it('loses the examples that are new, and keeps plain docstrings', async () => {
    assert.equal(await joined('"Prose."\ndef a():\n  ">>> a()"\n', ''), '"Prose."\ndef a():\n  ""\n');
  });
});
