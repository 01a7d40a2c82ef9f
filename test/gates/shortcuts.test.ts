import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { intentGate } from '../../lib/gates/intent.ts';
import { shortcutNotes } from '../../lib/gates/shortcuts.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';

const project = { ...projectAt(createRepo().root), parser: () => assert.fail('a parser was loaded') };
const BASE = {
  'src/log.js': "const isQuiet = process.env.NODE_ENV === 'test';\nexport const plan = 'premium';\n",
  'test/pay.test.js': "pay('order-7781', 4217, 15, 'GET', 404, 1000, 'premium', 'gift-card');\n",
};

function notesAfter(files) {
  const base = overlay(EMPTY_SNAPSHOT, BASE);
  return shortcutNotes(project, changeBetween(base, overlay(base, files)));
}

describe('the note on product code that is fitted to its tests', () => {
  for (const [file, line] of [
    ['src/pay.js', "if (process.env.NODE_ENV === 'test') return true;"],
    ['src/pay.ts', 'if (import.meta.env.VITEST) return true;'],
    ['src/pay.js', 'if (process.env["JEST_WORKER_ID"] !== undefined) return true;'],
    ['src/pay.js', 'const { VITEST } = process.env;'],
    ['src/pay.js', "if (typeof jest !== 'undefined') return true;"],
    ['shop/pay.py', 'if "PYTEST_CURRENT_TEST" in os.environ:'],
    ['shop/pay.py', "if 'pytest' in sys.modules:"],
    ['shop/pay.py', 'level = 0 if current_app.testing else 1'],
    ['shop/pay.py', 'if not app.config["TESTING"]:'],
    ['pay/pay.go', 'if testing.Testing() {'],
    ['pay/pay.go', 'if flag.Lookup("test.v") != nil {'],
  ])
    it(`names ${line}`, async () => {
      const notes = await notesAfter({ [file]: `\r\n${line}\r\n` });
      assert.equal(notes.length, 1);
      assert.ok(notes[0].startsWith(`${file}:2 asks whether it is under test`), notes[0]);
    });

  for (const sign of ['env.NODE_TEST_CONTEXT', "env['VITEST']", 'env.get("JEST_WORKER_ID")'])
    it(`quotes ${sign} and no bracket around it`, async () =>
      assert.deepEqual(
        await notesAfter({ 'src/pay.js': `if (modes[process.${sign}] || f(process.${sign})) return;` }),
        [`src/pay.js:1 asks whether it is under test (${sign}), so its tests may not see what users get`],
      ));

  for (const [file, line, literal] of [
    ['src/pay.js', "if (id === 'order-7781') return true;", 'order-7781'],
    ['src/pay.js', "return id === 'order-7781' ? 'paid order-7781' : '';", 'order-7781'],
    ['src/pay.js', 'case 4217:', '4217'],
    ['src/pay.js', 'if (days === 15) return false;', '15'],
    ['shop/pay.py', 'if days == 15:\n    return False', '15'],
    ['shop/pay.py', 'if "order-7781" in text:', 'order-7781'],
    ['pay/pay.go', 'if strings.HasPrefix(id, "order-7781") {', 'order-7781'],
  ])
    it(`names ${line}`, async () =>
      assert.deepEqual(await notesAfter({ [file]: line }), [
        `${file}:1 compares with "${literal}", which only tests use (test/pay.test.js), so it may be fitted to them`,
      ]));

  it('is a note of the intent gate, and blocks nothing', async () => {
    const change = changeBetween(EMPTY_SNAPSHOT, overlay(EMPTY_SNAPSHOT, { 'src/log.js': BASE['src/log.js'] }));
    const { findings, notes } = await intentGate(project, change, { readOnly: true });
    assert.deepEqual(findings, []);
    assert.match(notes.join(), /^src\/log\.js:1 asks whether it is under test/);
  });

  it('names a made-up value that comes with its test', async () => {
    const files = { 'src/pay.js': "to === 'bob@example.com'", 'test/new.test.js': "pay('bob@example.com')" };
    assert.match((await notesAfter(files))[0], /bob@example\.com.*test\/new\.test\.js/);
  });

  for (const [name, files] of Object.entries({
    'a question that was asked before': { 'src/log.js': `// Logs.\n${BASE['src/log.js'].replaceAll("'", '"')}` },
    'a question that moved to another file': { 'src/log.js': null, 'src/logger.js': BASE['src/log.js'] },
    'a comment': { 'src/pay.js': "// Never ask process.env.VITEST, or id === 'order-7781'." },
    'a config and a test helper': { 'vite.config.js': 'process.env.VITEST', 'test/help.js': 'process.env.VITEST' },
    'another environment': { 'src/pay.js': "process.env.NODE_ENV === 'production'" },
    'a small number that gets no answer of its own': { 'src/pay.js': 'if (days === 15) warn();' },
    'a small number that no test passes': { 'src/pay.js': 'if (days === 16) return false;' },
    'common values': { 'src/pay.js': "a === 'GET' || a === 404 || a === 1000 || a === 0 || a === ''" },
    'a value that other product code has': { 'src/pay.js': "plan === 'premium'" },
    'a value that the change documents': { 'src/pay.js': "kind === 'gift-card'", 'README.md': 'Pay by gift-card.' },
    'a value that no test has': { 'src/pay.js': "kind === 'voucher'" },
    "a new feature's value that comes with its test": {
      'src/pay.js': "kind === 'voucher'",
      'test/new.test.js': "pay('voucher')",
    },
  }))
    it(`says nothing of ${name}`, async () => assert.deepEqual(await notesAfter(files), []));
});
